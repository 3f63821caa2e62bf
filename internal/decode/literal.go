package decode

// UnmarshalLiteral decodes the TOML value literal into *target, as if a file assigned it to key. Errors have no path.
func UnmarshalLiteral[T any](key, literal string, target *T) error {
	table, err := ParseTOML("", key+" = "+literal)
	if err != nil {
		return err
	}
	return table.GetChild(key).DecodeInto(target)
}

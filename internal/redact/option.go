package redact

import "strings"

// getPasswordOption returns the short option through which program takes a password, or "". isKnown is false if program
// does not change the option in effect. previous is the word before program.
func getPasswordOption(previous, program string) (option string, isKnown bool) {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za":
		return attachedOnly, true
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "twine":
		return "-p", true
	case "redis-cli", "valkey-cli":
		return "-a", true
	case "sqlcmd", "zip", "unzip":
		return "-P", true
	case "ldapsearch", "ldapadd", "ldapmodify":
		return "-w", true
	case "curl":
		return userAndPassword, true
	case "ssh", "scp", "sftp", "rsync", "mkdir": // their -p is never a password, also after sshpass
		return "", true
	case "set", "generic":
		if previous == "secret" { // gh, az keyvault, kubectl create
			return secretContent, true
		}
	case "enc":
		if previous == "openssl" {
			return "-k", true
		}
	case "login":
		switch previous {
		case "docker", "podman", "nerdctl", "buildah", "skopeo", "oras", "registry", "auth", "az", "acr", "oc", "cf":
			return "-p", true
		}
	}
	return "", false
}

const (
	attachedOnly    = "-pPASSWORD" // a separate word after -p is a database name
	userAndPassword = "-u"
	secretContent   = "-b" // also --body, --value and --from-literal
)

// maskOption masks the value of the option s.text[start:s.index] if it is the password option in effect.
func (s *scanner) maskOption(start int) {
	option := s.text[start:s.index]
	valueStart := start + len("-p")
	switch {
	case s.passwordOption == userAndPassword && (option == "--user" || option == "--proxy-user" || option[1] != '-' && strings.HasSuffix(option, "u")),
		s.passwordOption == secretContent && (option == "--body" || option == "--value"):
		valueStart = s.index
	case s.passwordOption == secretContent && option == "--from-literal":
		s.maskLiteralOption()
		return
	case !strings.HasPrefix(option, s.passwordOption[:2]) || hasAnyPrefix(option, "-print", "-prune", "-perm", "-path"):
		return
	}
	if s.passwordOption != attachedOnly {
		valueStart = skipBlanks(s.text, valueStart)
		if strings.HasPrefix(s.text[valueStart:], "=") {
			valueStart++
		}
	}
	valueStart, valueEnd, syntax := findValue(s.text, valueStart, attached, len(s.text))
	if s.passwordOption == userAndPassword {
		user, _, _ := strings.Cut(s.text[valueStart:valueEnd], ":")
		valueStart = min(valueStart+len(user)+1, valueEnd)
	}
	s.passwordOption = ""
	if !strings.HasPrefix(s.text[valueStart:valueEnd], "--") {
		s.maskUnlessReference(valueStart, valueEnd, syntax)
	}
}

// maskLiteralOption masks the VALUE of the KEY=VALUE argument at s.index. The option may be repeated.
func (s *scanner) maskLiteralOption() {
	keyStart := min(s.index+1, len(s.text))
	keyEnd := findAny(s.text, keyStart, "= \t\r\n")
	if !strings.HasPrefix(s.text[keyEnd:], "=") {
		return
	}
	start, end, syntax := findValue(s.text, keyEnd+1, attached, len(s.text))
	if hasAnyPrefix(s.text[keyStart:], `"`, "'") {
		start, end = keyEnd+1, findAny(s.text, keyEnd, s.text[keyStart:keyStart+1]+"\n")
	}
	s.maskUnlessReference(start, end, syntax)
}

func (s *scanner) maskUnlessReference(start, end int, syntax valueSyntax) {
	if start < end && !isReference(s.text[start:end], syntax) {
		s.maskRange(start, end)
	}
}

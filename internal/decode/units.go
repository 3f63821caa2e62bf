package decode

import (
	"strconv"
	"strings"
	"time"
)

// A Duration is written "500ms", "2m", "14d", or as a number of seconds. Zero means that it is not set.
type Duration time.Duration

const maxDuration = 100 * 365 * 24 * time.Hour

// UnmarshalNode implements Unmarshaler.
func (d *Duration) UnmarshalNode(node *Node) error {
	number, unit := splitUnit(node.Text)
	scale := map[string]time.Duration{"": time.Second, "d": 24 * time.Hour}[unit]
	value, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(node.Text, " ", "")))
	if scale != 0 && number*float64(scale) < float64(maxDuration) {
		value, err = time.Duration(number*float64(scale)), nil
	}
	if err == nil && value > 0 {
		*d = Duration(value)
		return nil
	}
	invalid := node.NewDiagnostic(CodeInvalidValue, "%s must be a duration above zero, not %s", node.Key, node.describeValue())
	invalid.Hint = `write "500ms", "2m" or a number of seconds`
	if number > 0 && unit != "" && strings.ContainsAny(unit[:1], "smhd") && !strings.HasPrefix(unit, "mil") {
		invalid.Suggestion = strconv.FormatFloat(number, 'f', -1, 64) + unit[:1]
		invalid.Hint = "did you mean " + strconv.Quote(invalid.Suggestion) + "?"
	}
	return invalid
}

func (d Duration) String() string {
	s := time.Duration(d).String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

// A Size is written "100MiB", "512KB", or as a number of bytes.
type Size int64

// UnmarshalNode implements Unmarshaler.
func (s *Size) UnmarshalNode(node *Node) error {
	number, unit := splitUnit(node.Text)
	scale := map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}
	if bytes := number * scale[unit]; bytes >= 1 && bytes < 1<<60 {
		*s = Size(bytes)
		return nil
	}
	return node.Errorf(`%s must be a size such as "100MiB", not %s`, node.Key, node.describeValue())
}

// A Time is written in RFC 3339 format, as a string or a TOML date-time. The zero value means that it is not set.
type Time struct{ time.Time }

// UnmarshalNode implements Unmarshaler.
func (t *Time) UnmarshalNode(node *Node) error {
	parsed, err := time.Parse(time.RFC3339, strings.ToUpper(strings.Replace(node.Text, " ", "T", 1)))
	if err != nil {
		return node.Errorf(`%s must be a time such as "2027-01-31T18:00:00Z", not %s`, node.Key, node.describeValue())
	}
	t.Time = parsed
	return nil
}

func splitUnit(s string) (float64, string) {
	unit := strings.TrimLeft(s, "0123456789.")
	number, _ := strconv.ParseFloat(s[:len(s)-len(unit)], 64)
	return number, strings.ToLower(strings.TrimSpace(unit))
}

package cmdline

import (
	"flag"
	"fmt"
	"strings"
)

// A Flag is a named option of a command.
type Flag struct {
	Name    string
	Alias   string // a one-letter name, or ""
	Usage   string // the word in backquotes is the placeholder of the value
	Default string // shown in help; "" for a zero value
	Hidden  bool

	value flag.Value
}

// NewFlag returns a flag that stores its value in target, whose current value is the default. A []string flag may be repeated.
func NewFlag[T bool | int | float64 | string | []string](name string, target *T, usage string) Flag {
	var flags flag.FlagSet
	switch target := any(target).(type) {
	case *bool:
		flags.BoolVar(target, name, *target, usage)
	case *int:
		flags.IntVar(target, name, *target, usage)
	case *float64:
		flags.Float64Var(target, name, *target, usage)
	case *string:
		flags.StringVar(target, name, *target, usage)
	case *[]string:
		return NewFuncFlag(name, usage+" (repeatable)", func(value string) error {
			*target = append(*target, value)
			return nil
		})
	}
	defined := flags.Lookup(name)
	result := Flag{Name: name, Usage: usage, value: defined.Value}
	if defined.DefValue != "0" && defined.DefValue != "false" {
		result.Default = defined.DefValue
	}
	return result
}

// NewFuncFlag returns a flag that calls set with each value. It is boolean, and its value is "true", if usage has no placeholder.
func NewFuncFlag(name, usage string, set func(value string) error) Flag {
	var flags flag.FlagSet
	if strings.Contains(usage, "`") {
		flags.Func(name, usage, set)
	} else {
		flags.BoolFunc(name, usage, set)
	}
	return Flag{Name: name, Usage: usage, value: flags.Lookup(name).Value}
}

// WithAlias returns a copy of f that also has the one-letter name alias.
func (f Flag) WithAlias(alias string) Flag {
	f.Alias = alias
	return f
}

// IsBoolean reports whether the flag takes no value.
func (f Flag) IsBoolean() bool {
	_, ok := f.value.(interface{ IsBoolFlag() bool })
	return ok
}

// GetPlaceholder returns the name of the flag's value, such as "HOST", or "" for a boolean flag.
func (f Flag) GetPlaceholder() string {
	placeholder, _ := flag.UnquoteUsage(&flag.Flag{Usage: f.Usage, Value: f.value})
	return placeholder
}

// FormatUsage returns Usage without backquotes, followed by Default.
func (f Flag) FormatUsage() string {
	usage := strings.ReplaceAll(f.Usage, "`", "")
	if f.Default != "" {
		usage += fmt.Sprintf(" (default: %s)", f.Default)
	}
	return usage
}

// FormatSyntax returns the flag as it is typed, such as "-n, --limit N".
func (f Flag) FormatSyntax() string {
	syntax := strings.TrimSpace("--" + f.Name + " " + f.GetPlaceholder())
	if f.Alias != "" {
		return "-" + f.Alias + ", " + syntax
	}
	return syntax
}

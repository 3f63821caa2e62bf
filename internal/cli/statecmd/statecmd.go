// Package statecmd implements `hookify state`.
package statecmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/engine"
	"hookify/internal/redact"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
)

// exitUnavailable is the exit code for state that cannot be read or written. 1 is a missing key, and 2 would block.
const exitUnavailable = output.ExitError(3)

// Options are the flags of `hookify state`.
type Options struct{ Project, Changed bool }

// An Operation is a subcommand. args are its arguments after KEY.
type Operation func(target store.Store, key string, args []string, options Options) error

// RunCommand applies operation to the key args[0] in the store that options selects.
func RunCommand(operation Operation, args []string, options Options) error {
	w := project.OpenWorkspace()
	target := w.Store.OpenStore()
	switch s := engine.FindSession(w, ""); {
	case s == nil && !options.Project:
		return errors.New("no agent has had a session in this project yet; use --project for a value outside sessions")
	case s != nil && options.Project:
		target = s.Project.OpenStore()
	case s != nil:
		target = s.Store
	}
	key := redact.MaskSecrets(args[0])
	if key != args[0] {
		key += strutil.ComputeDigest(args[0])
	}
	err := operation(target, session.ScriptPrefix+key, args[1:], options)
	if errors.Is(err, store.ErrUnavailable) {
		fmt.Fprintln(os.Stderr, "hookify:", err)
		return exitUnavailable
	}
	return err
}

// PrintValue prints the value of key, or else the default args[0].
func PrintValue(target store.Store, key string, args []string, _ Options) error {
	values, err := target.LoadValues()
	if err != nil {
		return err
	}
	if values[key] == "" && len(args) == 0 {
		return output.ExitError(1)
	}
	fmt.Println(cmp.Or(values[key], strings.Join(args, "")))
	return nil
}

// SetValue stores args[0], masked, under key. An empty value deletes key.
func SetValue(target store.Store, key string, args []string, options Options) error {
	value, isChanged := redact.MaskSecrets(args[0]), false
	if value != args[0] {
		fmt.Fprintln(os.Stderr, "hookify: the value contains a secret, which is stored as "+redact.Placeholder)
	}
	err := target.UpdateValuesLocked(func(values store.Values) {
		isChanged = values[key] != value
		values[key] = value
		if value == "" {
			delete(values, key)
		}
	})
	if err == nil && options.Changed && !isChanged {
		return output.ExitError(1)
	}
	return err
}

// AddValue adds args[0], or else 1, to the value of key, and prints the sum.
func AddValue(target store.Store, key string, args []string, _ Options) error {
	var sum int64
	increment, sumErr := parseInteger(cmp.Or(strings.Join(args, ""), "1"))
	if sumErr != nil {
		return sumErr
	}
	err := target.UpdateValuesLocked(func(values store.Values) {
		var current int64
		current, sumErr = parseInteger(cmp.Or(values[key], "0"))
		sum = current + increment
		if (sum < current) != (increment < 0) {
			sumErr = cmp.Or(sumErr, fmt.Errorf("the sum of %d and %d does not fit in 64 bits", current, increment))
		}
		if sumErr == nil {
			values[key] = strconv.FormatInt(sum, 10)
		}
	})
	if err := errors.Join(sumErr, err); err != nil {
		return err
	}
	fmt.Println(sum)
	return nil
}

func parseInteger(text string) (int64, error) {
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("add works on whole numbers, and %q is not one", text)
	}
	return number, nil
}

// Package toggle implements `hookify enable` and `hookify disable`.
package toggle

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/cli/tomledit"
	"hookify/internal/decode"
	"hookify/internal/hook"
)

// Options are the arguments of enable and disable.
type Options struct {
	Enabled       bool
	InAllProjects bool          // for a user-level hook
	Duration      time.Duration // of a disable; 0 means until the hook is enabled again
}

// SetDuration sets o.Duration from text such as "90m" or "2d".
func (o *Options) SetDuration(text string) error {
	var duration decode.Duration
	err := decode.UnmarshalLiteral("duration", decode.QuoteTOML(text), &duration)
	if err != nil || strings.Trim(text, "0123456789.") == "" {
		return errors.New("expected a positive duration with a unit, such as 30m, 1h or 2d")
	}
	o.Duration = time.Duration(duration)
	return nil
}

// RunCommand enables or disables the hook whose name contains hookName, in a config.local.toml.
func RunCommand(hookName string, options Options) error {
	w := project.OpenWorkspace()
	h, err := w.LoadInventory().FindHook(hookName)
	switch {
	case err != nil:
		return err
	case options.InAllProjects && h.Source != hook.User:
		return fmt.Errorf("%s is a hook of this project; omit --user", h.Name)
	case options.Enabled && w.GetHooksDir(h).IsEventDisabled(h.Event):
		return fmt.Errorf("%s is in disabled_events; remove it from the config", h.Event)
	}
	path, table := w.GetOverrideTable(h, options.InAllProjects)
	document, err := tomledit.OpenDocument(path)
	if err != nil {
		return err
	}
	expiry := time.Now().Add(options.Duration)
	err = editOverride(document, table, options, expiry)
	if options.InAllProjects { // this project's table would take precedence
		_, projectTable := w.GetOverrideTable(h, false)
		err = errors.Join(err, deleteOverride(document, projectTable))
	}
	if err != nil {
		return err
	}
	if err := errors.Join(document.ApplyChange(), install.WriteGitIgnore(filepath.Dir(path))); err != nil {
		return err
	}

	verb, extent := "disabled ", ""
	if options.Enabled {
		verb = "enabled "
	}
	if options.Duration > 0 {
		extent = " until " + expiry.Format(output.SecondLayout)
	}
	if h.Source == hook.User && !options.InAllProjects {
		extent += " for this project"
	}
	output.NewStdoutPrinter().PrintLine(output.Green.NewCell(verb), output.Plain.NewCell(h.Name+extent), output.Dim.NewCell("  in "+output.FormatPath(path)))
	return nil
}

// editOverride sets one of `enabled` and `disabled_until` in table, and deletes a conflicting value of the other.
func editOverride(document *tomledit.Document, table []string, options Options, expiry time.Time) error {
	if options.Duration == 0 {
		if err := document.DeleteNode(document.FindNode(table...).GetChild("disabled_until")); err != nil {
			return err
		}
		return document.SetValue(table, "enabled", strconv.FormatBool(options.Enabled))
	}
	if enabled := document.FindNode(table...).GetChild("enabled"); enabled != nil && enabled.Text != "true" {
		if err := document.DeleteNode(enabled); err != nil {
			return err
		}
	}
	roundedUp := expiry.Add(time.Second - 1).UTC()
	return document.SetValue(table, "disabled_until", strconv.Quote(roundedUp.Format(time.RFC3339)))
}

func deleteOverride(document *tomledit.Document, table []string) (err error) {
	for _, key := range []string{"enabled", "disabled_until"} {
		err = errors.Join(err, document.DeleteNode(document.FindNode(table...).GetChild(key)))
	}
	return err
}

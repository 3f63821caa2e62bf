// Package getcmd implements `hookify get`.
package getcmd

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/cli/output"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/rawjson"
	"hookify/internal/redact"
)

// Options are the flags of `hookify get`.
type Options struct {
	Mask     bool
	Template bool // the path is a JSON template
}

// PrintField prints the field at path of the current event. It returns output.ExitError(1) if the field is missing.
func PrintField(path string, options Options) error {
	ev, err := readCurrentEvent()
	if err != nil {
		return err
	}
	getField := func(path string) (string, bool) {
		value, ok := lookupField(ev, strings.TrimPrefix(path, "."))
		if options.Mask {
			value = redact.MaskSecrets(value)
		}
		return value, ok
	}
	var value string
	ok := true
	if options.Template {
		value, err = ExpandTemplate("template", path, getField)
	} else {
		value, ok = getField(path)
	}
	switch {
	case err != nil:
		return err
	case !ok:
		return output.ExitError(1)
	}
	_, err = fmt.Println(strings.TrimSuffix(value, "\n"))
	return err
}

// ExpandTemplate replaces each {{field}} in the JSON document text, which an error calls key. A missing field is empty.
func ExpandTemplate(key, text string, getField func(path string) (string, bool)) (string, error) {
	var template hook.Template
	if err := decode.UnmarshalLiteral(key, decode.QuoteTOML(text), &template); err != nil {
		return "", err
	}
	return rawjson.ExpandTemplate(template, func(name string) string {
		value, _ := getField(name)
		return value
	})
}

// lookupField also resolves the fields that only the hook's environment has. For a query of several fields, such as
// "{event,cwd}", it first adds these and the derived fields to the payload.
func lookupField(ev *event.Event, path string) (string, bool) {
	variables := map[string]string{"event": scriptio.EventVar, "output_file": scriptio.OutputVar, "files": scriptio.FilesVar}
	switch {
	case path == "":
		return ev.JSON, true
	case !strings.HasPrefix(path, "{"):
		if value, ok := ev.GetField(path); ok || variables[path] == "" {
			return value, ok
		}
		return os.LookupEnv(variables[path])
	}
	extended := ev
	for _, field := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("{},: ", r) }) {
		if ev.Payload.GetRaw(field) != "" || variables[field] == "" && !slices.Contains(event.FieldNames, field) {
			continue
		}
		value, _ := lookupField(ev, field)
		if value == "" {
			continue
		}
		encoded := rawjson.QuoteString(value)
		switch field {
		case "files":
			encoded = rawjson.QuoteStrings(strings.Split(strings.TrimSuffix(value, "\n"), "\n"))
		case "analysis":
			encoded = value
		}
		extended = extended.CopyWithField(field, encoded)
	}
	return extended.GetField(path)
}

// readCurrentEvent reads the running hook's input file, or stdin outside a hook.
func readCurrentEvent() (*event.Event, error) {
	source := os.Stdin
	if path := os.Getenv(scriptio.InputVar); path != "" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("the hook that received this event has ended: %w", err)
		}
		defer file.Close()
		source = file
	} else if output.IsInteractive() {
		return nil, errors.New("get is for use in a hook; elsewhere, pipe an event into it")
	}
	payload, err := event.ReadPayload(source)
	if err != nil {
		return nil, err
	}
	ev, err := event.ParseEvent(payload)
	if err != nil {
		return nil, err
	}
	ev.Root = os.Getenv(scriptio.RootVar)
	ev.Host = os.Getenv(scriptio.HostVar)
	return ev, nil
}

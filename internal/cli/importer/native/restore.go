package native

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/rawjson"
)

// ConvertToHandlers returns one handler for each matcher of the imported hook whose current keys are table. It fails if
// the host's settings cannot express all of them.
func ConvertToHandlers(spec *event.Spec, table *decode.Node) ([]claudesettings.Handler, error) {
	var file hook.File
	if err := table.DecodeInto(&file); err != nil {
		return nil, err
	}
	if err := checkRestorable(table, &file); err != nil {
		return nil, err
	}
	fields := rawjson.ParseMembers(formatHandler(&file, table))
	for _, other := range rawjson.ParseMembers(file.Imported.Keys) {
		if fields.GetRaw(other.Key) == "" {
			fields = fields.SetRaw(other.Key, other.Raw)
		}
	}
	handler := claudesettings.Handler{Event: spec.ClaudeName, Group: rawjson.ParseMembers(file.Imported.Group), Raw: fields.FormatJSON()}
	match := table.GetChild("match")
	if match == nil {
		return []claudesettings.Handler{handler}, nil
	}
	var handlers []claudesettings.Handler
	for _, matcher := range match.ListItems() {
		handler.Group = handler.Group.SetString("matcher", matcher.Text)
		handlers = append(handlers, handler)
	}
	return handlers, nil
}

func checkRestorable(table *decode.Node, file *hook.File) error {
	supportedKeys := strings.Fields("about enabled native match if run url headers allowed_env timeout async on_error imported")
	for _, item := range table.Items {
		if !slices.Contains(supportedKeys, item.Key) || item.Key == "on_error" && file.OnError == hook.AskOnError {
			return fmt.Errorf("the host's settings have no equivalent of the key %s", item.Key)
		}
	}
	isObject := func(text string) bool { return text == "" || gjson.Valid(text) && gjson.Parse(text).IsObject() }
	switch {
	case file.Imported == nil:
		return errors.New("the hook has no imported.from")
	case !file.Native:
		return errors.New("the hook is no longer native, so it may depend on hookify")
	case !isObject(file.Imported.Keys) || !isObject(file.Imported.Group):
		return errors.New("imported.keys and imported.group must be JSON objects")
	}
	return nil
}

// formatHandler returns the JSON of the handler for file, which was decoded from table.
func formatHandler(file *hook.File, table *decode.Node) string {
	handler := rawjson.NewObject()
	switch {
	case file.URL != "":
		handler.AddString("type", "http").AddString("url", file.URL)
		var headers rawjson.Members
		for _, name := range slices.Sorted(maps.Keys(file.Headers)) {
			headers = headers.SetString(name, file.Headers[name])
		}
		if len(headers) > 0 {
			handler.AddRaw("headers", headers.FormatJSON())
		}
		if table.GetChild("allowed_env") != nil {
			handler.AddRaw("allowedEnvVars", rawjson.QuoteStrings(file.AllowedEnv))
		}
	case len(file.Run.Argv) > 0:
		handler.AddString("type", "command").AddString("command", file.Run.Argv[0]).AddRaw("args", rawjson.QuoteStrings(file.Run.Argv[1:]))
	default:
		handler.AddString("type", "command").AddString("command", file.Run.Line)
	}
	handler.AddString("if", file.If.Text)
	if file.Timeout > 0 {
		handler.AddRaw("timeout", strconv.FormatFloat(time.Duration(file.Timeout).Round(time.Microsecond).Seconds(), 'f', -1, 64))
	}
	if file.Async != nil {
		handler.AddRaw("async", strconv.FormatBool(*file.Async))
	}
	if file.OnError == hook.DenyOnError {
		handler.AddString("onFailure", "block")
	}
	return handler.FormatJSON()
}

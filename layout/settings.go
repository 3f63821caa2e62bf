package layout

import (
	"cmp"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
)

// settingLayers are the tables that configure one hook, in ascending precedence.
type settingLayers struct {
	eventTables []*decode.Node // [event.NAME] in config
	own         *decode.Node   // in the hook's file; may be nil
	hookTables  []*decode.Node // [hook."NAME"] in config
}

func (d *HooksDir) findLayers(h *hook.Hook, own *decode.Node) settingLayers {
	layers := settingLayers{own: own}
	for _, table := range d.Config.Event {
		if h.Type != hook.Workflow && d.matchesEvent(table.Key, h.Event) {
			layers.eventTables = append(layers.eventTables, table)
		}
	}
	for _, table := range d.Config.Hook {
		if d.matchesHook(table.Key, h) {
			layers.hookTables = append(layers.hookTables, table)
		}
	}
	return layers
}

// findLast returns the value of key in the last of tables that has it, or nil.
func findLast(tables []*decode.Node, key string) *decode.Node {
	for _, table := range slices.Backward(tables) {
		if node := table.GetChild(key); node != nil {
			return node
		}
	}
	return nil
}

// findHookValue returns the value of key that is set for this hook in particular, or nil.
func (l *settingLayers) findHookValue(key string) *decode.Node {
	return cmp.Or(findLast(l.hookTables, key), l.own.GetChild(key))
}

// findValue returns the effective value of key, or nil.
func (l *settingLayers) findValue(key string) *decode.Node {
	return cmp.Or(l.findHookValue(key), findLast(l.eventTables, key))
}

// removeConfigValue removes value from the config table that has it, and reports whether there is one.
func (l *settingLayers) removeConfigValue(value *decode.Node) bool {
	for _, tables := range [][]*decode.Node{l.eventTables, l.hookTables} {
		for index, table := range tables {
			if position := slices.Index(table.Items, value); position >= 0 {
				reduced := *table // other hooks share table
				reduced.Items = slices.Concat(table.Items[:position], table.Items[position+1:])
				tables[index] = &reduced
				return true
			}
		}
	}
	return false
}

// applySettings decodes the settings of h from config and from own, which may be nil, and sets the defaults. hookErr has
// the errors in own, which prevent the hook from running. configErr has those in config, whose invalid keys are skipped.
func (d *HooksDir) applySettings(h *hook.Hook, own *decode.Node) (hookErr, configErr error) {
	layers, initial := d.findLayers(h, own), h.File
	for {
		h.File = initial
		for _, table := range layers.eventTables {
			configErr = errors.Join(configErr, table.DecodeValidKeys(&h.Settings))
		}
		hookErr = decodeOwnSettings(h, own)
		for _, table := range layers.hookTables {
			configErr = errors.Join(configErr, table.DecodeValidKeys(&h.Settings))
		}
		value, err := validateSettings(h, &layers)
		if err == nil || !layers.removeConfigValue(value) {
			hookErr = cmp.Or(hookErr, err)
			break
		}
		configErr = errors.Join(configErr, err)
	}
	d.applyDefaults(h)
	h.SkipReason = formatDisabledReason(h, &layers)
	if h.SkipReason != "" {
		return hookErr, nil
	}
	return hookErr, configErr
}

// findDisablingValue returns the value of enabled or disabled_until that disables h now, and the end of that period if it
// has one. The value is nil if h is enabled, or is a workflow that is disabled in its own file.
func findDisablingValue(h *hook.Hook, layers *settingLayers) (value *decode.Node, until decode.Time) {
	if h.Enabled != nil && !*h.Enabled {
		return layers.findValue("enabled"), until
	}
	value = layers.findValue("disabled_until")
	if value == nil || until.UnmarshalNode(value) != nil || !time.Now().Before(until.Time) {
		return nil, decode.Time{}
	}
	return value, until
}

// formatDisabledReason returns the SkipReason of h, or "" if it is enabled.
func formatDisabledReason(h *hook.Hook, layers *settingLayers) string {
	value, until := findDisablingValue(h, layers)
	if value == nil && (h.Enabled == nil || *h.Enabled) {
		return ""
	}
	reason := "disabled"
	if !until.IsZero() {
		reason += " until " + until.Local().Format("Jan 02 15:04")
	}
	if isInLocalConfig(value) {
		reason += " in " + LocalConfig
	}
	return reason
}

func isInLocalConfig(value *decode.Node) bool {
	return value != nil && strings.EqualFold(filepath.Base(value.GetPath()), LocalConfig)
}

func decodeOwnSettings(h *hook.Hook, own *decode.Node) error {
	if own == nil {
		return nil
	}
	if h.Type != hook.Declarative {
		return own.DecodeInto(&h.Settings)
	}
	if err := own.DecodeInto(&h.File); err != nil {
		return err
	}
	key, err := h.ValidateActions(h.Event)
	if err == nil {
		return nil
	}
	invalid := diagnostic.ConvertErrors(err)[0]
	invalid.Code, invalid.Key = cmp.Or(invalid.Code, CodeInvalidAction), key
	invalid.Path, invalid.Line = own.GetPath(), cmp.Or(own.GetChild(key), own).GetLine()
	return invalid
}

// validateSettings rejects settings that would skip a guard or that contradict each other. It returns the offending value.
func validateSettings(h *hook.Hook, layers *settingLayers) (*decode.Node, error) {
	newError := func(value *decode.Node, code diagnostic.Code, hint, format string, args ...any) (*decode.Node, error) {
		invalid := value.NewDiagnostic(code, format, args...)
		invalid.Hint = hint
		return value, invalid
	}
	if value := layers.findValue("disabled_until"); value != nil {
		if err := new(decode.Time).UnmarshalNode(value); err != nil {
			return value, err
		}
	}
	debounce, timeout := layers.findValue("debounce"), layers.findValue("timeout")
	if h.Event.IsPermissionEvent() {
		if value := cmp.Or(layers.findValue("every"), layers.findValue("watch")); value != nil {
			return newError(value, CodeInvalidSetting, "", "%s would skip a guard, so it is not allowed in %s", value.Key, h.Event)
		}
		if (h.IsAsync() || h.Debounce > 0) && layers.findHookValue("async") == nil && layers.findHookValue("debounce") == nil {
			value := cmp.Or(layers.findValue("async"), debounce)
			return newError(value, CodeInvalidSetting, "set it in the individual hook",
				"%s is not allowed in [event.%s] because an async hook cannot block", value.Key, h.Event)
		}
	}
	isAsync := h.IsAsync() || h.Async == nil && (h.Debounce > 0 || h.Event == event.SessionEnd)
	switch {
	case isAsync:
	case h.Debounce > 0:
		return newError(debounce, CodeInvalidSetting, "", "debounce runs the hook in the background, but async is false")
	case timeout != nil && time.Duration(h.Timeout) > hook.LongTimeout:
		return newError(timeout, CodeTimeoutTooLong, "a bare number is seconds, and a longer hook needs async = true",
			"the host waits for %v at most, not %v", decode.Duration(hook.LongTimeout), h.Timeout)
	}
	return nil, nil
}

func (d *HooksDir) applyDefaults(h *hook.Hook) {
	if h.Async == nil && (h.Debounce > 0 || h.Event == event.SessionEnd && !h.Native) {
		h.Async = new(true)
	}
	h.Prestart = cmp.Or(h.Prestart, d.Config.Prestart)
	defaultTimeout := hook.DefaultTimeout
	switch {
	case h.IsAsync():
		defaultTimeout = hook.LongTimeout
	case h.Native:
		defaultTimeout = hook.GetNativeTimeout(h.Event)
	}
	if h.Native {
		h.Cwd = cmp.Or(h.Cwd, hook.InAgentDir)
		h.Timeout = cmp.Or(h.Timeout, decode.Duration(defaultTimeout))
		h.MaxBlocks = cmp.Or(h.MaxBlocks, new(0))
		return
	}
	h.Timeout = cmp.Or(h.Timeout, d.Config.Timeout, decode.Duration(defaultTimeout))
	h.OnError = cmp.Or(h.OnError, d.Config.OnError)
	h.Parallel = cmp.Or(h.Parallel, d.Config.Parallel)
	if h.Dedupe == nil && h.Event == event.PreRequest {
		h.Dedupe = new(true)
	}
	if h.Event == event.CwdChanged || h.Type == hook.Script && h.Event.IsPermissionEvent() && !d.usesOriginalLayout() {
		h.Cwd = cmp.Or(h.Cwd, hook.InAgentDir)
	}
}

// A Setting is the effective value of one of a hook's keys, and the position where it is set.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"` // as JSON text
	Name  string `json:"name"`  // the name of the file, as from GetNameOfPath
	diagnostic.Position
}

// TraceSettings returns the settings of h, a hook of d, that are set in its file or in config. It reads the file again.
func (d *HooksDir) TraceSettings(h *hook.Hook) (settings []Setting) {
	own, _ := readHookFile(&hook.Hook{Path: h.Path})
	layers := d.findLayers(h, own)
	for _, field := range decode.ListFields(reflect.TypeFor[hook.Settings]()) {
		value := layers.findValue(field.Key)
		if value == nil && !h.Native && hasKey[Config](field.Key) {
			value = findLast(d.configTables, field.Key)
		}
		if value != nil {
			settings = append(settings, Setting{
				Key: field.Key, Value: value.FormatJSON(), Name: d.GetNameOfPath(value.GetPath()), Path: value.GetPath(), Line: value.GetLine(),
			})
		}
	}
	return settings
}

// IsDisabledLocally reports whether h, a hook of d, is disabled by a config.local.toml.
func (d *HooksDir) IsDisabledLocally(h *hook.Hook) bool {
	if h.SkipReason == "" {
		return false
	}
	layers := d.findLayers(h, nil)
	value, _ := findDisablingValue(h, &layers)
	return isInLocalConfig(value) || isInLocalConfig(d.findDisabledEvent(h.Event))
}

package layout

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/store/journal"
	"hookify/internal/version"
)

// Config is the merged content of a hooks directory's config files. A nil or zero field is not set.
type Config struct {
	MinVersion     string          `key:"min_version" doc:"The oldest version of hookify that can load this hooks directory."`
	Extends        Sources         `key:"extends" doc:"Directories, or git repositories as URL@ref, whose hooks are inherited."`
	Timeout        decode.Duration `key:"timeout" doc:"The default timeout of every hook."`
	OnError        hook.OnError    `key:"on_error" enum:"deny,ask,warn,ignore" doc:"The default on_error of every hook."`
	Parallel       *bool           `key:"parallel" doc:"If false, hooks run serially, in name order."`
	Prestart       *bool           `key:"prestart" doc:"If false, no interpreter is started before its event."`
	DisabledEvents []*decode.Node  `key:"disabled_events" doc:"Events whose hooks do not run."`
	Wrappers       []string        `key:"wrappers" doc:"Additional programs that run the command in their arguments."`
	JudgeCommand   hook.Command    `key:"judge_command" doc:"Reads a question on stdin and prints the model's response. The default is the host's CLI."`
	Log            journal.Limits  `key:"log" doc:"The limits of the journal."`
	Event          Tables          `key:"event" doc:"Settings for every hook of an event."`
	Hook           Tables          `key:"hook" doc:"Settings for one hook, by name. They override the hook's own."`
	Project        ProjectTables   `key:"project" doc:"In the user's config: overrides that apply in one project, by the path of its root."`
}

// Tables are the named tables of hook settings from all config files, in order. Each is decoded for the hooks that it
// applies to.
type Tables []*decode.Node

// UnmarshalNode implements decode.Unmarshaler. It appends to t.
func (t *Tables) UnmarshalNode(node *decode.Node) error {
	if err := node.RequireKind(decode.Table); err != nil {
		return err
	}
	*t = append(*t, node.Items...)
	return nil
}

// ProjectTables are the tables of the project key from all config files, in order. Each holds ProjectOverrides.
type ProjectTables Tables

// UnmarshalNode implements decode.Unmarshaler. It appends to t.
func (t *ProjectTables) UnmarshalNode(node *decode.Node) error {
	return (*Tables)(t).UnmarshalNode(node)
}

// ProjectOverrides are the settings of user-level hooks in one project.
type ProjectOverrides struct {
	Hook Tables `key:"hook" doc:"Settings for one user-level hook, by name."`
}

// ListConfigPaths returns the paths of the config files of d, in ascending precedence.
func (d *HooksDir) ListConfigPaths() (paths []string) {
	addPath := func(dir *HooksDir, name string) {
		if actualName := dir.findEntry(name); actualName != "" {
			paths = append(paths, filepath.Join(dir.Path, actualName))
		}
	}
	addPath(d, JSONConfig)
	addPath(d, ConfigFile)
	if d.mainCheckout != nil {
		addPath(d.mainCheckout, LocalConfig)
	}
	if d.Parent == nil {
		addPath(d, LocalConfig)
	}
	return paths
}

// readConfig sets d.Config to every valid setting in the config files, and returns the errors in them.
func (d *HooksDir) readConfig() (err error) {
	d.Config.Log.Payloads = true
	for _, path := range d.ListConfigPaths() {
		err = errors.Join(err, d.readConfigFile(path))
	}
	checkEventName := func(node *decode.Node, name string) {
		if _, ok := d.ParseEventName(name); !ok {
			unknown := node.NewDiagnostic(CodeUnknownEvent, "unknown event %q", name)
			unknown.Actual = name
			err = errors.Join(err, decode.AddSuggestion(unknown, event.ListNameStrings()))
		}
	}
	for _, node := range d.Config.DisabledEvents {
		checkEventName(node, node.Text)
	}
	for _, table := range d.Config.Event {
		checkEventName(table, table.Key)
	}
	return cmp.Or(d.versionErr, err)
}

func (d *HooksDir) readConfigFile(path string) error {
	if err := d.CheckSymlink(path); err != nil {
		return err
	}
	content, err := fsutil.ReadText(path)
	if err != nil {
		d.Config.Log.Payloads = false // the file may say so
		return err
	}
	table, err := parseTable(path, content)
	d.configTables = append(d.configTables, table)
	err = errors.Join(err, table.DecodeInto(&d.Config), d.checkMinVersion(table.GetChild("min_version")))
	// If the error may be in the payloads setting itself, the safe value applies.
	payloads := table.GetChild("log").GetChild("payloads")
	if err != nil && (payloads == nil || payloads.Kind != decode.Bool) && strings.Contains(strings.ToLower(content), "payload") {
		d.Config.Log.Payloads = false
	}
	return err
}

// checkMinVersion sets d.versionErr if this build is older than value, which may be nil. It returns an error if value is
// a string that is not a version.
func (d *HooksDir) checkMinVersion(value *decode.Node) error {
	if value == nil || value.Kind != decode.String {
		return nil
	}
	required := "v" + strings.TrimPrefix(value.Text, "v")
	if !semver.IsValid(required) {
		return value.Errorf(`min_version must be a version such as "0.2.0", not %q`, value.Text)
	}
	if semver.Compare("v"+version.Number, required) < 0 {
		tooOld := value.NewDiagnostic(CodeVersionTooOld, "these hooks require hookify %s or later, but this is %s", value.Text, version.Number)
		tooOld.Hint = "upgrade hookify"
		d.versionErr = tooOld
	}
	return nil
}

// applyProjectOverrides appends to d.Config.Hook the tables that the project key has for the project root mainRoot.
func (d *HooksDir) applyProjectOverrides(mainRoot string) (err error) {
	for _, table := range d.Config.Project {
		if fsutil.ResolvePath(fsutil.MakeAbsolute(d.Path, table.Key)) == mainRoot {
			var overrides ProjectOverrides
			err = errors.Join(err, table.DecodeInto(&overrides))
			d.Config.Hook = append(d.Config.Hook, overrides.Hook...)
		}
	}
	return err
}

// applyParentConfig overrides the config of d, an inherited directory, with that of d.Parent.
func (d *HooksDir) applyParentConfig() {
	own, parent := &d.Config, &d.Parent.Config
	own.Timeout = cmp.Or(parent.Timeout, own.Timeout)
	own.OnError = cmp.Or(parent.OnError, own.OnError)
	own.Parallel = cmp.Or(parent.Parallel, own.Parallel)
	own.Prestart = cmp.Or(parent.Prestart, own.Prestart)
	if parent.JudgeCommand.IsSet() {
		own.JudgeCommand = parent.JudgeCommand
	}
	own.DisabledEvents = append(own.DisabledEvents, parent.DisabledEvents...)
	own.Event = append(own.Event, parent.Event...)
	for _, table := range parent.Hook {
		if sourceName, _, _ := splitHookKey(table.Key); sourceName != "" {
			own.Hook = append(own.Hook, table)
		}
	}
	d.configTables = append(d.configTables, d.Parent.configTables...)
}

// ReadTable reads and parses the TOML or JSON file at path.
func ReadTable(path string) (*decode.Node, error) {
	content, err := fsutil.ReadText(path)
	if err != nil {
		return nil, err
	}
	return parseTable(path, content)
}

func parseTable(path, content string) (*decode.Node, error) {
	if hasExtension(path, ".json") {
		return decode.ParseJSON(path, content)
	}
	return decode.ParseTOML(path, content)
}

// IsEventDisabled reports whether eventName is in disabled_events.
func (d *HooksDir) IsEventDisabled(eventName event.Name) bool {
	return d.findDisabledEvent(eventName) != nil
}

// findDisabledEvent returns the first element of disabled_events that denotes eventName, or nil.
func (d *HooksDir) findDisabledEvent(eventName event.Name) *decode.Node {
	for _, node := range d.Config.DisabledEvents {
		if d.matchesEvent(node.Text, eventName) {
			return node
		}
	}
	return nil
}

// splitHookKey splits the key of a [hook."source:directory/file"] table. sourceName is "" unless the hook is inherited.
func splitHookKey(key string) (sourceName, dirName, fileName string) {
	dirName, fileName, _ = strings.Cut(strings.TrimPrefix(key, UserOrigin), "/")
	if before, after, ok := strings.Cut(dirName, ":"); ok {
		return before, after, fileName
	}
	return "", dirName, fileName
}

// matchesHook reports whether the [hook] table with this key applies to h, a hook of d.
func (d *HooksDir) matchesHook(key string, h *hook.Hook) bool {
	sourceName, dirName, fileName := splitHookKey(key)
	return strings.EqualFold(fileName, filepath.Base(h.Path)) && (sourceName == "" || strings.EqualFold(sourceName, d.Name)) &&
		(h.Type != hook.Workflow && d.matchesEvent(dirName, h.Event) || strings.EqualFold(dirName, filepath.Base(filepath.Dir(h.Path))))
}

// CheckUnusedTables returns a diagnostic for each table in the config of d that applies to none of hooks, which are those
// of d.ListWithInherited(), and for each error in such a table.
func (d *HooksDir) CheckUnusedTables(hooks []*hook.Hook) (errs []error) {
	if d.versionErr != nil {
		return nil
	}
	var names []string
	for _, h := range hooks {
		names = append(names, strings.TrimPrefix(h.Name, d.Origin))
	}
	for _, table := range d.Config.Hook {
		sourceName, _, _ := splitHookKey(table.Key)
		isUsed := func(dir *HooksDir) bool {
			return strings.EqualFold(dir.Name, sourceName) && (dir.Path == "" ||
				slices.ContainsFunc(hooks, func(h *hook.Hook) bool { return h.Origin == dir.Origin && dir.matchesHook(table.Key, h) }))
		}
		if slices.ContainsFunc(d.ListWithInherited(), isUsed) {
			continue
		}
		unused := table.NewDiagnostic(CodeUnusedTable, "there is no hook %q", table.Key)
		unused.Actual, unused.Suggestion = table.Key, diagnostic.FindNearest(table.Key, names)
		if index := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, ":"+table.Key) }); index >= 0 {
			unused.Suggestion = names[index]
		}
		if unused.Suggestion != "" {
			unused.Hint = fmt.Sprintf("did you mean %s?", decode.QuoteTOML(unused.Suggestion))
		}
		errs = append(errs, unused)
	}
	for _, table := range d.Config.Event {
		if !slices.ContainsFunc(hooks, func(h *hook.Hook) bool { return d.matchesEvent(table.Key, h.Event) }) {
			errs = append(errs, diagnostic.SplitErrors(table.DecodeInto(new(hook.Settings)))...)
		}
	}
	if len(d.Config.Project) > 0 && d.Source != hook.User {
		errs = append(errs, d.Config.Project[0].NewDiagnostic(CodeUnusedTable, "[project] has an effect only in the user's config"))
	}
	return errs
}

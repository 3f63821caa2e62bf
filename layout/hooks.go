package layout

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/runner"
)

// MaxHooks is the maximum number of hooks that a hooks directory may have for one event.
const MaxHooks = 1000

// ConfigHookName is the name, after the Origin, of the hook that represents errors in config.
const ConfigHookName = "config"

// LoadHooks loads the hooks of eventName, ordered by stage and name. An invalid file or an unreadable directory is a hook
// whose Err is set. So are the errors in the config tables for these hooks, which are loaded without the invalid keys.
// The files are read once for each HooksDir.
func (d *HooksDir) LoadHooks(eventName event.Name) []*hook.Hook {
	return slices.Clone(d.loadEvent(eventName).hooks)
}

// ListIgnoredFiles returns a diagnostic for each file in the directory of eventName that is not a hook.
func (d *HooksDir) ListIgnoredFiles(eventName event.Name) []*diagnostic.Diagnostic {
	return slices.Clone(d.loadEvent(eventName).ignored)
}

// collectHooks returns the values of LoadHooks and ListIgnoredFiles, given the result for each file of eventName.
func (d *HooksDir) collectHooks(eventName event.Name, results []loadResult) (hooks []*hook.Hook, ignored []*diagnostic.Diagnostic) {
	var configErrs []error
	for _, result := range results {
		if result.ignored != nil {
			ignored = append(ignored, result.ignored)
			continue
		}
		hooks = append(hooks, result.hook)
		for _, err := range diagnostic.SplitErrors(result.configErr) {
			if !slices.ContainsFunc(configErrs, func(other error) bool { return other.Error() == err.Error() }) {
				configErrs = append(configErrs, err)
			}
		}
	}
	if len(hooks) > MaxHooks {
		dirPath := filepath.Dir(hooks[MaxHooks].Path)
		err := fmt.Errorf("%s contains more than the limit of %d hooks", dirPath, MaxHooks)
		hooks = []*hook.Hook{d.NewErrorHook(filepath.Base(dirPath)+"/", eventName, err)}
	}
	if configErrs != nil {
		configHook := d.NewErrorHook(ConfigHookName, eventName, cmp.Or(d.versionErr, errors.Join(configErrs...)))
		configHook.Stage.Number = hook.Unnumbered
		hooks = append(hooks, configHook)
	}
	slices.SortStableFunc(hooks, func(a, b *hook.Hook) int { return cmp.Compare(a.Stage.Number, b.Stage.Number) })
	isDisabled := d.IsEventDisabled(eventName)
	for index, h := range hooks {
		if h.Parallel != nil && !*h.Parallel {
			h.Stage.SerialIndex = index + 1
		}
		if isDisabled {
			h.SkipReason = "the event is in disabled_events"
		}
	}
	return hooks, ignored
}

// A loadResult has either hook or ignored set.
type loadResult struct {
	hook      *hook.Hook
	configErr error // the errors in the config tables that apply to hook
	ignored   *diagnostic.Diagnostic
}

// NewErrorHook returns a hook that represents err, an error in the part of d called name.
func (d *HooksDir) NewErrorHook(name string, eventName event.Name, err error) *hook.Hook {
	h := d.newHook(name, d.Path, eventName)
	h.Err = err
	return h
}

func (d *HooksDir) newHook(name, path string, eventName event.Name) *hook.Hook {
	return &hook.Hook{Name: d.Origin + name, Path: path, Source: d.Source, Origin: d.Origin, BaseDir: d.BaseDir, Event: eventName}
}

func (d *HooksDir) loadFile(eventName event.Name, file dirFile) (result loadResult) {
	if file.err != nil {
		return loadResult{hook: d.NewErrorHook(file.dirName+"/", eventName, file.err)}
	}
	if reason := getIgnoreReason(file.name); reason != "" {
		return loadResult{ignored: d.newIgnoredEntry(file.path, reason, false)}
	}
	h := d.newHook(file.dirName+"/"+file.name, file.path, eventName)
	defer func() {
		if cause := recover(); cause != nil {
			h.Err = fmt.Errorf("%s crashed hookify: %v", h.Path, cause)
			result = loadResult{hook: h}
		}
	}()
	if strings.EqualFold(file.dirName, "stop") {
		h.EventAlias = "stop"
	}
	h.Stage.Number = parseStageNumber(file.name)
	own, err := readHookFile(h)
	if ignored := d.describeIgnoredFile(h, file, err); ignored != nil {
		return loadResult{ignored: ignored}
	}
	if fsutil.IsNotExist(err) {
		err = fmt.Errorf("%s is a dangling symlink", h.Path)
	}
	if file.isSymlink {
		err = cmp.Or(d.CheckSymlink(file.path), err)
	}
	if err != nil {
		own = nil
	}
	hookErr, configErr := d.applySettings(h, own)
	if err != nil || hookErr != nil {
		h.Err = cmp.Or(d.versionErr, errors.Join(err, hookErr))
	}
	return loadResult{hook: h, configErr: configErr}
}

// parseStageNumber returns the number at the start of the file name, or hook.Unnumbered.
func parseStageNumber(name string) int {
	number, err := strconv.Atoi(name[:len(name)-len(strings.TrimLeft(name, "0123456789"))])
	if err != nil {
		return hook.Unnumbered
	}
	return min(number, hook.Unnumbered)
}

// describeIgnoredFile returns a diagnostic if readErr, the result of readHookFile, means that file is not a hook.
func (d *HooksDir) describeIgnoredFile(h *hook.Hook, file dirFile, readErr error) *diagnostic.Diagnostic {
	switch {
	case errors.Is(readErr, fsutil.ErrNotRegular):
		if info, _ := os.Stat(file.path); info != nil && info.IsDir() {
			return d.newIgnoredEntry(file.path, "a subdirectory", false)
		}
		return d.newIgnoredEntry(file.path, "not a regular file", true)
	case errors.Is(readErr, errNotAScript):
		ignored := d.newIgnoredEntry(file.path, readErr.Error(), !hasExtension(file.name, ".jsonl", ".log", ".csv", ".lock", ".pyc", ".db"))
		if name := findCorrectName(file.name, fsutil.NormalizeText(h.Head)); name != "" {
			return suggestName(ignored, name)
		}
		if hasExtension(file.name, ".yaml", ".yml", ".json") {
			ignored.Hint = "write a declarative hook in TOML, as " + formatTOMLName(file.name)
		}
		return ignored
	case fsutil.IsNotExist(readErr) && !file.isSymlink:
		return d.newIgnoredEntry(file.path, "it has just been removed", false)
	}
	return nil
}

var errNotAScript = errors.New("it has no shebang, known extension or execute bit")

// readHookFile sets the Type of h and its Context or Head from h.Path, and returns the file's own settings.
func readHookFile(h *hook.Hook) (own *decode.Node, err error) {
	name := filepath.Base(h.Path)
	switch {
	case hasExtension(name, ".toml"):
		h.Type = hook.Declarative
		return ReadTable(h.Path)
	case hasExtension(name, ".md", ".txt"):
		h.Type = hook.Text
		content, err := fsutil.ReadText(h.Path)
		if err != nil {
			return nil, err
		}
		if correctName := findCorrectName(name, content); correctName != "" {
			return nil, suggestName(&diagnostic.Diagnostic{
				Code: CodeWrongExtension, Path: h.Path, Actual: name,
				Message: "the extension " + filepath.Ext(name) + " makes this rule or script a text hook, so it does not run",
			}, correctName)
		}
		own, body, err := parseTextHook(h.Path, content)
		h.Context = hook.Template{body}
		return own, err
	}
	h.Type = hook.Script
	h.Head, _, err = fsutil.ReadPrefix(h.Path, headSize)
	if err != nil {
		return nil, err
	}
	isExecutable := func() bool {
		info, err := os.Stat(h.Path)
		return err == nil && info.Mode()&0o111 != 0
	}
	if !runner.IsScript(name, h.Head, isExecutable) {
		return nil, errNotAScript
	}
	return parseScriptHeader(h.Path, h.Head)
}

// BuildHook returns the hook that d would load from a file called fileName in the directory of eventName, if that file had
// the given hookType and the TOML document settings. The file need not exist. The zero HooksDir applies no config.
func (d *HooksDir) BuildHook(eventName event.Name, fileName string, hookType hook.Type, settings string) (*hook.Hook, *decode.Node, error) {
	h := d.newHook(string(eventName)+"/"+fileName, filepath.Join(d.Path, string(eventName), fileName), eventName)
	h.Type = hookType
	own, err := decode.ParseTOML(h.Path, settings)
	if err != nil {
		return h, nil, err
	}
	return h, own, errors.Join(d.applySettings(h, own))
}

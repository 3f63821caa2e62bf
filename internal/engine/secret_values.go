package engine

import (
	"cmp"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/redact"
	"hookify/internal/secretfile"
	"hookify/internal/store/session"
	"hookify/layout"
)

// secretFilesKeyPrefix is followed by the Origin of a hooks directory. The value is a stamp and the paths that the latest
// search for its redact hooks found, separated by NUL.
const secretFilesKeyPrefix = session.PerSession + "secret-files/"

// registerSecretValues keeps the values that the redact hooks protect out of everything that this process stores. It
// applies at every event, because a prompt, a command line or a hook's output can contain them too.
func (p *pipeline) registerSecretValues(ev *event.Event) {
	for _, dir := range p.selectHooksDirs(ev) {
		root := cmp.Or(dir.BaseDir, ev.Root)
		redact.AddLiterals(secretfile.ReadValues(p.listSecretFiles(ev, dir, root), root)...)
	}
}

// listSecretFiles returns the files near root that the redact hooks of dir name. No tool runs between an event and the
// next pre_tool_use, which therefore reuses its search unless a hook, root or the working directory has been modified.
func (p *pipeline) listSecretFiles(ev *event.Event, dir *layout.HooksDir, root string) (paths []string) {
	if !dir.HasEventDir(event.PostToolUse) {
		return nil
	}
	hookPaths := dir.ListHookPaths(func(name event.Name) bool { return name == event.PostToolUse })
	stamp := computeFileDigest(slices.Concat(hookPaths, dir.ListConfigPaths(), []string{root, ev.Cwd}))
	key := secretFilesKeyPrefix + dir.Origin
	recorded := strings.Split(p.session.ReadValues()[key], "\x00")
	precedesTool := ev.Spec.Name == event.PreToolUse && !p.isReplay && !p.middleware.InJob // a job may start after the tool
	if precedesTool && recorded[0] == stamp {
		return recorded[1:]
	}
	hooks := slices.DeleteFunc(dir.LoadHooks(event.PostToolUse), func(h *hook.Hook) bool { return !isActiveRedaction(h) })
	for _, h := range hooks {
		// Without the tool input the search is bounded. redactEvent adds the files that a call has read.
		withoutInput := ev.CopyWithField("tool_input", "{}").CopyWithOrigin(restrictOrigin(ev.Origin, root))
		paths = append(paths, secretfile.FindFiles(withoutInput, h.Redact)...)
	}
	if found := append([]string{stamp}, paths...); len(hooks) > 0 && !slices.Equal(found, recorded) {
		_ = p.session.SetValue(key, strings.Join(found, "\x00")) // without it, the next event searches again
	}
	return paths
}

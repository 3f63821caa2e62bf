package action

import (
	"context"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
)

// A fileIterator runs a hook that handles one file at a time once for each file that matched its paths. A shell
// command can access any number of files, and its tool input names none.
type fileIterator struct{ action hook.Action }

func (f fileIterator) Run(ctx context.Context, call *hook.Invocation) hook.Result {
	files := call.Match.Files
	if len(files) == 0 || len(files) == 1 && files[0] == call.Event.GetFile() || call.Event.Tool == "" || !handlesSingleFile(call.Hook) {
		return f.action.Run(ctx, call)
	}
	var merged hook.Result
	for _, file := range files {
		single := *call
		single.Event = call.Event.CopyWithField("tool_input", call.Event.Input.SetString("file_path", file).FormatJSON())
		single.Match.Files = []string{file}
		result := f.action.Run(ctx, &single)
		if result.SkipReason != "" {
			return result
		}
		// An allow holds only if it is given for every file.
		if file != files[0] && (merged.Decision == event.NoDecision || result.Decision == event.NoDecision) {
			merged.DropAllow()
			result.DropAllow()
		}
		merged.MergeVerdict(result.Verdict)
		if merged.Failure == nil {
			merged.Failure, merged.Process = result.Failure, result.Process
		}
		if result.Process != nil && result.Process.TimedOut {
			break
		}
	}
	return merged
}

// handlesSingleFile reports whether h refers to the one file of its event: by HOOKIFY_FILE, `hookify get file`,
// tool_input.file_path or, after a tool, {{file}}.
func handlesSingleFile(h *hook.Hook) bool {
	if h.Native || ReadsFileList(h) {
		return false
	}
	source := readSource(h)
	for _, template := range []hook.Template{h.Deny, h.Context, h.Message, h.Judge} {
		if !h.Event.IsPermissionEvent() && template.HasField("file") {
			return true
		}
	}
	return scriptio.IsVarReferenced(source, scriptio.FileVar) || scriptio.IsVarReferenced(source, "get file") || strings.Contains(source, "file_path")
}

// ReadsFileList reports whether h refers to the list of matching files, by HOOKIFY_FILES or `hookify get files`.
func ReadsFileList(h *hook.Hook) bool {
	source := readSource(h)
	return !h.Native && (strings.Contains(source, scriptio.FilesVar) || strings.Contains(source, getFilesCommand))
}

const getFilesCommand = "get files"

// readSource returns the script or the command line of h.
func readSource(h *hook.Hook) string {
	if h.Type != hook.Script {
		return h.Run.String() + h.Check.String()
	}
	if len(h.Head) < hook.HeadSize {
		return h.Head
	}
	script, _, _ := fsutil.ReadPrefix(h.Path, fsutil.MaxConfigSize)
	return script
}

// Package registration implements host.Registrar for the hosts that list their hooks in JSON settings files, and
// generates the launcher, the shell command through which they call hookify.
package registration

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/translate"
	"hookify/internal/jsonedit"
	"hookify/internal/rawjson"
)

// Settings describes the settings files of one host. A host embeds it for its name, its host.Registrar methods
// and the defaults of other host.Host methods.
type Settings struct {
	Name, Title string
	IsDefault   bool     // the launcher passes neither --host nor --event
	Markers     []string // the paths that indicate that a project uses the host

	Events     []string // the supported events, in Claude Code's names; nil for all
	EventNames translate.Aliases

	ProjectDirVariable string // the environment variable for GetProjectDir, or ""

	GetUserFile func() string
	ProjectFile string // relative to the project's root
	LocalFile   string // the uncommitted counterpart of ProjectFile, or ""

	LoadsOnlyInRoot   bool // a session in a subdirectory does not load ProjectFile
	AllowsComments    bool
	Ungrouped         bool   // an event lists handlers, not groups of handlers
	Version           string // the "version" of a file that belongs to hookify alone
	Label             string // the "name" of a handler
	PowerShellKey     string // the key of the handler's command for Windows, or ""
	TimeoutKey        string
	UnitsPerSecond    int // of the value under TimeoutKey
	SessionEndTimeout int // the host's maximum for SessionEnd and Interrupt, in seconds

	// MissingBinaryResponse shows MissingBinaryMessage to the user.
	MissingBinaryResponse string
	// UncheckedCallResponse asks about a tool call, or denies it, with UncheckedCallMessage. EVENT is replaced by the
	// event's name.
	UncheckedCallResponse string

	// BuildEntries returns the entries that file must contain. It may be nil.
	BuildEntries func(settings *Settings, file File, subscriptions []host.Subscription) []Entry
	// CheckFile returns why the host runs no hook of a document that is valid JSON, or nil. It may be nil.
	CheckFile func(document Document) *diagnostic.Diagnostic
	// CheckEnvironment returns what else prevents the host from calling entries, which are in path. It may be nil.
	CheckEnvironment func(location host.SettingsLocation, path string, entries []Entry) []*diagnostic.Diagnostic
}

// A File is one settings file of a host.
type File struct {
	Path    string
	Scope   host.Scope // the --scope of its launchers
	IsLocal bool       // it is Settings.LocalFile
	UsesNPM bool       // its launchers prefer the binary in node_modules; see DetectNPM
}

func (s *Settings) GetName() string  { return s.Name }
func (s *Settings) GetTitle() string { return s.Title }

func (s *Settings) GetProjectDir() string { return os.Getenv(s.ProjectDirVariable) }

func (*Settings) GetReadableDir(*event.Event) string { return os.TempDir() }

func (*Settings) GetEmptyResponse() host.Response {
	return host.Response{Stdout: translate.EmptyResponse}
}

func (s *Settings) IsUsedIn(root string) bool {
	return slices.ContainsFunc(s.Markers, func(marker string) bool { return fsutil.PathExists(filepath.Join(root, marker)) })
}

func (s *Settings) SupportsEvent(spec *event.Spec) bool {
	return s.Events == nil || slices.Contains(s.Events, spec.ClaudeName)
}

// GetNativeName returns the host's name for spec. A host without PostToolUseFailure reports a failure at PostToolUse.
func (s *Settings) GetNativeName(spec *event.Spec) string {
	if spec.Name == event.PostToolFailure && !s.SupportsEvent(spec) {
		spec = event.PostToolUse.GetSpec()
	}
	return s.EventNames.ToNative(spec.ClaudeName)
}

// StartTranslation begins the translation of payload, with the arguments of host.Host.DecodeEvents.
func (s *Settings) StartTranslation(payload, eventName string) *translate.Translation {
	return translate.NewTranslation(s.Name, s.EventNames, payload, eventName)
}

// ListFiles returns the files of location. The scope Project includes the local file, because that is the only one that
// Claude Code loads when it starts in a subdirectory.
func (s *Settings) ListFiles(location host.SettingsLocation) []File {
	var files []File
	if location.Scope == host.User && s.GetUserFile != nil && filepath.IsAbs(s.GetUserFile()) {
		files = append(files, File{Path: s.GetUserFile(), Scope: host.User})
	}
	if location.Scope == host.Project {
		files = append(files, File{Path: filepath.Join(location.Root, s.ProjectFile), Scope: host.Project})
	}
	if (location.Scope == host.Project || location.Scope == host.Local) && s.LocalFile != "" {
		files = append(files, File{Path: filepath.Join(location.Root, s.LocalFile), Scope: host.Project, IsLocal: true})
	}
	return files
}

// FindLoadedEntry returns the entry of file that calls hookify, with the scope of file, for ev.
func (s *Settings) FindLoadedEntry(file File, ev *event.Event) (Entry, bool) {
	document, err := s.ReadDocument(file)
	if err != nil || ev == nil || !strings.Contains(document.Text, "hookify") {
		return Entry{}, false
	}
	name := s.GetNativeName(ev.Spec)
	for _, entry := range selectEntries(s.ListHandlers(rawjson.Member{Key: name, Raw: document.GetHooks().GetRaw(name)})) {
		if s.IsEffective(file, entry) && matchesTool(entry.Matcher, ev) {
			return entry, s.checkFile(document) == nil
		}
	}
	return Entry{}, false
}

// matchesTool reports whether matcher is empty, or selects the tool of ev.
func matchesTool(matcher string, ev *event.Event) bool {
	if matcher == "" || ev.Spec.MatcherField != "tool_name" {
		return matcher == ""
	}
	compiled, err := filter.CompileMatcher(matcher)
	if err != nil {
		return false
	}
	matched, _ := compiled.MatchesValue(ev.Tool)
	return matched
}

// HasEntry reports whether a file of scope, for the project at root, calls hookify for ev.
func (s *Settings) HasEntry(scope host.Scope, root string, ev *event.Event) bool {
	return slices.ContainsFunc(s.ListFiles(host.SettingsLocation{Scope: scope, Root: root}), func(file File) bool {
		_, found := s.FindLoadedEntry(file, ev)
		return found
	})
}

// LoadsRegistration is for a host that does not search the ancestors of dir.
func (s *Settings) LoadsRegistration(scope host.Scope, dir string, ev *event.Event) bool {
	return s.HasEntry(scope, dir, ev)
}

func (s *Settings) checkFile(document Document) *diagnostic.Diagnostic {
	if s.CheckFile == nil {
		return nil
	}
	return s.CheckFile(document)
}

// NewDisabledError returns the diagnostic for a setting in the file at path that disables hookify's entries.
func NewDisabledError(path, key, message string) *diagnostic.Diagnostic {
	return &diagnostic.Diagnostic{Code: host.CodeHooksDisabled, Path: path, Key: key, Message: message, Hint: "remove it from " + path}
}

// ReadSetting returns the value at the gjson path key in the JSON file at path, which need not exist.
func ReadSetting(path, key string) gjson.Result {
	text, _ := fsutil.ReadFile(path, MaxFileSize)
	return gjson.Get(jsonedit.StripComments(text), key)
}

// ContainsPath reports whether path is dir or is below it, after resolving symbolic links.
func ContainsPath(dir, path string) bool {
	return fsutil.ContainsPath(fsutil.ResolvePath(dir), fsutil.ResolvePath(path))
}

// Package session stores the state that persists between the events of one agent session.
package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/redact"
	"hookify/internal/store"
	"hookify/internal/strutil"
)

// The prefix of a session key determines its lifetime.
const (
	PerTurn      = "turn/"    // until the user's next prompt
	PerContext   = "context/" // until a compaction or /clear resets the model's context
	PerSession   = "session/"
	ScriptPrefix = "script/" // the values of `hookify state`, in a session or a project
)

const (
	endedKey = PerSession + "ended"
	echoKey  = PerTurn + "echo"
)

// A Session is the state of one conversation with an agent.
type Session struct {
	store.Store
	Dir     string
	Project store.Project

	// StepFilter is set under `payloads = false`. It restricts the turn log to what post_request hooks depend on.
	StepFilter StepFilter
}

// OpenSession returns the session to which the host has assigned id.
func OpenSession(project store.Project, id string) *Session {
	return openDir(filepath.Join(project.GetSessionsDir(), store.EncodeFileName(id)), project)
}

// openDir returns the session that is stored in dir.
func openDir(dir string, project store.Project) *Session {
	return &Session{Store: store.OpenStore(dir), Dir: dir, Project: project}
}

// FindLatest returns the most recently modified session of project, or nil.
func FindLatest(project store.Project) *Session {
	var latest *Session
	var latestChange time.Time
	for _, dir := range fsutil.ListPaths(project.GetSessionsDir(), "") {
		if change := store.GetLastChange(dir); change.After(latestChange) {
			latest, latestChange = openDir(dir, project), change
		}
	}
	return latest
}

// OpenTemporary returns a session in a temporary project directory, and the function that deletes it.
func OpenTemporary() (*Session, func(), error) {
	dir, err := os.MkdirTemp("", "hookify-replay-")
	return OpenSession(store.Project{Dir: dir}, "replay"), func() { _ = os.RemoveAll(dir) }, err
}

// GetScratchDir returns the directory for the files of scripts, HOOKIFY_SESSION_DIR.
func (s *Session) GetScratchDir() string { return filepath.Join(s.Dir, "scratch") }

// OpenByScratchDir returns the session whose GetScratchDir is scratchDir.
func OpenByScratchDir(scratchDir string) *Session {
	dir := filepath.Dir(scratchDir)
	return openDir(dir, store.Project{Dir: filepath.Dir(filepath.Dir(dir))})
}

// RecordEvent updates the session for ev, and returns ev.Origin with the fields that depend on the session: Synthetic
// and Turn.
func (s *Session) RecordEvent(ev *event.Event) event.Origin {
	origin := ev.Origin
	switch ev.Spec.Name {
	case event.Startup:
		s.recordStartup(ev.Payload.GetString("source"))
	case event.UserPromptSubmit:
		origin.Synthetic = origin.Synthetic || s.isEcho(ev.GetPrompt())
		if !origin.Synthetic {
			s.resetTurn()
		}
	case event.PostToolUse, event.PostToolFailure:
		s.recordToolCall(ev)
	case event.PostRequest:
		origin.Turn = ParseSteps(s.ReadTurnLog)
	}
	return origin
}

func (s *Session) recordStartup(source string) {
	_ = s.UpdateValues(func(values store.Values) {
		delete(values, endedKey)
		if source == "compact" || source == "clear" {
			values.DeleteByPrefix(PerContext)
		}
	})
}

func (s *Session) resetTurn() {
	_ = s.UpdateValues(func(values store.Values) { values.DeleteByPrefix(PerTurn) })
	_ = os.Remove(s.getTurnLogPath())
}

// ExpectEcho records that the host will submit reason as if it were a user prompt.
func (s *Session) ExpectEcho(reason string) {
	_ = s.SetValue(echoKey, strings.TrimSuffix(strutil.TruncateText(redact.MaskSecrets(strings.TrimSpace(reason)), 200), "…"))
}

func (s *Session) isEcho(prompt string) bool {
	echo := s.ReadValues()[echoKey]
	return echo != "" && strings.Contains(redact.MaskSecrets(prompt), echo)
}

// FilterNewWarnings returns the elements of warnings not yet reported in this session, and marks them as reported.
func (s *Session) FilterNewWarnings(warnings event.Messages) (unreported event.Messages) {
	if len(warnings) == 0 {
		return nil
	}
	_ = s.UpdateValues(func(values store.Values) {
		unreported = slices.DeleteFunc(slices.Clone(warnings), func(warning event.Message) bool {
			key := PerSession + "heard/" + strutil.ComputeDigest(warning.Source, warning.Text)
			isReported := values[key] != ""
			values[key] = "1"
			return isReported
		})
	})
	return unreported
}

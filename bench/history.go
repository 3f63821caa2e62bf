package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hookify/e2e/scratch"
)

// withFullJournal repeats the records of a real run until the journal is just under its limits of age and size.
func withFullJournal(setup setupFunc) setupFunc {
	const dayCount, size = 14, 98 * mebibyte
	return func(p *scratch.Project, _ int) (workload, error) {
		w, err := setup(p, 0)
		if err == nil {
			_, err = w.takeSample()
		}
		if err != nil {
			return nil, err
		}
		today, err := findStateFile(p, "journal/????-??-??*")
		if err != nil {
			return nil, err
		}
		records, err := os.ReadFile(today)
		if err != nil {
			return nil, err
		}
		extension := filepath.Base(today)[len(time.DateOnly):]
		full := bytes.Repeat(records, size/dayCount/len(records))
		for age := 0; err == nil && age < dayCount; age++ {
			name := time.Now().UTC().AddDate(0, 0, -age).Format(time.DateOnly) + extension
			err = os.WriteFile(filepath.Join(filepath.Dir(today), name), full, 0o600)
		}
		return w, err
	}
}

// withOldSessions makes 1,000 copies of a real session, which has stored state.
func withOldSessions(setup setupFunc) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		w, err := setup(p, 0)
		if err == nil {
			err = installHooks(p, claude, scratch.Files{".hookify/pre_request/note.md": "Be brief.\n"},
				claude.newEventCall(p, "UserPromptSubmit", `"prompt":"Fix the greeting"`).withCheck(expectOutput("Be brief.")))
		}
		if err != nil {
			return nil, err
		}
		session, err := findStateFile(p, "sessions/*")
		for i := 0; err == nil && i < 1000; i++ {
			err = os.CopyFS(fmt.Sprint(session, "-", i), os.DirFS(session))
		}
		return w, err
	}
}

// findStateFile returns the first match of glob in the project's state directory.
func findStateFile(p *scratch.Project, glob string) (string, error) {
	matches, _ := filepath.Glob(p.ResolvePath("~/.local/state/hookify/projects/*/" + glob))
	if len(matches) == 0 {
		return "", fmt.Errorf("hookify's state has no %s", glob)
	}
	return matches[0], nil
}

package analysis

import (
	"os"
	"slices"
	"strconv"

	"hookify/internal/fsutil"
)

// A value is the elements of an array variable, or the single element of a scalar.
type value []field

// A variableTable has the possible values of each variable that the command line assigns. Its undo log makes entering
// a subshell a constant-time operation.
type variableTable struct {
	alternatives lazyMap[string, []value]
	undoLog      []variableBinding
}

type variableBinding struct {
	name         string
	alternatives []value
}

// positionalParameters is the name under which a variableTable stores $1, $2 and so on.
const positionalParameters = "@"

// setVariable replaces the values of name. Without alternatives the variable becomes unknown.
func (t *variableTable) setVariable(name string, alternatives ...value) {
	t.undoLog = append(t.undoLog, variableBinding{name, t.alternatives[name]})
	t.alternatives.setValue(name, alternatives)
}

func (t *variableTable) setArguments(arguments []Word) {
	t.setVariable(positionalParameters, mapSlice(arguments, Word.getField))
}

func (t *variableTable) getCheckpoint() int { return len(t.undoLog) }

// restoreCheckpoint undoes the assignments since checkpoint.
func (t *variableTable) restoreCheckpoint(checkpoint int) {
	for _, binding := range slices.Backward(t.undoLog[checkpoint:]) {
		t.alternatives[binding.name] = binding.alternatives
	}
	t.undoLog = t.undoLog[:checkpoint]
}

// mergeSince adds to each variable that was assigned since checkpoint the values that it had at checkpoint. It returns
// the number of values that it processed.
func (t *variableTable) mergeSince(checkpoint int) (valueCount int) {
	if checkpoint == len(t.undoLog) {
		return 0
	}
	merged := map[string]bool{}
	for _, binding := range t.undoLog[checkpoint:] {
		valueCount++
		if merged[binding.name] {
			continue
		}
		merged[binding.name] = true
		all := slices.Clone(t.alternatives[binding.name])
		for _, previous := range binding.alternatives {
			isSame := func(other value) bool { return len(other) > 0 && len(previous) > 0 && &other[0] == &previous[0] }
			if len(all) < maxAlternatives && !slices.ContainsFunc(all, isSame) {
				all = append(all, previous)
			}
		}
		t.alternatives[binding.name] = all
		valueCount += len(all)
	}
	return valueCount
}

// lookupVariable returns the possible values of the variable name, or nil if it is unknown.
func (a *analyzer) lookupVariable(name string) []value {
	if name == "*" {
		name = positionalParameters
	}
	if alternatives := a.variables.alternatives[name]; alternatives != nil {
		return alternatives
	}
	if index, err := strconv.Atoi(name); err == nil && index > 0 {
		var alternatives []value
		for _, arguments := range a.variables.alternatives[positionalParameters] {
			alternatives = append(alternatives, arguments[min(index-1, len(arguments)):min(index, len(arguments))])
		}
		return alternatives
	}
	if text := a.getEnvironmentValue(name); text != "" {
		return []value{{newLiteralField(text)}}
	}
	return nil
}

// getEnvironmentValue returns the value of a variable that the agent's shell shares with this process, or "".
func (a *analyzer) getEnvironmentValue(name string) string {
	switch name {
	case "HOME", "USERPROFILE":
		return fsutil.GetHomeDir()
	case "PWD":
		return a.directory.getKnownPath()
	case "OLDPWD":
		return a.previousDirectory.getKnownPath()
	case "TMPDIR", "TEMP", "TMP":
		return os.TempDir()
	case "IFS":
		return " "
	case "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA", "CLAUDE_PROJECT_DIR":
		return os.Getenv(name)
	}
	return ""
}

// isNeverEmpty reports whether the variable name has a value in every shell.
func isNeverEmpty(name string) bool {
	return containsField("$ ? # 0 ! RANDOM SRANDOM SECONDS EPOCHSECONDS BASHPID PPID UID EUID USER LOGNAME HOSTNAME SHELL PWD OLDPWD HOME", name)
}

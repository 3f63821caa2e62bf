package codex

import (
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/decode"
	"hookify/internal/fsutil"
	"hookify/internal/host/registration"
	"hookify/internal/rawjson"
	"hookify/internal/strutil"
	"hookify/internal/worktree"
)

const configFile = "config.toml"

// A config is one of Codex's TOML files. The user's config.toml records the trusted projects and the approved hooks.
type config struct{ *decode.Node }

// readConfig parses the file at path. A missing file yields an empty config.
func readConfig(path string) (config, error) {
	content, err := fsutil.ReadText(path)
	if fsutil.IsNotExist(err) {
		return config{}, nil
	}
	if err != nil {
		return config{}, err
	}
	node, err := decode.ParseTOML(path, content)
	return config{node}, err
}

func hasValue(node *decode.Node, value string) bool { return node != nil && node.Text == value }

func listChildren(node *decode.Node) []*decode.Node {
	if node == nil {
		return nil
	}
	return node.Items
}

func (c config) trustsProject(root string) bool {
	mainCheckout := worktree.FindMainCheckout(root)
	return slices.ContainsFunc(listChildren(c.GetChild("projects")), func(project *decode.Node) bool {
		return hasValue(project.GetChild("trust_level"), "trusted") && (registration.ContainsPath(project.Key, root) || project.Key == mainCheckout)
	})
}

// An approval is the state of an entry in Codex's /hooks dialog. Codex runs only approved entries.
type approval int

const (
	approved approval = iota
	unapproved
	modified // after it was approved
	disabled
)

// getApproval returns the state of entry, which Codex records by its file's path, its event and its indexes.
func (c config) getApproval(path string, entry registration.Entry) approval {
	groupIndex, handlerIndex := entry.Path[2], entry.Path[4]
	for _, state := range listChildren(c.GetChild("hooks").GetChild("state")) {
		prefix, hasIndexes := strings.CutSuffix(state.Key, ":"+groupIndex+":"+handlerIndex)
		file, eventName, _ := strings.CutLast(prefix, ":")
		if !hasIndexes || file == "" || !strutil.IsSameName(eventName, entry.Event) || fsutil.ResolvePath(file) != fsutil.ResolvePath(path) {
			continue
		}
		switch hash, isKnown := computeHash(eventName, entry); {
		case hasValue(state.GetChild("enabled"), "false"):
			return disabled
		case state.GetChild("trusted_hash") == nil:
			return unapproved
		case isKnown && !hasValue(state.GetChild("trusted_hash"), hash):
			return modified
		}
		return approved
	}
	return unapproved
}

// computeHash returns the trusted_hash of entry. isKnown is false if entry has keys that `hookify install` does not write.
func computeHash(eventName string, entry registration.Entry) (hash string, isKnown bool) {
	handler := entry.GetFields()
	command := handler.GetString("command")
	if runtime.GOOS == "windows" {
		command = handler.GetString("commandWindows", "command")
	}
	timeout := gjson.Parse(handler.GetRaw("timeout")).Int()
	if eventName == "session_end" || eventName == "interrupt" {
		timeout = min(timeout, sessionEndTimeout)
	}
	isKnown = entry.Group.GetRaw("matcher") == "" && timeout > 0 && !slices.ContainsFunc(handler, func(member rawjson.Member) bool {
		return !slices.Contains([]string{"type", "command", "commandWindows", "timeout"}, member.Key)
	})
	const identity = `{"event_name":%s,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`
	sum := sha256.Sum256(fmt.Appendf(nil, identity, rawjson.QuoteString(eventName), rawjson.QuoteString(command), timeout))
	return fmt.Sprintf("sha256:%x", sum), isKnown
}

// Package trust records the projects whose hooks may run under a user-level registration.
//
// A record is bound to a path and to the repository at that path. The repository is identified by a random ID in its
// git directory, which a clone does not copy and an archive cannot predict.
package trust

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/internal/worktree"
)

// The stored value of a root is unboundRecord, or a prefix followed by an identity.
const (
	unboundRecord    = "trusted"     // written by version 0.1
	repositoryPrefix = "repository " // the content of idFileName
	directoryPrefix  = "directory "  // listFingerprints, for a project that has no repository ID
)

const idFileName = "hookify-id"

func openStore() store.Store { return store.OpenStore(filepath.Join(store.GetStateDir(), "trust")) }

// IsTrusted reports whether the user trusts the project at root, a path without symlinks. It binds a record that has no
// repository ID to the repository at root.
func IsTrusted(root string) bool {
	record := openStore().ReadValues()[root]
	if record == "" {
		return false
	}
	idPath := getIDPath(root)
	if id, isBound := strings.CutPrefix(record, repositoryPrefix); isBound {
		return id == readID(idPath)
	}
	// `git init` preserves the hooks directory. A clone or an archive replaces it.
	recorded := strings.Fields(record)
	isPreserved := slices.ContainsFunc(listFingerprints(root), func(fingerprint string) bool { return slices.Contains(recorded, fingerprint) })
	if idPath != "" && !isPreserved && record != unboundRecord {
		return false
	}
	if idPath != "" || !isPreserved {
		_ = GrantTrust(root)
	}
	return true
}

// GrantTrust trusts the project at root, for as long as the same repository is there.
func GrantTrust(root string) error {
	idPath := getIDPath(root)
	return openStore().UpdateValuesLocked(func(values store.Values) { // concurrent callers must agree on the ID
		if idPath != "" && readID(idPath) == "" {
			_ = fsutil.WriteFile(idPath, strconv.FormatUint(rand.Uint64(), 36)+strconv.FormatUint(rand.Uint64(), 36)+"\n", 0o644)
		}
		id := readID(idPath)
		values[root] = repositoryPrefix + id
		if id == "" { // there is no repository, or it is read-only
			values[root] = directoryPrefix + strings.Join(listFingerprints(root), " ")
		}
	})
}

// RevokeTrust deletes the record of root.
func RevokeTrust(root string) error {
	return openStore().UpdateValues(func(values store.Values) { delete(values, root) })
}

// getIDPath returns the path of the ID file of the repository that contains root, or "" if there is no repository.
func getIDPath(root string) string {
	topLevel := worktree.FindTopLevel(root)
	if topLevel == "" {
		return ""
	}
	gitDir := worktree.GetGitDir(topLevel)
	if info, err := os.Stat(gitDir); err != nil || !info.IsDir() {
		gitDir = filepath.Join(topLevel, ".git") // a broken link must not create a directory
	}
	return filepath.Join(gitDir, idFileName)
}

func readID(idPath string) string {
	id, _ := fsutil.ReadText(idPath)
	return strings.TrimSpace(id)
}

// listFingerprints returns the modification time, in nanoseconds, of each entry in the hooks directory of root.
func listFingerprints(root string) (fingerprints []string) {
	entries, _ := os.ReadDir(filepath.Join(root, ".hookify"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			fingerprints = append(fingerprints, strconv.FormatInt(info.ModTime().UnixNano(), 36))
		}
	}
	return fingerprints
}

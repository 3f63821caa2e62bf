package update

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/fsutil"
	"hookify/layout"
)

// The limits of one source.
const (
	maxEntryCount = 10_000
	maxTotalSize  = 64 << 20
)

// A snapshot is the files of a source, by slash-separated relative path.
type snapshot map[string]snapshotFile

type snapshotFile struct {
	content string
	mode    fs.FileMode
}

// isGenerated reports whether relativePath is created by running hooks or by a file manager, and so is not compared.
func isGenerated(relativePath string) bool {
	name := path.Base(relativePath)
	return layout.IsOutputDir(relativePath) || name == "__pycache__" || name == ".DS_Store"
}

// isExcludedFromCopy reports whether relativePath, in a source's hooks directory, is not part of the policy.
func isExcludedFromCopy(relativePath string, isDir bool) bool {
	name := strings.ToLower(path.Base(relativePath))
	isTopLevel := !strings.Contains(relativePath, "/")
	return isGenerated(relativePath) || layout.IsLocalFile(name) || strings.HasPrefix(name, ".git") || name == layout.HooksDirName ||
		isTopLevel && (name == layout.VendorDir || name == layout.LockFile || isDir && name[0] == '.')
}

// A snapshotReader reads the files below source.Path. It replaces each symlink with its target.
type snapshotReader struct {
	source     *layout.HooksDir
	isCheckout bool // source is a fresh checkout, in which an empty directory can only be a submodule

	files                 snapshot
	entryCount, totalSize int
}

// readSource returns the files to copy from source, an inherited directory in a fresh checkout.
func readSource(source *layout.HooksDir) (snapshot, error) {
	reader := snapshotReader{source: source, isCheckout: true, files: snapshot{}}
	return reader.files, reader.readDir("", nil)
}

// readCopy returns the files in the vendor directory of owner for the source called name.
func readCopy(owner *layout.HooksDir, name string) (snapshot, error) {
	dir := filepath.Join(fsutil.ResolvePath(owner.Path), layout.VendorDir, name)
	reader := snapshotReader{source: &layout.HooksDir{Path: dir, Limit: dir}, files: snapshot{}}
	return reader.files, reader.readDir("", nil)
}

// readDir reads the directory at relativeDir. ancestors are the resolved paths of the directories that lead to it.
func (r *snapshotReader) readDir(relativeDir string, ancestors []string) error {
	dir := filepath.Join(r.source.Path, relativeDir)
	resolved := fsutil.ResolvePath(dir)
	if slices.Contains(ancestors, resolved) {
		return fmt.Errorf("the symlink %s forms a cycle", relativeDir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(entries) == 0 && r.isCheckout {
		return fmt.Errorf("%s is a submodule, which is not fetched; name its repository in extends", relativeDir)
	}
	for _, entry := range entries {
		relativePath := path.Join(relativeDir, entry.Name())
		if isGenerated(relativePath) || r.isCheckout && isExcludedFromCopy(relativePath, entry.IsDir()) {
			continue
		}
		if err := r.readEntry(relativePath, append(ancestors, resolved)); err != nil {
			return err
		}
	}
	return nil
}

func (r *snapshotReader) readEntry(relativePath string, ancestors []string) error {
	fullPath := filepath.Join(r.source.Path, relativePath)
	if err := r.source.CheckSymlink(fullPath); err != nil {
		return err
	}
	// The clone's .git has the URL, possibly with credentials.
	if target, _ := fsutil.GetRelativePath(r.source.Limit, fsutil.ResolvePath(fullPath)); r.isCheckout && strings.HasPrefix(strings.ToLower(target+"/"), ".git/") {
		return fmt.Errorf("the symlink %s leaves its source", relativePath)
	}
	info, err := os.Stat(fullPath)
	if err != nil {
		return fmt.Errorf("%s is a dangling symlink, or is unreadable", relativePath)
	}
	r.entryCount++
	r.totalSize += int(info.Size())
	if r.entryCount > maxEntryCount || r.totalSize > maxTotalSize {
		return fmt.Errorf("it exceeds the limit of %d files or %d MiB", maxEntryCount, maxTotalSize>>20)
	}
	if info.IsDir() {
		return r.readDir(relativePath, ancestors)
	}
	file := snapshotFile{mode: 0o644}
	if info.Mode()&0o111 != 0 {
		file.mode = 0o755
	}
	file.content, err = fsutil.ReadFile(fullPath, maxTotalSize)
	r.files[relativePath] = file
	return err
}

// getComparedContent returns the content with LF line endings, since git may convert them when the copy is checked out.
func (f snapshotFile) getComparedContent() string { return strings.ReplaceAll(f.content, "\r\n", "\n") }

func (s snapshot) listPaths() []string { return slices.Sorted(maps.Keys(s)) }

// computeChecksum returns the SHA-256 of the lines "<SHA-256 of the content>  <path>" of all files, in path order.
func (s snapshot) computeChecksum() string {
	hash := sha256.New()
	for _, relativePath := range s.listPaths() {
		fmt.Fprintf(hash, "%x  %s\n", sha256.Sum256([]byte(s[relativePath].getComparedContent())), relativePath)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

func (s snapshot) writeFiles(dir string) error {
	for relativePath, file := range s {
		fullPath := filepath.Join(dir, relativePath)
		if err := os.MkdirAll(filepath.Dir(fullPath), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(fullPath, []byte(file.content), file.mode); err != nil {
			return err
		}
	}
	return nil
}

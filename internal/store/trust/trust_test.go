package trust

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"hookify/internal/fsutil"
	"hookify/internal/store"
)

func TestVersion1IsReadableAndTrustAppliesToOnePath(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	sample, err := os.ReadFile("testdata/v1.jsonl")
	err = errors.Join(err, fsutil.WriteFile(filepath.Join(store.GetStateDir(), "trust", "values.jsonl"), string(sample), 0o600),
		GrantTrust("/src/caf\xe9"), GrantTrust("/src/brief"), RevokeTrust("/src/brief"))
	if err != nil {
		t.Fatal(err)
	}
	for root, expected := range map[string]bool{
		"/src/kept": true, "/src/caf\xe9": true,
		"/src/revoked": false, "/src/brief": false, "/src/kept/inner": false, "/src/caf\ufffd": false,
	} {
		if IsTrusted(root) != expected {
			t.Errorf("IsTrusted(%q) is %v", root, !expected)
		}
	}
}

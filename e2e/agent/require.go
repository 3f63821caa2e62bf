package agent

import (
	"os"
	"testing"
)

// RequireInstalled skips the test if CheckInstalled fails, or fails it if HOOKIFY_REQUIRE_HOSTS is set. With -short it skips.
func (c *Client) RequireInstalled(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short runs no client")
	}
	err := c.CheckInstalled()
	if err != nil && os.Getenv("HOOKIFY_REQUIRE_HOSTS") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
}

// Package stress tests the built binary under load, under injected failures and at its limits. The tests require Linux.
package stress

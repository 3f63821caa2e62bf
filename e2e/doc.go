// Package e2e tests the hookify binary under the real clients of the coding agents, each talking to a scripted model.
// The tests assert on what the model received and on what is on disk. Run e2e/install first: without the clients they
// are skipped.
package e2e

// Package registry lists the supported hosts. It is the only package that a new host must be added to.
package registry

import (
	"fmt"

	"hookify/internal/diagnostic"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/codex"
	"hookify/internal/host/copilot"
	"hookify/internal/host/cursor"
	"hookify/internal/host/gemini"
	"hookify/internal/host/opencode"
	"hookify/internal/host/qwen"
	"hookify/internal/host/vscode"
	"hookify/internal/rawjson"
)

// ListHosts returns the hosts that hookify can be installed in.
func ListHosts() []host.Host {
	return []host.Host{claude.NewHost(), codex.NewHost(), gemini.NewHost(), copilot.NewHost(), qwen.NewHost(), opencode.NewHost()}
}

// listGuests returns the hosts that call other hosts' registrations, in the order of detection.
func listGuests() []host.Guest {
	return []host.Guest{copilot.NewHost(), cursor.NewHost(), vscode.NewHost()}
}

// GetDefaultHost returns the host of a registration that has no --host flag.
func GetDefaultHost() host.Host { return claude.NewHost() }

// LookupHost returns the host whose --host value is name.
func LookupHost(name string) (host.Host, error) {
	var names []string
	for _, h := range ListHosts() {
		if h.GetName() == name {
			return h, nil
		}
		names = append(names, h.GetName())
	}
	for _, guest := range listGuests() {
		if guest.GetName() == name {
			return guest, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q%s", name, diagnostic.FormatSuggestion(name, names))
}

// DetectCaller returns the host that sent payload, which may be invalid JSON, to a registration of registered. isDuplicate
// reports that the caller sends the same event to another registration, which handles it.
func DetectCaller(registered host.Host, payload string) (caller host.Host, isDuplicate bool) {
	members := rawjson.ParseMembers(payload)
	for _, guest := range listGuests() {
		if guest.IsCaller(registered.GetName(), members) {
			return guest, guest.HasPreferredRegistration(registered.GetName(), host.ParsePartialEvent(guest, payload, ""))
		}
	}
	return registered, false
}

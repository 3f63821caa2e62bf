package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/cli/hookdraft"
	"hookify/internal/cli/importer/rules"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/strutil"
)

// A ruleImporter converts the plugin's rule files to local hooks.
type ruleImporter struct {
	*planner
	hooksByRule       map[string]*hook.Hook    // the primary hook of each previously imported rule file
	pathsByContent    map[hookContent][]string // the existing declarative hooks
	canRegisterLocal  bool
	hasProjectEntries bool
}

type hookContent struct {
	event event.Name
	text  string
}

// importRules plans a local hook for each rule file. The rule files are not modified.
func (p *planner) importRules() {
	directory := claudesettings.GetRulesDir(p.root)
	entries, _ := os.ReadDir(directory)
	var importer *ruleImporter
	firstOutcome := len(p.Outcomes)
	for _, entry := range entries {
		path := filepath.Join(directory, entry.Name())
		rest, hasPrefix := strings.CutPrefix(entry.Name(), "hookify.")
		name, hasSuffix := strings.CutSuffix(rest, ".local.md")
		switch {
		case hasPrefix && hasSuffix:
			if importer == nil {
				importer = p.newRuleImporter()
			}
			if err := importer.importRule(path, name); err != nil {
				p.addError(err)
			}
		case hasPrefix && strings.HasSuffix(rest, ".md"):
			p.Outcomes = append(p.Outcomes, newSkippedOutcome(path, errors.New("the plugin reads only files called hookify.NAME.local.md")))
		}
	}
	if importer == nil {
		return
	}
	if plugin := claudesettings.FindRulesPlugin(p.root); plugin != "" {
		p.Warnings = append(p.Warnings, fmt.Sprintf("The hookify plugin is still enabled, so each rule would run twice. "+
			"Run `claude plugin disable %s`, or delete the rule files.", plugin))
	} else if slices.ContainsFunc(p.Outcomes[firstOutcome:], func(o Outcome) bool { return o.Status != Skipped }) {
		p.Warnings = append(p.Warnings, "The rule files were not removed. Wherever the hookify plugin is enabled, it runs them too.")
	}
}

func (p *planner) newRuleImporter() *ruleImporter {
	r := &ruleImporter{planner: p, hooksByRule: map[string]*hook.Hook{}, pathsByContent: map[hookContent][]string{}}
	for _, file := range p.settingsFiles {
		r.canRegisterLocal = r.canRegisterLocal || file.Scope == host.Local && isLoadable(file)
		r.hasProjectEntries = r.hasProjectEntries || isLoadable(file) && hasProjectRegistration(file)
	}
	for _, h := range p.destination.ownHooks {
		if h.Type != hook.Declarative {
			continue
		}
		if h.Imported != nil {
			r.hooksByRule[h.Imported.Rule] = cmp.Or(r.hooksByRule[h.Imported.Rule], h)
		}
		text, _ := fsutil.ReadFile(h.Path, fsutil.MaxConfigSize)
		key := hookContent{h.Event, text}
		r.pathsByContent[key] = append(r.pathsByContent[key], h.Path)
	}
	return r
}

// importRule plans the hooks for the rule file at path, whose name contains defaultName. It fails if the file cannot be
// read or parsed.
func (r *ruleImporter) importRule(path, defaultName string) error {
	content, err := fsutil.ReadFile(path, fsutil.MaxConfigSize)
	if err != nil {
		return err
	}
	rule, err := rules.ParseRule(path, content)
	if err != nil {
		return err
	}
	digest := strutil.ComputeDigest(fsutil.NormalizeText(content))
	conversion := rule.ConvertToHooks(defaultName)
	primary := &conversion.Hooks[0]
	primary.Text += "\n"
	primary.SetString("imported.rule", filepath.Base(path))
	primary.SetString("imported.digest", digest)

	if existing := r.hooksByRule[filepath.Base(path)]; existing != nil {
		if existing.Imported.Digest != digest {
			r.Outcomes = append(r.Outcomes, newSkippedOutcome(path,
				fmt.Errorf("the rule has changed since it was imported as %s; delete that and import again", existing.Name)))
		}
		for _, draft := range conversion.Hooks {
			for _, hookPath := range r.pathsByContent[hookContent{draft.Event, draft.Text}] {
				r.destination.claimedPaths[hookPath] = true
			}
		}
		r.requireRegistration()
		return nil
	}
	if err := r.checkDrafts(conversion.Hooks); err != nil {
		r.Outcomes = append(r.Outcomes, newSkippedOutcome(path, err))
		return nil
	}
	r.requireRegistration()
	outcome := Outcome{Status: Imported, Source: path, Reason: conversion.DisabledReason, Notes: conversion.Notes}
	if conversion.DisabledReason != "" {
		outcome.Status = Disabled
	}
	// The primary hook marks the rule as imported, so it is written last.
	for _, draft := range slices.Backward(conversion.Hooks) {
		outcome.Files = slices.Insert(outcome.Files, 0, r.destination.addHook(draft, "", true))
	}
	r.Outcomes = append(r.Outcomes, outcome)
	return nil
}

// checkDrafts returns why drafts would not load or run, or nil.
func (r *ruleImporter) checkDrafts(drafts []hookdraft.Draft) error {
	for _, draft := range drafts {
		_, _, err := draft.LoadHook()
		if err := cmp.Or(err, r.destination.checkEvent(draft.Event)); err != nil {
			return err
		}
	}
	if !r.canRegisterLocal && !r.hasProjectEntries && !r.requiredScopes[host.Project] {
		return errors.New("hookify cannot be registered, because the local settings file is invalid")
	}
	return nil
}

func (r *ruleImporter) requireRegistration() {
	if r.canRegisterLocal {
		r.requiredScopes[host.Local] = true
	}
}

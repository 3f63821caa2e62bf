package engine

import (
	"slices"
	"testing"

	"hookify/internal/host"
)

// A sourceSetup is the state from which every registration of one call makes its selection.
type sourceSetup struct {
	loaded, seen                                []host.Scope
	hasNoProjectDir, isTrusted, isAboveCheckout bool
	isManual                                    bool
}

func (s sourceSetup) selectFor(scope host.Scope) sourceSelection {
	return sourceFacts{
		scope: scope, hasProjectDir: !s.hasNoProjectDir,
		isLoaded:   func(scope host.Scope) bool { return slices.Contains(s.loaded, scope) },
		wasSeen:    func(scope host.Scope) bool { return slices.Contains(s.seen, scope) },
		isTrusted:  func() bool { return s.isTrusted },
		isAccepted: func() bool { return !s.isAboveCheckout },
		isManual:   func() bool { return s.isManual },
	}.selectSources()
}

func TestSelectSources(t *testing.T) {
	user, project, plugin := host.User, host.Project, host.Plugin
	onlyUser, onlyProject := sourceSelection{runsUser: true}, sourceSelection{runsProject: true}
	both, untrusted := sourceSelection{runsUser: true, runsProject: true}, sourceSelection{runsUser: true, warnsUntrusted: true}
	type scopes = []host.Scope
	for name, c := range map[string]struct {
		setup    sourceSetup
		scope    host.Scope
		expected sourceSelection
	}{
		"project registration alone":       {sourceSetup{loaded: scopes{project}}, project, both},
		"root above the checkout":          {sourceSetup{loaded: scopes{project}, isAboveCheckout: true}, project, untrusted},
		"trusted root above the checkout":  {sourceSetup{loaded: scopes{project}, isAboveCheckout: true, isTrusted: true}, project, both},
		"user registration, untrusted":     {sourceSetup{loaded: scopes{user}}, user, untrusted},
		"user registration, trusted":       {sourceSetup{loaded: scopes{user}, isTrusted: true}, user, both},
		"no project hooks":                 {sourceSetup{loaded: scopes{user}, hasNoProjectDir: true}, user, onlyUser},
		"plugin yields to user":            {sourceSetup{loaded: scopes{user, plugin}}, plugin, sourceSelection{}},
		"user before startup":              {sourceSetup{loaded: scopes{user, project}}, user, onlyUser},
		"project before startup":           {sourceSetup{loaded: scopes{user, project}}, project, onlyProject},
		"user after startup":               {sourceSetup{loaded: scopes{user, project}, seen: scopes{user, project}}, user, both},
		"project after startup":            {sourceSetup{loaded: scopes{user, project}, seen: scopes{user, project}}, project, sourceSelection{}},
		"user registration removed":        {sourceSetup{loaded: scopes{project}, seen: scopes{user, project}}, project, both},
		"plugin installed after startup":   {sourceSetup{loaded: scopes{plugin, project}, seen: scopes{project}}, project, both},
		"manual call in a trusted project": {sourceSetup{loaded: scopes{project}, isTrusted: true, isManual: true}, user, both},
		"manual call, untrusted":           {sourceSetup{loaded: scopes{project}, isManual: true}, user, untrusted},
	} {
		if actual := c.setup.selectFor(c.scope); actual != c.expected {
			t.Errorf("%s: got %+v, expected %+v", name, actual, c.expected)
		}
	}
}

// For every set of registrations, at and after startup, the user's hooks run once, and the project's run once if they may
// and otherwise cause a warning.
func TestEachHooksDirIsSelectedOnce(t *testing.T) {
	for bits := range 1 << 7 {
		isSet := func(bit int) bool { return bits>>bit&1 == 1 }
		setup := sourceSetup{hasNoProjectDir: isSet(3), isTrusted: isSet(4), isAboveCheckout: isSet(5)}
		for bit, scope := range []host.Scope{host.User, host.Project, host.Plugin} {
			if isSet(bit) {
				setup.loaded = append(setup.loaded, scope)
			}
		}
		if isSet(6) {
			setup.seen = setup.loaded
		}
		counts := map[bool]int{true: 1}
		var userCount, projectCount, warningCount int
		for _, scope := range setup.loaded {
			selection := setup.selectFor(scope)
			userCount += counts[selection.runsUser]
			projectCount += counts[selection.runsProject]
			warningCount += counts[selection.warnsUntrusted]
		}
		mayRun := !setup.hasNoProjectDir && (setup.isTrusted || isSet(1) && !setup.isAboveCheckout)
		if setup.loaded != nil && (userCount != 1 || projectCount != counts[mayRun] || warningCount != counts[!mayRun && !setup.hasNoProjectDir]) {
			t.Errorf("%+v: user hooks run %d times, project hooks %d times, with %d warnings", setup, userCount, projectCount, warningCount)
		}
	}
}

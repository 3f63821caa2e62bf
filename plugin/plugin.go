// Package plugin is the Claude Code plugin: it registers hookify for every project, and includes a skill.
package plugin

import "embed"

//go:generate go test -run TestHooksAreCurrent . -update

// Skills contains skills/hook-creator/SKILL.md.
//
//go:embed skills
var Skills embed.FS

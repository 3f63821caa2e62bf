// Package examples contains the recipes: one directory each, with the layout of a hooks directory and a recipe.toml manifest.
// Package recipe describes the @@placeholders@@ in their files.
package examples

import "embed"

// Shared is the only directory that is not a recipe. It contains the fragments that several recipes include.
const Shared = "shared"

// Files has the recipe directories at its root.
//
//go:embed */*
var Files embed.FS

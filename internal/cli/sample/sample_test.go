package sample

import "testing"

func TestGeneratePath(t *testing.T) {
	for glob, expected := range map[string]string{
		".env*": ".env", "test_*.py": "test_example.py", "./src/**/*.{ts,tsx}": "src/example.ts", "/vendor/": "vendor/example",
		"secrets/**": "secrets/example", "~/.ssh/": "~/.ssh/example", "v[0-9]/?.sql": "v0/x.sql", "[éa].md": "é.md", "[!_]a": "%a",
	} {
		if actual := GeneratePath(glob); actual != expected {
			t.Errorf("GeneratePath(%q) = %q, expected %q", glob, actual, expected)
		}
	}
}

func TestGenerateCommand(t *testing.T) {
	for pattern, expected := range map[string]string{
		"python* -m pip": "python -m pip", "git push ... +* !--dry-run": "git push +example", "npm install|i": "npm install",
	} {
		if actual := GenerateCommand(pattern); actual != expected {
			t.Errorf("GenerateCommand(%q) = %q, expected %q", pattern, actual, expected)
		}
	}
}

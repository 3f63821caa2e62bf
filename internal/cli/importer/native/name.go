package native

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/cli/claudesettings"
	"hookify/internal/cli/hookdraft"
)

// Programs whose names do not describe the purpose of a hook.
const (
	launchers = "sh bash zsh env sudo timeout xargs exec nohup python python3 node bun bunx deno npx pnpm npm yarn uv uvx " +
		"poetry go ruby tsx run dlx"
	utilities = "cat cd command cut echo exit false grep head jq mkdir printf read sed set tail tee test tr true [ :"
)

// deriveName names handler after its script, its status message or its main program.
func deriveName(handler claudesettings.Handler) string {
	fields := handler.GetFields()
	if fields.GetString("type") == "http" {
		return "webhook" // the URL may contain a secret, and names are displayed
	}
	var script, program, utility string
	for _, words := range listCommands(handler) {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "" || word[0] == '-' })
		for len(words) > 1 && slices.Contains(strings.Fields(launchers), path.Base(words[0])) {
			words = words[1:]
		}
		switch {
		case len(words) == 0:
		case slices.Contains(strings.Fields(utilities), words[0]):
			utility = cmp.Or(utility, words[0])
		case strings.Contains(words[0], "/") || hasScriptExtension(words[0]):
			script = cmp.Or(script, describeCommand(words))
		default:
			program = cmp.Or(program, describeCommand(words))
		}
	}
	return hookdraft.FormatSlug(cmp.Or(script, fields.GetString("statusMessage"), program, utility))
}

// describeCommand returns the program in words with its subcommands, or the script that a script is given.
func describeCommand(words []string) string {
	parts := []string{getFileStem(words[0])}
	if directory := path.Dir(words[0]); (parts[0] == "main" || parts[0] == "index") && directory != "." {
		parts[0] = getFileStem(directory)
	}
	for _, word := range words[1:min(len(words), 4)] {
		switch {
		case hasScriptExtension(word) && hasScriptExtension(words[0]):
			return getFileStem(word)
		case strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-_") != "":
			return strings.Join(parts, " ")
		case word != "run" && word != "hook" && word != "hooks":
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, " ")
}

// getFileStem returns the base name of file without a script extension or a package version.
func getFileStem(file string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(path.Base(strings.ReplaceAll(file, `\`, "/")), ".@"), "@")
	if hasScriptExtension(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// listCommands returns the words of each command that handler runs.
func listCommands(handler claudesettings.Handler) (commands [][]string) {
	if argv := handler.GetArgv(); argv != nil {
		return [][]string{argv}
	}
	for _, command := range analysis.AnalyzeCommandLine(handler.GetFields().GetString("command"), analysis.Environment{}).Commands {
		var words []string
		for _, word := range command.Words {
			words = append(words, word.Text)
		}
		if !command.Guessed || len(commands) == 0 {
			commands = append(commands, words)
		}
	}
	return commands
}

func hasScriptExtension(name string) bool {
	return slices.Contains(strings.Fields(".sh .bash .zsh .py .js .mjs .cjs .ts .mts .rb .pl .php .ps1 .cmd .go"), path.Ext(name))
}

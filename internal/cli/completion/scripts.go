package completion

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"hookify/internal/diagnostic"
)

// printScript prints the completion script for shell. A script only passes the line to hookify, so it is valid for every version.
func printScript(shell string) error {
	scripts := map[string]string{"bash": bash, "zsh": zsh, "fish": fish}
	if shell == "" {
		return errors.New("missing argument in `hookify completion bash | zsh | fish`")
	}
	if scripts[shell] == "" {
		return fmt.Errorf("unknown shell %q%s", shell, diagnostic.FormatSuggestion(shell, slices.Sorted(maps.Keys(scripts))))
	}
	_, err := fmt.Print(scripts[shell])
	return err
}

const bash = `# Completion of hookify for bash.
_hookify() {
	local line=${COMP_LINE:0:COMP_POINT} word candidate kept
	# Bash also ends a word at : and =, and replaces only what follows.
	word=${line##*[[:space:]]}
	[[ $word == *[:=]"$2" ]] && kept=${word%"$2"}
	COMPREPLY=()
	while IFS=$'\t' read -r candidate _; do
		printf -v candidate %q "${candidate#"${kept-}"}"
		COMPREPLY+=("$candidate")
	done < <(hookify completion --line "$line" 2>/dev/null)
}
complete -o default -F _hookify hookify
`

const zsh = `#compdef hookify
_hookify() {
	local word about
	local -a candidates
	hookify completion --line "${(j: :)words[1,CURRENT-1]} $IPREFIX$PREFIX" 2>/dev/null | while IFS=$'\t' read -r word about; do
		candidates+=("${word//:/\\:}${about:+:$about}")
	done
	if (( $#candidates )); then
		_describe hookify candidates
	else
		_files
	fi
}
if [[ $funcstack[1] == _hookify ]]; then
	_hookify "$@"
else
	compdef _hookify hookify
fi
`

const fish = `# Completion of hookify for fish.
function __hookify_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l candidates (hookify completion --line "$line" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\n' $candidates
    else
        __fish_complete_path (commandline --current-token)
    end
end
complete --command hookify --no-files --arguments '(__hookify_complete)'
`

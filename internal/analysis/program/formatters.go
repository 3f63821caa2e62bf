package program

const (
	scriptFiles = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte"
	webFiles    = scriptFiles + " *.json *.jsonc *.css *.scss *.less *.html *.md *.mdx *.yaml *.yml *.graphql !package-lock.json"
	pythonFiles = "*.py *.pyi *.ipynb"

	// formatter is the traits of a program that rewrites the source files in its operands.
	formatter = Packaged | Recursive
)

// formatterPrograms describes formatters and the linters that can apply fixes.
var formatterPrograms = [...]Program{
	{Names: "prettier|oxfmt", Options: "-w|--write:inplace --config|--ignore-path=read --parser= --plugin= --stdin-filepath= --log-level= --print-width= --tab-width= --trailing-comma= --end-of-line=", Operands: "read...", Traits: formatter | ExpandsGlobs, Files: webFiles},
	{Names: "eslint|oxlint|standard|xo|tslint", Options: "--fix:inplace --fix-dry-run:dryrun -c|--config=read -o|--output-file=write -f|--format= --ext= --rule= --max-warnings= --ignore-pattern= --parser= --plugin= --env=", Operands: "read...", Traits: formatter | ExpandsGlobs, Files: scriptFiles},
	{Names: "stylelint", Options: "--fix:inplace -c|--config=read -f|--formatter=", Operands: "read...", Traits: formatter | ExpandsGlobs, Files: "*.css *.scss *.less"},
	{Names: "markdownlint|markdownlint-cli2", Options: "-f|--fix:inplace -c|--config=read -o|--output=write -i|--ignore=", Operands: "read...", Traits: formatter | ExpandsGlobs, Files: "*.md"},
	{Names: "biome", Options: "--write|--fix|--apply|--apply-unsafe:inplace --config-path= --reporter=", Operands: "text read...", Traits: formatter, Files: webFiles},
	{Names: "dprint", Options: "-c|--config=read", Operands: "text read...", Traits: Packaged},
	{Names: "dprint fmt", Operands: "edit...", Traits: formatter | ExpandsGlobs, Files: webFiles},
	{Names: "sort-package-json|fixjson", Options: "-c|--check:dryrun", Operands: "edit...", Traits: Packaged},
	{Names: "js-beautify|jsonlint", Options: "-r|--replace|-i|--in-place:inplace -o|--outfile=write", Operands: "read...", Traits: Packaged},
	{Names: "black|isort|pyupgrade", Options: "--check|--check-only|--diff:dryrun -l|--line-length= -t|--target-version= --config|--settings-path=read --profile= --exclude= --extend-exclude= --include= -c|--code=", Operands: "edit...", Traits: formatter, Files: pythonFiles},
	{Names: "ruff", Options: "--config=auto --select= --ignore= --extend-select= --exclude= --line-length= --target-version= --output-format= -o|--output-file=write --stdin-filename= --fix|--fix-only:inplace --diff|--check:dryrun", Operands: "auto...", Traits: Packaged},
	{Names: "ruff check", Operands: "read...", Traits: formatter | DefaultsToDot, Files: pythonFiles},
	{Names: "ruff format", Operands: "edit...", Traits: formatter | DefaultsToDot, Files: pythonFiles},
	{Names: "autopep8|yapf|autoflake|docformatter", Options: "-i|--in-place:inplace -r|--recursive:recursive --style= --max-line-length=", Operands: "read...", Traits: Packaged, Files: pythonFiles},
	{Names: "gofmt|goimports|gofumpt|golines", Options: "-w:inplace -r= -local= -m=", Operands: "read...", Traits: formatter | WordOptions | Pure, Files: "*.go"},
	{Names: "rustfmt", Options: "--check:dryrun --edition= --config= --config-path=read --emit=", Operands: "edit..."},
	{Names: "clang-format|swift-format", Options: "-i|--in-place|-w|--write:inplace -n|--dry-run:dryrun -style|--style=", Operands: "read...", Traits: WordOptions | Packaged},
	{Names: "google-java-format", Options: "-i|-r|--replace:inplace -n|--dry-run:dryrun", Operands: "read..."},
	{Names: "ktlint", Options: "-F|--format:inplace", Operands: "read...", Traits: formatter, Files: "*.kt *.kts"},
	{Names: "shfmt", Options: "-w|--write:inplace -i|--indent= -ln|--language-dialect=", Operands: "read...", Traits: formatter | WordOptions | Pure, Files: "*.sh *.bash"},
	{Names: "shellcheck", Options: "-e|--exclude= -f|--format= -s|--shell= -S|--severity= -P|--source-path=", Operands: "read...", Traits: Pure | Packaged},
	{Names: "rubocop|standardrb", Options: "-a|-A|-x|--autocorrect|--autocorrect-all|--auto-correct|--fix:inplace -c|--config=read -f|--format= -o|--out=write --only= --except=", Operands: "read...", Traits: formatter | DefaultsToDot, Files: "*.rb"},
	{Names: "stylua", Options: "-c|--check:dryrun -f|--config-path=read", Operands: "edit...", Traits: formatter, Files: "*.lua"},
	{Names: "yamlfmt", Options: "-dry|-lint:dryrun -conf=read", Operands: "edit...", Traits: formatter | WordOptions, Files: "*.yaml *.yml"},
	{Names: "mdformat", Options: "--check:dryrun --wrap=", Operands: "edit...", Traits: formatter, Files: "*.md"},
	{Names: "taplo", Options: "-c|--config=read -o|--option=", Traits: Packaged},
	{Names: "taplo fmt|format", Options: "--check|--diff:dryrun", Operands: "edit...", Traits: formatter | DefaultsToDot, Files: "*.toml"},
	{Names: "sqlfluff|sqruff", Options: "-d|--dialect= -r|--rules= -e|--exclude-rules= --config=read -t|--templater= -p|--processes=", Traits: Packaged},
	{Names: "sqlfluff|sqruff fix|format", Operands: "edit...", Traits: formatter | DefaultsToDot, Files: "*.sql"},
	{Names: "sqlfmt", Options: "--check|--diff:dryrun -l|--line-length= -d|--dialect=", Operands: "edit...", Traits: formatter, Files: "*.sql"},
	{Names: "pg_format", Options: "-i|--inplace:inplace -o|--output=write -c|--config=read -s|--spaces=", Operands: "read..."},
	{Names: "sql-formatter", Options: "--fix:inplace -o|--output=write -c|--config=auto -l|--language=", Operands: "read...", Traits: Packaged},
	{Names: "codespell|typos", Options: "-w|--write-changes:inplace -L= -S|--skip= -I=read", Operands: "auto...", Traits: Packaged},
	{Names: "php-cs-fixer", Options: "--dry-run:dryrun --config=read --rules=", Operands: "text edit...", Traits: formatter, Files: "*.php"},
	{Names: "nixfmt|alejandra|swiftformat|scalafmt|buildifier", Options: "-c|--check|--lint:dryrun", Operands: "edit..."},
}

package program

const (
	npmOptions = "-w|--workspace= -C|--prefix=directory --registry= --tag= --access= --otp= --userconfig=read --cache= --loglevel= --omit= --include= --workspaces "
	uvOptions  = "--with|-w= --with-editable= --with-requirements=read --from= -p|--python= --package= --extra= --group= --only-group= --no-group= --env-file=read --index= --default-index= -i|--index-url= --extra-index-url= -f|--find-links= --project= --directory=directory --config-file=read --cache-dir= --color= -r|--requirement|--requirements=read -c|--constraint|--constraints=read "

	// yarnCommands and pnpmCommands are built in. Any other first operand names a script or an installed program.
	yarnCommands = "add|remove|install|i|up|upgrade|update|init|create|publish|pack|link|unlink|info|why|list|ls|outdated|audit|config|cache|version|login|logout|test|t|start|bin|set|npm|plugin|dedupe|patch|rebuild|global|import|help|env"
	pnpmCommands = yarnCommands + "|rm|un|uninstall|ln|prune|store|fetch|deploy|root|setup|unpublish|view"
)

// packagePrograms describes package managers, package runners and build tools.
var packagePrograms = [...]Program{
	{Names: "npm", Options: npmOptions, Operands: "text...", Traits: PartialOptions},
	{Names: "npm exec|x", Options: "-p|--package= -c|--call=script -y|--yes|--no", Operands: "package", Traits: Runner},
	{Names: "npx|pnpx|bunx|pnx", Options: npmOptions + "-p|--package= -c|--call=script", Operands: "package", Traits: Runner},
	{Names: "corepack", Operands: "package"},
	{Names: "pnpm", Options: "-F|--filter|--filter-prod= -C|--dir=directory --reporter= --loglevel= --registry= --tag= --access= --otp= --workspace-concurrency= --package= --resume-from= -r|--recursive|-w|--workspace-root|-s|--silent|--parallel|--stream", Operands: "command", Traits: Runner | PartialOptions},
	{Names: "pnpm exec|dlx", Options: "-c|--shell-mode:(joined)", Operands: "package", Traits: Runner},
	{Names: "pnpm run|run-script", Operands: "text auto..."},
	{Names: "pnpm " + pnpmCommands, Operands: "text..."},
	{Names: "yarn", Options: "--cwd=directory --registry= --tag= --access= --otp= -s|--silent", Operands: "command", Traits: Runner | PartialOptions},
	{Names: "yarn exec|dlx", Options: "-p|--package=", Operands: "package", Traits: Runner},
	{Names: "yarn run", Operands: "command", Traits: Runner},
	{Names: "yarn run " + yarnCommands, Operands: "text..."},
	{Names: "yarn workspace", Operands: "text subcommand"},
	{Names: "yarn workspaces", Operands: "text..."},
	{Names: "yarn workspaces foreach", Options: "--from= --include= --exclude= -j|--jobs= -A|--all|-R|--recursive|-p|--parallel|-t|--topological", Operands: "subcommand"},
	{Names: "yarn " + yarnCommands, Operands: "text..."},
	{Names: "bun", Options: "-e|--eval|-p|--print=code:(auto...) --cwd=directory -F|--filter= --env-file=read -c|--config=read --bun", Operands: "command", Traits: Runner | PartialOptions, Language: JavaScript},
	{Names: "bun x|run", Options: "-p|--package=", Operands: "package", Traits: Runner},
	{Names: "bun x|run test|start|install", Operands: "text..."},
	{Names: "bun exec", Operands: "script"},
	{Names: "bun " + pnpmCommands + "|pm|build|repl", Operands: "text..."},
	{Names: "lerna", Options: "--scope= --ignore= --concurrency=", Operands: "text...", Traits: Packaged | PartialOptions},
	{Names: "lerna exec", Operands: "joined", Traits: Runner},
	{Names: "turbo|nx", Options: "-F|--filter= --cwd=directory -t|--target= -p|--projects=", Operands: "text...", Traits: Packaged | PartialOptions},

	{Names: "uv", Options: uvOptions, Operands: "text..."},
	{Names: "uv run", Options: "-m|--module:(module)", Operands: "command", Traits: Runner},
	{Names: "uv tool", Operands: "text..."},
	{Names: "uv tool run", Operands: "package", Traits: Runner},
	{Names: "uv pip|export", Options: "-o|--output-file=write -e|--editable="},
	{Names: "uvx", Options: uvOptions, Operands: "package", Traits: Runner},
	{Names: "pip#", Options: "-r|--requirement=read -c|--constraint=read -e|--editable= -i|--index-url= --extra-index-url= -f|--find-links= -t|--target= --python= --log=write", Traits: Packaged | PartialOptions},
	{Names: "pipx", Options: "--spec= --python= --pip-args= --index-url=", Operands: "text..."},
	{Names: "pipx run", Operands: "package", Traits: Runner},
	{Names: "poetry|pdm|pipenv|hatch|rye|pixi", Options: "-C|--directory=directory -P|-p|--project= -e|--env|--environment= --manifest-path=", Operands: "text...", Traits: PartialOptions},
	{Names: "poetry|pdm|pipenv|hatch|rye|pixi run", Operands: "command", Traits: Runner},
	{Names: "poetry|pipenv|hatch|pixi shell", Operands: "text...", Traits: DefaultsToShell},
	{Names: "conda|mamba|micromamba", Options: "-n|--name= -p|--prefix= -c|--channel= -f|--file=read --cwd=directory", Operands: "text..."},
	{Names: "conda|mamba|micromamba run", Operands: "command", Traits: Runner},
	{Names: "pytest|py.test", Options: "-k= -m= -c=read -p= -o= -n= -W= -r= --maxfail= --tb= --rootdir= --ignore= --deselect= --junitxml|--junit-xml=write", Traits: Packaged | PartialOptions},
	{Names: "coverage", Traits: Packaged | PartialOptions},
	{Names: "coverage run", Options: "-m=module --source= --rcfile=read --data-file=write", Traits: OptionsFirst},
	{Names: "bundle|bundler", Options: "--gemfile=read", Operands: "text...", Traits: PartialOptions},
	{Names: "bundle|bundler exec|e", Operands: "command", Traits: Runner},
	{Names: "composer", Options: "-d|--working-dir=directory", Operands: "text...", Traits: PartialOptions},
	{Names: "composer exec", Operands: "command", Traits: Runner},
	{Names: "stack|cabal|opam", Operands: "text...", Traits: PartialOptions},
	{Names: "stack|cabal|opam exec", Operands: "command", Traits: Runner},

	{Names: "go", Options: "-C=directory -o=write -run= -bench= -skip= -count= -timeout= -tags= -ldflags= -gcflags= -mod= -p= -coverprofile|-cpuprofile|-memprofile=write", Traits: WordOptions | PartialOptions},
	{Names: "go fmt", Operands: "edit...", Traits: DefaultsToDot | Recursive, Files: "*.go"},
	{Names: "go tool", Operands: "command", Traits: Runner},
	{Names: "go version|doc|list", Operands: "text...", Traits: Pure},
	{Names: "cargo", Options: "-C=directory -p|--package= --manifest-path=read -F|--features= --target= --bin= --example= --test= --profile= --config= --color= -j|--jobs= -Z= --registry= --token=", Operands: "text...", Traits: PartialOptions},
	{Names: "make|gmake", Options: "-C|--directory=directory -f|--file|--makefile=read -I|--include-dir= -o|--old-file= -W|--what-if= -j|--jobs?= -l|--load-average?= -O|--output-sync?= -E|--eval=", Operands: "text...", Traits: PartialOptions},
	{Names: "just", Options: "-f|--justfile=read -d|--working-directory=directory --set== --dotenv-path=read --shell= -c|--command=command", Operands: "text..."},
	{Names: "task", Options: "-d|--dir=directory -t|--taskfile=read", Operands: "text..."},
	{Names: "ninja", Options: "-C=directory -f=read -j= -k= -l= -t=", Operands: "text..."},
	{Names: "mvn|mvnw", Options: "-f|--file=read -pl|--projects= -P= -s|--settings=read -T= -rf=", Operands: "text...", Traits: WordOptions},
	{Names: "gradle|gradlew", Options: "-p|--project-dir=directory -x|--exclude-task= --tests= -P= -D=", Operands: "text...", Traits: PartialOptions},
	{Names: "apt|apt-get|dnf|yum|apk|pacman|brew|gem", Operands: "text...", Traits: PartialOptions},
}

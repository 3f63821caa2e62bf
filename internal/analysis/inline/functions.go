package inline

import (
	"strings"

	"hookify/internal/analysis/program"
)

// A function describes library functions that have the same effect.
//
// names lists qualified names, separated by spaces. "os.remove" requires that module as the qualifier, "open" requires
// no qualifier, "*.rmtree" accepts any or none, and ".unlink" is a method of a path object, which is then the first argument.
//
// parameters lists the program.Role of each argument, of which the last may repeat ("delete..."), or is one of the
// special forms below.
type function struct {
	names      string
	parameters string
	recursive  bool
}

// The special forms of function.parameters.
const (
	opensFile     = "open" // a path and a mode such as "w"
	runsProcess   = "run"  // a command line, or a program and its arguments
	buildsPath    = "join" // returns its arguments joined with slashes
	buildsObject  = "path" // the same, as a path object
	returnsParent = "dirname"
	expandsGlob   = "glob"  // returns the files that match its joined arguments
	walksGlob     = "rglob" // the same, at any depth
	listsEntries  = "list"  // returns the entries of a directory
	splitsWords   = "split"
	loadsModule   = "require"
	returnsHome   = "home"
	returnsDot    = "cwd"
	readsVariable = "getenv" // returns the environment variable that its argument names
	runsArgv      = "execv"  // a program and the list of its arguments, whose first element is its name
	runsCode      = "eval"
)

var pythonFunctions = [...]function{
	{names: "open io.open codecs.open gzip.open os.open builtins.open tarfile.open .open fileinput.input fileinput.FileInput", parameters: opensFile},
	{names: ".read_text .read_bytes *.load_dotenv *.dotenv_values *.read_csv *.read_json *.read_parquet *.read_excel *.loadtxt *.getlines *.getline", parameters: "read"},
	{names: ".write_text .write_bytes .touch .mkdir .symlink_to os.mkdir os.makedirs makedirs os.truncate *.to_csv *.to_json *.to_parquet *.savetxt *.set_key *.unset_key", parameters: "write"},
	{names: "os.remove os.unlink os.rmdir os.removedirs remove unlink .unlink .rmdir", parameters: "delete"},
	{names: "*.rmtree", parameters: "delete", recursive: true},
	{names: "os.rename os.replace os.renames rename .rename .replace", parameters: "move write", recursive: true},
	{names: "shutil.move move .move", parameters: "move target", recursive: true},
	{names: "shutil.copy *.copy2 *.copyfile", parameters: "read target"},
	{names: "*.copytree", parameters: "read write", recursive: true},
	{names: "os.symlink os.link *.urlretrieve", parameters: "text write"},
	{names: "os.chmod os.chown shutil.chown .chmod", parameters: "mode"},
	{names: "os.chdir chdir", parameters: "directory"},
	{names: "os.system system os.popen subprocess.run subprocess.call run call *.check_call *.check_output *.Popen *.getoutput *.getstatusoutput *.create_subprocess_shell pty.spawn", parameters: runsProcess},
	{names: "*.execv *.execvp *.execve *.execvpe", parameters: runsArgv},
	{names: "exec eval", parameters: runsCode},
	{names: "*.execute *.executescript", parameters: "query"},
	{names: "*.dirname", parameters: returnsParent},
	{names: "*.getenv environ.get", parameters: readsVariable},
	{names: "path.join path.abspath path.realpath path.normpath *.expanduser os.fspath str", parameters: buildsPath},
	{names: "*.Path *.PurePath *.PosixPath .joinpath .resolve .absolute .expanduser", parameters: buildsObject},
	{names: "glob.glob glob.iglob glob .glob", parameters: expandsGlob},
	{names: ".rglob", parameters: walksGlob},
	{names: ".iterdir", parameters: listsEntries},
	{names: "shlex.split", parameters: splitsWords},
	{names: "__import__ *.import_module", parameters: loadsModule},
	{names: "Path.home", parameters: returnsHome},
	{names: "Path.cwd os.getcwd", parameters: returnsDot},
}

var javaScriptFunctions = [...]function{
	{names: "*.openSync fs.open promises.open", parameters: opensFile},
	{names: "*.readFileSync *.readFile *.createReadStream *.readJsonSync *.readJson *.readTextFile *.readTextFileSync *.loadEnvFile Bun.file", parameters: "read"},
	{names: "*.writeFileSync *.writeFile *.appendFileSync *.appendFile *.createWriteStream *.truncateSync fs.truncate *.mkdirSync *.mkdir *.outputFileSync *.writeJsonSync *.writeJson *.writeTextFile *.writeTextFileSync Bun.write", parameters: "write"},
	{names: "*.unlinkSync *.unlink *.rmSync *.rm *.rmdirSync *.rmdir Deno.remove Deno.removeSync", parameters: "delete"},
	{names: "*.rimraf *.rimrafSync rimraf.sync fs-extra.remove fs-extra.removeSync *.emptyDirSync", parameters: "delete", recursive: true},
	{names: "*.renameSync *.rename *.moveSync", parameters: "move write", recursive: true},
	{names: "*.copyFileSync *.copyFile *.cpSync *.cp *.copySync", parameters: "read write"},
	{names: "*.symlinkSync *.symlink *.linkSync", parameters: "text write"},
	{names: "*.chmodSync *.chmod *.chownSync *.chown", parameters: "mode"},
	{names: "process.chdir", parameters: "directory"},
	{names: "*.execSync exec child_process.exec *.execFileSync *.execFile *.spawnSync *.spawn *.execa *.execaSync", parameters: runsProcess},
	{names: "eval", parameters: runsCode},
	{names: "*.dirname", parameters: returnsParent},
	{names: "env.get", parameters: readsVariable},
	{names: "path.join path.resolve path.normalize join resolve", parameters: buildsPath},
	{names: "*.globSync glob.sync", parameters: expandsGlob},
	{names: "require import", parameters: loadsModule},
	{names: "*.homedir", parameters: returnsHome},
	{names: "process.cwd", parameters: returnsDot},
}

var rubyFunctions = [...]function{
	{names: "File.open File.new open CSV.open .open", parameters: opensFile},
	{names: "File.read File.binread File.readlines File.foreach IO.read IO.binread IO.readlines IO.foreach *.load_file *.safe_load_file CSV.read Dotenv.load Dotenv.parse .read .readlines", parameters: "read"},
	{names: "File.write File.binwrite File.truncate IO.write IO.binwrite Dir.mkdir *.mkdir_p FileUtils.mkdir FileUtils.touch .write", parameters: "write"},
	{names: "File.delete File.unlink", parameters: "delete..."},
	{names: "FileUtils.rm FileUtils.remove *.rm_f *.remove_file Dir.rmdir Dir.delete .delete .unlink", parameters: "delete"},
	{names: "*.rm_r *.rm_rf *.rmtree *.remove_dir *.remove_entry *.remove_entry_secure", parameters: "delete", recursive: true},
	{names: "File.rename FileUtils.mv FileUtils.move .rename", parameters: "move target", recursive: true},
	{names: "FileUtils.cp FileUtils.copy *.cp_r *.copy_file IO.copy_stream", parameters: "read target", recursive: true},
	{names: "File.symlink *.ln_s *.ln_sf", parameters: "text write"},
	{names: "File.chmod FileUtils.chmod", parameters: "text mode..."},
	{names: "*.chmod_R", parameters: "text mode", recursive: true},
	{names: "Dir.chdir FileUtils.cd", parameters: "directory"},
	{names: "system exec spawn Kernel.system Process.spawn IO.popen *.capture2 *.capture2e *.capture3 *.popen3", parameters: runsProcess},
	{names: "File.join File.expand_path", parameters: buildsPath},
	{names: "Pathname Pathname.new", parameters: buildsObject},
	{names: "Dir.glob", parameters: expandsGlob},
	{names: "ENV.fetch", parameters: readsVariable},
	{names: "Dir.home", parameters: returnsHome},
	{names: "Dir.pwd", parameters: returnsDot},
}

var perlFunctions = [...]function{
	{names: "open", parameters: opensFile},
	{names: "*.read_file *.read_text .slurp", parameters: "read"},
	{names: "*.write_file *.write_text *.append_file truncate mkdir .spew", parameters: "write"},
	{names: "unlink rmdir", parameters: "delete..."},
	{names: "*.rmtree *.remove_tree", parameters: "delete...", recursive: true},
	{names: "rename *.move", parameters: "move target", recursive: true},
	{names: "*.copy", parameters: "read target"},
	{names: "symlink link", parameters: "text write"},
	{names: "chmod", parameters: "text mode..."},
	{names: "chdir", parameters: "directory"},
	{names: "system exec", parameters: runsProcess},
	{names: "path", parameters: buildsObject},
	{names: "glob", parameters: expandsGlob},
}

var phpFunctions = [...]function{
	{names: "fopen", parameters: opensFile},
	{names: "file_get_contents file readfile parse_ini_file highlight_file", parameters: "read"},
	{names: "file_put_contents touch mkdir", parameters: "write"},
	{names: "unlink rmdir", parameters: "delete"},
	{names: "rename", parameters: "move write", recursive: true},
	{names: "copy", parameters: "read write"},
	{names: "chmod chown", parameters: "mode"},
	{names: "chdir", parameters: "directory"},
	{names: "system exec shell_exec passthru popen proc_open", parameters: runsProcess},
	{names: "getenv", parameters: readsVariable},
	{names: "glob", parameters: expandsGlob},
}

var luaFunctions = [...]function{
	{names: "io.open", parameters: opensFile},
	{names: "io.lines io.input dofile", parameters: "read"},
	{names: "io.output", parameters: "write"},
	{names: "os.remove", parameters: "delete"},
	{names: "os.rename", parameters: "move write", recursive: true},
	{names: "os.execute io.popen", parameters: runsProcess},
}

// A dialect has the library functions and the string operators of one language.
type dialect struct {
	functions     []function
	concatenation string // the operator that joins strings
	interpolation string // the text before the name of a variable in a string
}

func getDialect(language program.Language) dialect {
	switch language {
	case program.Python:
		return dialect{pythonFunctions[:], "+", "{"}
	case program.JavaScript:
		return dialect{javaScriptFunctions[:], "+", "${"}
	case program.Ruby:
		return dialect{rubyFunctions[:], "+", "#{"}
	case program.Perl:
		return dialect{perlFunctions[:], ".", "$"}
	case program.PHP:
		return dialect{phpFunctions[:], ".", "$"}
	}
	return dialect{luaFunctions[:], "..", "$"}
}

// findFunction returns the entry for the function name with qualifier, or nil. If isMethod is set, it considers only
// methods of path objects.
func findFunction(functions []function, qualifier, name string, isMethod bool) *function {
	for i := range functions {
		if !strings.Contains(functions[i].names, name) {
			continue
		}
		for candidate := range strings.SplitSeq(functions[i].names, " ") {
			prefix, hasName := strings.CutSuffix(candidate, name)
			switch {
			case !hasName:
			case isMethod && prefix == ".",
				!isMethod && (prefix == "*." || prefix == "" && qualifier == "" || qualifier != "" && prefix == qualifier+"."):
				return &functions[i]
			}
		}
	}
	return nil
}

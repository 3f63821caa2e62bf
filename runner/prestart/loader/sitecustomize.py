# Blocks a prestarted Python until its event arrives. The site module imports this file before the script is opened.
# It must also parse as Python 2, which would otherwise report the syntax error and run the script early.
import os
import sys

# Standard modules whose import has no effect outside the process and does not depend on the event.
PRELOADABLE = """__future__ abc argparse ast base64 collections configparser contextlib copy csv dataclasses datetime
difflib enum fnmatch functools glob hashlib io itertools json logging math operator pathlib platform random re shlex
shutil signal socket string struct subprocess tempfile textwrap threading time tomllib traceback typing unicodedata
urllib uuid warnings""".split()
MAX_INSPECTED_OBJECTS = 5000  # at exit; inspecting more takes as long as collecting all


def list_imports(path):
    """Returns the top-level package of each unindented import statement in the file at path."""
    names = []
    with open(path, encoding="utf-8", errors="replace") as source:
        for line in source:
            keyword, _, operands = line.partition(" ")
            if keyword in ("import", "from"):
                for operand in operands.split(",")[: None if keyword == "import" else 1]:
                    names += operand.replace(".", " . ").replace(";", " ").split()[:1]
    return names


class PreloadedModules:
    """An import hook that installs preloaded modules when the script imports them.

    The modules are not in sys.modules before that. If the script imports them in another order, or sys.path has a file
    that shadows one, the remaining ones are discarded and imported normally.
    """

    def __init__(self, names):
        self.stdlib_dir = os.path.dirname(os.__file__)
        self.imports = []  # (name, the modules that importing it added)
        search_path = sys.path
        sys.path = search_path[search_path.index(self.stdlib_dir) :]
        for name in names:
            if name in PRELOADABLE and name not in sys.modules:
                loaded = set(sys.modules)
                try:
                    __import__(name)
                except ImportError:
                    pass
                self.imports.append((name, {key: sys.modules[key] for key in sys.modules if key not in loaded}))
        sys.path = search_path
        for _, modules in self.imports:
            for key in modules:
                del sys.modules[key]
        if self.imports:
            sys.meta_path.insert(0, self)

    def find_spec(self, name, path=None, target=None):
        if not any(name in modules for _, modules in self.imports):
            return None
        expected_name, modules = self.imports[0]
        if name != expected_name or name not in modules or self.is_shadowed(modules):
            self.remove_hook()
            return None
        original = modules[name].__spec__
        spec = type(original)(name, self, origin=original.origin)
        spec.submodule_search_locations = original.submodule_search_locations
        return spec

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        sys.modules.update(self.imports.pop(0)[1])  # the import statement returns the entry in sys.modules
        if not self.imports:
            self.remove_hook()

    def remove_hook(self):
        self.imports = []
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]  # the old list is being iterated

    def is_shadowed(self, modules):
        if self.stdlib_dir not in sys.path or any(key in sys.modules for key in modules):
            return True
        for directory in sys.path[: sys.path.index(self.stdlib_dir)]:
            try:
                if any(name.partition(".")[0] in modules for name in os.listdir(directory or ".")):
                    return True
            except FileNotFoundError:
                pass
            except Exception:  # a zip file, or an entry that is not a path
                return True
        return False


def create_stamp_reader():
    """Returns a function whose result changes when a package or a .pth file is installed."""
    paths = [sys.modules["site"].getusersitepackages()] + [path for path in sys.path if path.endswith("-packages")]
    paths += [os.path.join(path, name) for path in paths if os.path.isdir(path) for name in os.listdir(path) if name.endswith(".pth")]
    return lambda: [os.access(path, os.F_OK) and os.stat(path).st_mtime_ns for path in paths]


def freeze_loaded_objects(preloaded_names):
    """Exempts the existing objects from the garbage collections at exit, which take longer than a typical script.

    An object of the script that a frozen one refers to would never be finalized. Therefore the objects are unfrozen at
    exit unless no finalizer can have an effect.
    """
    if sys.version_info < (3, 10):  # atexit keeps its callbacks in the module object
        return
    loaded = set(sys.modules)
    import atexit
    import gc
    from _io import BufferedReader, BufferedWriter, FileIO, TextIOWrapper
    from _weakref import CallableProxyType, ProxyType, ReferenceType

    for name in {"atexit", "gc"} - loaded:
        del sys.modules[name]
    known_modules = loaded | preloaded_names
    streams = sys.stdout, sys.stderr

    def has_finalizer(cls, objects):
        instances = (instance for instance in objects if type(instance) is cls)
        if cls in (BufferedReader, BufferedWriter, FileIO, TextIOWrapper):
            return not all(instance.closed for instance in instances)
        if issubclass(cls, ReferenceType):
            return any(type(instance.__callback__) not in (type(None), type(len)) for instance in instances)
        return cls in (CallableProxyType, ProxyType) or any("__del__" in vars(base) for base in cls.__mro__)

    def unfreeze_if_observable():
        try:
            # A module that was not preloaded may release resources without __del__.
            if known_modules.issuperset(sys.modules) and streams == (sys.stdout, sys.stderr):
                created = gc.get_objects()  # since freeze
                if len(created) < MAX_INSPECTED_OBJECTS and not any(has_finalizer(cls, created) for cls in set(map(type, created))):
                    return
        except Exception:
            pass
        gc.unfreeze()

    atexit.register(unfreeze_if_observable)  # the first registered runs last
    gc.freeze()


def wait_for_event():
    """Returns whether the event has arrived and the script may run."""
    if sys.version_info < (3, 8):
        return False
    loader_dir = os.path.dirname(__file__)
    sys.path.remove(loader_dir)
    sys.path_importer_cache.pop(loader_dir, None)
    get_stamp = create_stamp_reader()
    stamp = get_stamp()
    preloaded = PreloadedModules(list_imports(sys.argv[0]))
    freeze_loaded_objects({key for _, modules in preloaded.imports for key in modules})
    os.write(4, b"r")
    with open(3, "rb") as control:
        entries = control.read().split(b"\0")
    if entries.pop() != b"=end" or get_stamp() != stamp:
        return False
    for entry in entries:
        name, separator, value = entry.partition(b"=")
        if separator:
            os.environb[name] = value
        else:
            del os.environb[name]
    os.write(4, b"a")
    os.close(4)
    return True


try:
    if not wait_for_event():
        os._exit(0)
except BaseException:
    os._exit(0)

# Import the installation's own sitecustomize. If it has none, site ignores the ImportError.
del sys.modules["sitecustomize"]
import sitecustomize

"""Print a pytest --ignore option for each test file below the working directory that no changed file affects.

The arguments are the changed files. A file depends on the modules that it imports, on those that it names in a string
literal, and on the conftest.py and __init__.py files above it. Nothing is printed, so that all tests run, if a changed
file is not Python or no test depends on it.
"""

import ast
import os
import sys
from collections import defaultdict
from pathlib import Path


def list_python_files():
    for directory, subdirectories, names in os.walk("."):
        subdirectories[:] = [
            name
            for name in subdirectories
            if name[0] != "." and name != "node_modules" and not Path(directory, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(directory, name) for name in names if name.endswith(".py"))


def get_module_parts(path):
    return path.parent.parts if path.name == "__init__.py" else path.with_suffix("").parts


def list_referenced_names(path):
    """Yield, as tuples, the dotted names that the file at path imports or contains as a string literal."""
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        yield ()  # matches every module
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.parts[: -node.level] if node.level else ()
            package += tuple(node.module.split(".")) if node.module else ()
            yield from (package + (alias.name,) for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 200:
            yield tuple(node.value.replace("/", ".").replace(":", ".").lstrip(".").split("."))


def index_dependents(files):
    """Return the files that refer to each dotted name, or to a name inside it."""
    dependents = defaultdict(set)
    for path in files:
        for name in list_referenced_names(path):
            for length in range(min(1, len(name)), len(name) + 1):
                dependents[name[:length]].add(path)
    return dependents


def find_affected_files(changed_file, files, dependents):
    affected, queue = {changed_file}, [changed_file]
    while queue:
        path = queue.pop()
        parts = get_module_parts(path)
        # The directories on sys.path are unknown, so any suffix of the path may be the module's name.
        found = set().union(*(dependents.get(parts[start:], ()) for start in range(len(parts) + 1)))
        if path.name in ("conftest.py", "__init__.py"):
            found.update(other for other in files if path.parent in other.parents)
        queue.extend(found - affected)
        affected |= found
    return affected


def main():
    files = list(list_python_files())
    tests = {path for path in files if path.name.startswith("test_") or path.name.endswith("_test.py")}
    dependents = index_dependents(files)
    unaffected = set(tests)
    for argument in sys.argv[1:]:
        changed_file = Path(os.path.relpath(argument))
        affected_tests = tests & find_affected_files(changed_file, files, dependents)
        if changed_file.suffix != ".py" or not affected_tests:
            return
        unaffected -= affected_tests
    for path in sorted(unaffected):
        print(f"--ignore={path}")


main()

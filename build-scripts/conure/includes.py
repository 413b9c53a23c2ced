"""Which files include which, for C++ and TableGen alike.

The scan reads the text and ignores conditions, and a name stands for every
file that some include folder resolves it to. So it may find a dependency that
a compiler would skip, but misses none. Unlike a compiler's scan, it works
before the generated files exist, most of which are never needed.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

INCLUDE = re.compile(rb'include[ \t]*["<]([^">\n]+)')


def included_names(text: bytes) -> list[str]:
    names = []
    for match in INCLUDE.finditer(text):
        line_start = text.rfind(b"\n", 0, match.start()) + 1
        if text[line_start : match.start()].strip() in (b"#", b""):
            names.append(os.fsdecode(match[1]))
    return names


def build_folder_twin(path: str) -> str:
    """Return where CMake would generate this path, which it searches next."""
    inside_llvm = path.startswith("src/llvm/")
    return (
        path.replace("src/llvm/", "gen/", 1) if inside_llvm else f"gen/tools/{path[4:]}"
    )


def reachable(
    starts: Iterable[str], follow: Callable[[str], Iterable[str]]
) -> set[str]:
    seen = set(starts)
    pending = list(seen)
    while pending:
        fresh = set(follow(pending.pop())) - seen
        seen |= fresh
        pending += fresh
    return seen


class IncludeGraph:
    def __init__(
        self, files: set[str], folders: set[str], read: Callable[[str], bytes]
    ) -> None:
        self.files = files
        self.folders = folders
        self.read = read
        self.edges: dict[str, list[str]] = {}
        self.by_name: dict[str, list[str]] = defaultdict(list)
        for file in files:
            folder = file
            while folder := folder.rpartition("/")[0]:
                if folder in folders:
                    self.by_name[file[len(folder) + 1 :]].append(file)

    def resolve(self, name: str, includer: str) -> list[str]:
        beside = os.path.normpath(f"{includer}/../{name}")
        for path in (beside, build_folder_twin(beside)):
            if path in self.files:
                return [path]
        if not name.startswith(".."):
            return self.by_name.get(os.path.normpath(name), [])
        paths = {os.path.normpath(f"{folder}/{name}") for folder in self.folders}
        return list(paths & self.files)

    def includes(self, file: str) -> list[str]:
        if file not in self.edges:
            names = included_names(self.read(file))
            self.edges[file] = [x for name in names for x in self.resolve(name, file)]
        return self.edges[file]

    def closure(self, roots: Iterable[str]) -> set[str]:
        """Return the roots and all that they include, directly or not."""
        return reachable(roots, self.includes)

    def dependents(self, roots: Iterable[str], changed: set[str]) -> set[str]:
        """Return those roots whose closure holds a changed file."""
        wanted = set(roots)
        users = defaultdict(list)
        for file in self.closure(wanted):
            for included in self.includes(file):
                users[included].append(file)
        return wanted & reachable(changed, users.__getitem__)

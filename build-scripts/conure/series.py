"""The fork as the repository holds it: new files, and a series of patches."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .support import BuildError, files_under, run, write_if_changed

PROJECTS = ["llvm", "clang", "clang-tools-extra", "polly", "mlir", "openmp", "sycl"]
SCRATCH_FILE = re.compile(r"(~|\.(pyc|swp|orig|rej))$")
DIFF_HEADER = re.compile(rb"^diff --git a/(.+) b/.+$", re.MULTILINE)

# The user's settings must not change the bytes of files or of patches.
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_SYSTEM": os.devnull,
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "Conure"), ("EMAIL", ""), ("DATE", "@1 +0000"))
    },
}


def git(folder: Path, *arguments: str | Path, stdin: bytes = b"") -> str:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment = inherited | GIT_ENVIRONMENT
    return run("git", *arguments, cwd=folder, env=environment, input=stdin)


def content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def set_content(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink(missing_ok=True)
    else:
        write_if_changed(path, data)


def repo_path(path: str) -> str:
    """Return where the repository keeps a path of upstream's tree."""
    return f"openmp/{path}" if path.startswith("offload/") else path


def project_of(path: str) -> str:
    project = repo_path(path).partition("/")[0]
    return project if project in PROJECTS else "llvm"


def own_files(repo: Path) -> dict[str, Path]:
    """Map each new file's path in upstream's tree to the file itself."""
    found = {}
    for project in PROJECTS:
        for name in files_under(repo / project):
            if not name.startswith("patches/") and not SCRATCH_FILE.search(name):
                in_offload = project == "openmp" and name.startswith("offload/")
                path = name if in_offload else f"{project}/{name}"
                found[path] = repo / project / name
    return found


@dataclass
class Patch:
    file: Path
    header: bytes
    diff: bytes

    @staticmethod
    def read(file: Path) -> "Patch":
        text = file.read_bytes()
        if not (start := DIFF_HEADER.search(text)):
            raise BuildError(f"{file} holds no diff in git's format")
        return Patch(file, text[: start.start()], text[start.start() :])

    @property
    def paths(self) -> list[str]:
        return [os.fsdecode(path) for path in DIFF_HEADER.findall(self.diff)]

    def save(self) -> None:
        """Write the patch, or delete it if it no longer changes anything."""
        set_content(self.file, self.header + self.diff if self.diff else None)


def read_series(repo: Path) -> list[Patch]:
    folders = (repo / project / "patches" for project in PROJECTS)
    return [Patch.read(file) for f in folders for file in sorted(f.glob("*.patch"))]


def patched_paths(patches: Iterable[Patch]) -> set[str]:
    return {path for patch in patches for path in patch.paths}


class Stack:
    """A small git repository of the patched files, with a commit for each patch."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def commit(self, files: dict[str, bytes | None]) -> str:
        for path, data in files.items():
            set_content(self.root / path, data)
        git(self.root, "add", "--all", "--force")
        git(self.root, "commit", "--allow-empty", "--message=step")
        return self.head()

    def head(self) -> str:
        return git(self.root, "rev-parse", "HEAD").strip()

    def apply(self, patch: Patch) -> None:
        try:
            if patch.diff:
                git(self.root, "apply", "--whitespace=nowarn", stdin=patch.diff)
        except BuildError as error:
            raise BuildError(f"{patch.file} does not apply: {error}") from None

    def push(self, patch: Patch) -> str:
        self.apply(patch)
        return self.commit({})

    def checkout(self, commit: str) -> None:
        git(self.root, "reset", "--hard", commit)

    def pick(self, commit: str) -> list[str]:
        """Repeat a commit here, or return the files that conflict."""
        try:
            git(self.root, "cherry-pick", "--no-commit", commit)
        except BuildError:
            conflicts = git(self.root, "diff", "--name-only", "--diff-filter=U")
            if not conflicts:
                raise
            self.checkout("HEAD")
            return conflicts.splitlines()
        self.commit({})
        return []

    def diff_since(self, commit: str) -> bytes:
        diff = git(self.root, "diff", "--no-renames", commit, "HEAD")
        # Object names would change with every edit to an earlier patch.
        return re.sub(rb"(?m)^index [0-9a-f]+\.\..*\n", b"", os.fsencode(diff))


@contextlib.contextmanager
def stack_on(source: Path, paths: Iterable[str]) -> Iterator[Stack]:
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        git(stack.root, "init")
        stack.commit({path: content(source / path) for path in paths})
        yield stack


def patched_files(source: Path, patches: list[Patch]) -> dict[str, bytes | None]:
    """Return what the series makes of each file that it touches."""
    paths = patched_paths(patches)
    with stack_on(source, paths) as stack:
        for patch in patches:
            stack.apply(patch)
        return {path: content(stack.root / path) for path in paths}


def amend(
    source: Path, patches: list[Patch], target: Patch, files: dict[str, bytes | None]
) -> list[Patch]:
    """Change one patch so that the whole series ends in these files.

    Returns the patches whose diff changed; the caller saves them.
    """
    with stack_on(source, patched_paths(patches) | set(files)) as stack:
        commits = [stack.head(), *map(stack.push, patches)]
        edit = stack.commit(files)
        position = patches.index(target)
        stack.checkout(commits[position + 1])
        changed = []
        for index, patch in enumerate(patches[position:], position):
            before = commits[index] if patch is target else stack.head()
            if conflicts := stack.pick(edit if patch is target else commits[index + 1]):
                raise BuildError(
                    f"the edit to {', '.join(conflicts)} overlaps a patch that "
                    f"follows {target.file.name}; export it to that one or a new one"
                )
            if patch is target or set(patch.paths) & set(files):
                changed.append((patch, stack.diff_since(before)))
    for patch, diff in changed:
        patch.diff = diff
    return [patch for patch, _ in changed]


def rebase(old: Path, new: Path, patches: list[Patch]) -> dict[Path, list[str]]:
    """Move the diffs to another upstream, and return each patch's conflicts."""
    paths = patched_paths(patches)
    conflicts = {}
    with stack_on(old, paths) as stack:
        base = stack.head()
        commits = list(map(stack.push, patches))
        stack.checkout(base)
        stack.commit({path: content(new / path) for path in paths})
        for patch, commit in zip(patches, commits, strict=True):
            before = stack.head()
            if files := stack.pick(commit):
                conflicts[patch.file] = files
            else:
                patch.diff = stack.diff_since(before)
    return conflicts

"""The git work tree that holds upstream with the fork laid over it.

Patched files are real files, and our own files are links into the repository.
The reference APPLIED names what was last laid down, so whatever differs from
it is an edit that was not exported. Upstream's tests are most of its bulk and
are left out, but for those that a patch touches or the user copies in.
"""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import series
from .series import content, git, set_content
from .support import BuildError, cached, digest, step

APPLIED = "refs/conure/applied"
LEFT_OUT = [
    f":(exclude){project}/{folder}"
    for project in (
        "llvm",
        "clang",
        "clang-tools-extra",
        "compiler-rt",
        "lld",
        "mlir",
        "libc",
    )
    for folder in ("test", "unittests")
]
VERBATIM = "* -text -filter -ident -working-tree-encoding\n"


def start_repository(git_dir: Path) -> None:
    (git_dir / "info").mkdir(exist_ok=True)
    (git_dir / "info/attributes").write_text(VERBATIM)


def base_repository(source: Path) -> Path:
    """Return a bare repository of upstream that all work trees borrow from."""

    def fill(folder: Path) -> None:
        with step("Importing upstream into git"):
            git(folder, "init", "--bare")
            start_repository(folder)
            where = [f"--git-dir={folder}", "--work-tree=.", "-c", "core.compression=0"]
            git(source, *where, "add", "--force", ".", *LEFT_OUT)
            git(source, *where, "-c", "gc.auto=0", "commit", "-qm", "Upstream")

    return cached(f"git/{digest(str(source), LEFT_OUT)}", fill)


def merge(edited: bytes, old: bytes, new: bytes) -> tuple[bytes, bool]:
    """Merge as git does. Returns the text, and whether it has conflict markers."""
    with tempfile.TemporaryDirectory() as folder:
        versions = {"your edit": edited, "before": old, "patches": new}
        for name, data in versions.items():
            Path(folder, name).write_bytes(data)
        command = ["git", "merge-file", *versions]
        conflicts = subprocess.call(command, cwd=folder)
        return Path(folder, "your edit").read_bytes(), conflicts != 0


@dataclass
class WorkTree:
    repo: Path
    source: Path

    @property
    def root(self) -> Path:
        return self.repo / "build/src"

    def git(self, *arguments: str) -> list[str]:
        return git(self.root, *arguments).split("\0")[:-1]

    def create(self, base: Path) -> None:
        partial = self.root.with_name("src.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        git(partial, "init", "--initial-branch=work")
        start_repository(partial / ".git")
        (partial / ".git/objects/info/alternates").write_text(f"{base}/objects\n")
        commit = git(base, "rev-parse", "HEAD").strip()
        git(partial, "reset", "--hard", commit)
        git(partial, "update-ref", APPLIED, commit)
        partial.rename(self.root)

    def differences(self, commit: str) -> set[str]:
        paths = self.git("diff", "-z", "--name-only", "--no-renames", commit, "--")
        paths += self.git("ls-files", "-z", "--others")
        return {path for path in paths if not series.SCRATCH_FILE.search(path)}

    def edits(self) -> list[str]:
        """Return the paths whose edits were not exported."""
        tracked = set(self.git("ls-tree", "-rz", "--name-only", APPLIED))
        return sorted(
            path
            for path in self.differences(APPLIED)
            if path in tracked
            or content(self.root / path) != content(self.source / path)
        )

    def changes(self) -> list[str]:
        """Return every path that differs from upstream, exported or not."""
        return sorted(
            path
            for path in self.differences("refs/tags/upstream")
            if content(self.root / path) != content(self.source / path)
        )

    def record(self, base: str, files: dict[str, bytes | Path | None]) -> str:
        """Commit upstream with these files and links, and touch no file."""
        stream = [b"commit refs/conure/next\ncommitter Conure <> 1 +0000\n"]
        stream += [b"data 6\nConure\n", f"from {base}\n".encode()]
        for path, value in sorted(files.items()):
            if value is None:
                stream.append(os.fsencode(f"D {path}\n"))
                continue
            if isinstance(value, Path):
                link = os.path.relpath(value, (self.root / path).parent)
                mode, data = "120000", os.fsencode(link)
            else:
                runs = os.access(self.source / path, os.X_OK)
                mode, data = "100755" if runs else "100644", value
            stream += [os.fsencode(f"M {mode} inline {path}\ndata {len(data)}\n"), data]
        git(self.root, "fast-import", "--quiet", "--force", stdin=b"".join(stream))
        return git(self.root, "rev-parse", "refs/conure/next").strip()

    def committed(self, commit: str, path: str) -> bytes | None:
        if not self.git("ls-tree", "-z", commit, "--", path):
            return None
        return os.fsencode(git(self.root, "cat-file", "blob", f"{commit}:{path}"))

    def move_to(self, commit: str) -> None:
        """Check out a commit, and carry over the edits that were not exported."""
        edits = set(self.edits())
        diff = ["diff", "-z", "--name-only", "--no-renames", APPLIED, commit, "--"]
        moving = set(self.git(*diff))
        present = set(self.git("ls-tree", "-rz", "--name-only", commit))
        conflicts = []
        for path in sorted(moving & edits):
            file = self.root / path
            edited, new = content(file), self.committed(commit, path)
            if file.is_symlink() or edited == new:
                continue
            if edited is None or (self.repo / series.repo_path(path)).exists():
                continue
            old = self.committed(APPLIED, path) or content(self.source / path)
            new = new or content(self.source / path)
            merged, conflicted = merge(edited, old or b"", new or b"")
            set_content(file, merged)
            conflicts += [str(file)] if conflicted else []
        git(self.root, "reset", "--quiet", commit, "--")
        for path in moving - edits - present:
            (self.root / path).unlink(missing_ok=True)
        paths = os.fsencode("\0".join(moving & present - edits))
        git(self.root, "checkout-index", "-fuz", "--stdin", stdin=paths)
        git(self.root, "update-ref", APPLIED, commit)
        if conflicts:
            raise BuildError(
                "the patches changed under edits that were not exported; "
                f"resolve the conflict markers in {', '.join(conflicts)}"
            )

    def update(self) -> None:
        """Bring the tree in line with the repository."""
        base = base_repository(self.source)
        if not self.root.exists():
            with step("Creating the work tree"):
                self.create(base)
        patches = series.read_series(self.repo)
        own = series.own_files(self.repo)
        state = digest(str(base), [patch.diff for patch in patches], sorted(own))
        stamp = self.root / ".git/conure-state"
        if content(stamp) == state.encode():
            return
        for path, file in own.items():
            if (self.source / path).exists():
                raise BuildError(f"{file} is a file of upstream's: use a patch")
        alternates = self.root / ".git/objects/info/alternates"
        if f"{base}/objects" not in (known := alternates.read_text().splitlines()):
            stores = [*filter(os.path.isdir, known), f"{base}/objects"]
            alternates.write_text("\n".join(stores) + "\n")
        upstream = git(base, "rev-parse", "HEAD").strip()
        git(self.root, "update-ref", "refs/tags/upstream", upstream)
        files = {**series.patched_files(self.source, patches), **own}
        self.move_to(self.record(upstream, files))
        stamp.write_text(state)

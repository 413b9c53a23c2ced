"""The toolchain as users get it: with its documents, and installed in a prefix."""

import os
import re
import shutil
from pathlib import Path

from . import series, upstream
from .series import content
from .support import (
    BUILD,
    REPO,
    TOOLCHAIN,
    BuildError,
    files_under,
    run,
    write_if_changed,
)
from .toolchain import DOCUMENTS, same

VERSION = f"{upstream.VERSION}.1"
"""Upstream's version, then the number of our release on it."""
MANIFEST = f"{DOCUMENTS}/MANIFEST.txt"
INSTALLED = f"{DOCUMENTS}/installed-files.txt"


def manifest() -> str:
    lines = [f"Conure {VERSION}\n", (upstream.source() / upstream.ORIGIN).read_text()]
    lines.append("Conure's patches, in the order in which they apply:")
    for patch in series.read_series(REPO):
        subject = re.sub(r"^Subject: |\n.*", "", patch.header.decode(), flags=re.S)
        lines += [str(patch.file.relative_to(REPO)), f"  {subject}"]
        lines.append(f"  SHA-256 {upstream.sha256(patch.file)}")
    return "\n".join(lines) + "\n"


def assemble(root: Path) -> None:
    """Make root the toolchain with its documents.

    Its files are hard links, so a later step must replace them, not edit them.
    """
    shutil.rmtree(root, ignore_errors=True)
    root.parent.mkdir(parents=True, exist_ok=True)
    run("cp", "--archive", "--link", TOOLCHAIN, root)
    built = shutil.ignore_patterns("build", "target", "a.out", "Cargo.lock")
    for folder in ("docs", "examples"):
        shutil.copytree(REPO / folder, root / DOCUMENTS / folder, ignore=built)
    for name in ("README.md", "CHANGELOG.md", "LICENSE.TXT"):
        shutil.copy(REPO / name, root / DOCUMENTS)
    write_if_changed(root / MANIFEST, manifest().encode())


def copy_tree(root: Path, prefix: Path) -> None:
    """Replace the last installation in prefix, once every new file is there."""
    names = set(files_under(root))
    before = os.fsdecode(content(prefix / INSTALLED) or b"").splitlines()
    write_if_changed(root / INSTALLED, os.fsencode("\n".join(sorted(names)) + "\n"))
    waiting: dict[Path, Path] = {}
    try:
        for name in [*sorted(names), INSTALLED]:
            source, place = root / name, prefix / name
            if place.is_dir() and not place.is_symlink():
                raise BuildError(f"{place} is a folder, and the toolchain has a file")
            if source.is_symlink() or not (place.exists() and same(source, place)):
                place.parent.mkdir(parents=True, exist_ok=True)
                waiting[place] = place.with_name(f".{place.name}.conure-new")
                waiting[place].unlink(missing_ok=True)
                shutil.copy2(source, waiting[place], follow_symlinks=False)
        for name in set(before) - names:
            (prefix / name).unlink(missing_ok=True)
        for place, copy in waiting.items():
            copy.replace(place)
    finally:
        for copy in waiting.values():
            copy.unlink(missing_ok=True)


def install(prefix: Path) -> None:
    root = BUILD / "distribution"
    assemble(root)
    copy_tree(root, prefix)
    shutil.rmtree(root)

"""Export edits from the work tree in build/src, and rebase the patch series."""

import argparse
import os
import re
import shutil
import tarfile
import tempfile
import textwrap
from pathlib import Path

from . import series, upstream
from .series import Patch, content
from .support import BUILD, REPO, BuildError, locked
from .worktree import WorkTree


def tree_path(tree: WorkTree, argument: str) -> str:
    """Accept a path from the current folder, or from the top of the work tree."""
    path = Path(os.path.abspath(argument))
    inside = path.is_relative_to(tree.root)
    return str(path.relative_to(tree.root)) if inside else os.path.normpath(argument)


def new_patch(repo: Path, path: str, subject: str, why: str, until: str) -> Patch:
    folder = repo / series.project_of(path) / "patches"
    last = max((int(file.name[:4]) for file in folder.glob("*.patch")), default=0)
    slug = "-".join(re.findall(r"[a-z0-9]+", subject.lower())[:8])
    paragraphs = [f"Subject: {subject}", f"Why: {why}", f"Drop when: {until}"]
    header = "".join(textwrap.fill(text, 79) + "\n\n" for text in paragraphs)
    return Patch(folder / f"{last + 1:04}-{slug}.patch", header.encode(), b"")


def export_to(tree: WorkTree, target: Patch, paths: list[str]) -> None:
    patches = [p for p in series.read_series(tree.repo) if p.file != target.file]
    patches.append(target)
    patches.sort(key=lambda p: (series.PROJECTS.index(p.file.parts[-3]), p.file.name))
    files = {path: content(tree.root / path) for path in paths}
    for patch in series.amend(tree.source, patches, target, files):
        patch.save()
        print(f"{'wrote' if patch.diff else 'removed'} {patch.file}")


def export_own_file(tree: WorkTree, path: str) -> None:
    """Move a file into the repository, and leave a link in its place."""
    edited, kept = tree.root / path, tree.repo / series.repo_path(path)
    if series.repo_path(path).partition("/")[0] not in series.PROJECTS:
        raise BuildError(f"{edited} is in none of {', '.join(series.PROJECTS)}")
    if not edited.exists():
        raise BuildError(f"{edited} is gone: delete {kept} too, or restore the link")
    newer = kept.exists() and kept.stat().st_mtime > edited.stat().st_mtime
    if newer and content(kept) != content(edited):
        raise BuildError(f"both {edited} and {kept} were edited: merge them by hand")
    if not edited.is_symlink():
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(edited, kept)
        edited.symlink_to(os.path.relpath(kept, edited.parent))
        print(f"wrote {kept}")


def export(tree: WorkTree, paths: list[str], target: Patch | None = None) -> None:
    """Export edits to target, or else to wherever each file already belongs."""
    patches = series.read_series(tree.repo)
    groups: dict[Path, list[str]] = {}
    homeless = []
    for path in paths:
        owners = [patch.file for patch in patches if path in patch.paths]
        if not owners and not (tree.source / path).exists():
            export_own_file(tree, path)
        elif target or len(owners) == 1:
            groups.setdefault(target.file if target else owners[0], []).append(path)
        else:
            homeless.append(path)
    for file, group in groups.items():
        export_to(tree, target or Patch.read(file), group)
    tree.update()
    if homeless:
        raise BuildError(f"name a patch with --new or --into for {', '.join(homeless)}")


def run_export(tree: WorkTree, options: argparse.Namespace) -> None:
    edits = tree.edits()
    named = [tree_path(tree, file) for file in options.files]
    if unedited := set(named) - set(edits):
        raise BuildError(f"no edits to export in {', '.join(sorted(unedited))}")
    if not edits:
        print("Nothing to export.")
        return
    target = None
    if options.new:
        if not (options.why and options.until):
            raise BuildError("--new needs --why and --until")
        first = (named or edits)[0]
        target = new_patch(tree.repo, first, options.new, options.why, options.until)
    elif options.into:
        found = [p for p in series.read_series(REPO) if options.into in str(p.file)]
        if len(found) != 1:
            raise BuildError(f"{options.into} matches {len(found)} patches, not one")
        (target,) = found
    if target and named:
        export_to(tree, target, named)
        tree.update()
    else:
        export(tree, named or edits, target)


def run_status(tree: WorkTree, _: argparse.Namespace) -> None:
    print("\n".join(tree.edits()) or "Every edit is exported.")


def run_open(tree: WorkTree, options: argparse.Namespace) -> None:
    for path in (tree_path(tree, file) for file in options.files):
        if not (tree.root / path).exists():
            (tree.root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(tree.source / path, tree.root / path)
        print(tree.root / path)


def extract(tarball: Path, paths: set[str], folder: Path) -> None:
    try:
        with tarfile.open(tarball, "r|*") as archive:
            for member in archive:
                path = member.name.partition("/")[2]
                if path in paths and (stream := archive.extractfile(member)):
                    series.set_content(folder / path, stream.read())
    except tarfile.TarError as error:
        raise BuildError(f"{tarball}: {error}") from None


def rebase(tree: WorkTree, new: Path, write: bool) -> None:
    if edits := tree.edits():
        raise BuildError(f"export the edits to {', '.join(edits)} first")
    patches = series.read_series(tree.repo)
    with tempfile.TemporaryDirectory() as folder:
        if not new.is_dir():
            extract(new, series.patched_paths(patches), Path(folder))
            new = Path(folder)
        conflicts = series.rebase(tree.source, new, patches)
    for patch in patches:
        if patch.file in conflicts:
            print(f"CONFLICT {patch.file}: {', '.join(conflicts[patch.file])}")
            continue
        print(f"{'applies ' if patch.diff else 'upstream'} {patch.file}")
        if write:
            patch.save()
    if conflicts:
        raise BuildError(f"{len(conflicts)} of {len(patches)} patches conflict")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("status", help="list edits that were not exported")
    command.set_defaults(run=run_status)

    command = commands.add_parser("open", help="copy upstream's tests in for editing")
    command.add_argument("files", nargs="+", metavar="FILE")
    command.set_defaults(run=run_open)

    command = commands.add_parser("export", help="write edits to the repository")
    command.add_argument("files", nargs="*", metavar="FILE", help="default: all edits")
    where = command.add_mutually_exclusive_group()
    where.add_argument("--into", metavar="PATCH", help="part of a patch's path")
    where.add_argument("--new", metavar="SUBJECT", help="start a patch")
    command.add_argument("--why", help="why the new patch exists")
    command.add_argument("--until", help="when the new patch can go")
    command.set_defaults(run=run_export)

    command = commands.add_parser("rebase", help="try the series on another upstream")
    command.add_argument("upstream", type=Path, help="a source tarball or folder")
    command.add_argument("--write", action="store_true", help="save those that apply")
    command.set_defaults(run=lambda tree, o: rebase(tree, o.upstream, o.write))

    options = parser.parse_args()
    with locked(BUILD / "src"):
        tree = WorkTree(REPO, upstream.source())
        tree.update()
        options.run(tree, options)
    return 0

"""Build the work tree with upstream's CMake and Ninja, reusing no object."""

from pathlib import Path

from . import plan
from .component import Component
from .libraries import ninja
from .series import content
from .support import BUILD, REPO, BuildError, files_under, run, step
from .toolchain import Toolchain
from .worktree import WorkTree

FOLDER = BUILD / "source"
STAGED = FOLDER / "staged"
CONFIGURATION = REPO / "build-scripts/cmake/SourceBuild.cmake"


def target_list(text: str, tree: Path, components: list[Component]) -> str:
    """Return the value of --targets as CMake wants it, with all that must be there."""
    if text == "all":
        return text
    known = {file.parent.name for file in tree.glob("llvm/lib/Target/*/CMakeLists.txt")}
    asked = set(text.replace(",", " ").replace(";", " ").split())
    if unknown := asked - known:
        raise BuildError(
            f"LLVM has no target called {', '.join(sorted(unknown))}; "
            f"it has {', '.join(sorted(known))}"
        )
    needed = {target for part in components for target in part.targets}
    if added := needed - asked:
        print(
            f"Adding the targets that the components need: {', '.join(sorted(added))}"
        )
    return ";".join(sorted(asked | needed))


def build(
    toolchain: Toolchain, tree: WorkTree, components: list[Component], targets: str
) -> None:
    """Add what upstream installs. A second run goes on where the first stopped."""
    projects = sorted(name for part in components for name in part.projects)
    command = [
        *("cmake", "-GNinja", f"-S{tree.root}/llvm", f"-B{FOLDER}"),
        *(f"-C{file}" for file in (plan.CONFIGURATION, CONFIGURATION)),
        "--log-level=WARNING",
        f"-DCMAKE_INSTALL_PREFIX={STAGED}",
        f"-DLLVM_ENABLE_PROJECTS={';'.join(projects)}",
        f"-DLLVM_TARGETS_TO_BUILD={targets}",
        *(option for part in components for option in part.cmake_options()),
    ]
    stamp = FOLDER / "configured"
    if content(stamp) != repr(command).encode():
        stamp.unlink(missing_ok=True)
        with step("Configuring"):
            run(*command)
        stamp.write_text(repr(command))
    with step("Compiling all of LLVM"):
        ninja(FOLDER, toolchain.jobs, "install")
    listed = set((FOLDER / "install_manifest.txt").read_text().splitlines())
    for name in files_under(STAGED):
        # Links such as clang++ are made by scripts, which list nothing.
        if str(STAGED / name) in listed or (STAGED / name).is_symlink():
            toolchain.add_entry(name, STAGED / name)
    # Our own headers are links in the work tree, and CMake installs them as such.
    toolchain.add_headers(BUILD, [f"src/{path}" for path in tree.changes()])

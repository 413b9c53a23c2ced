"""Build the Conure toolchain into build/toolchain."""

import argparse
import os
import platform
import shutil
import tempfile
from pathlib import Path

from . import component, libraries, packages, upstream
from .component import Component
from .support import (
    BUILD,
    CACHE,
    REPO,
    TOOLCHAIN,
    BuildError,
    files_under,
    locked,
    run,
    step,
)
from .toolchain import Toolchain
from .worktree import WorkTree

GIB = 1 << 30
CACHE_SPACE, BUILD_SPACE, WORKING_SPACE = 6 * GIB, 4 * GIB, GIB


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the options of every command that builds."""
    parser.add_argument(
        "-j",
        "--jobs",
        type=int,
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="run N jobs at once (default: one for each core)",
    )
    parser.add_argument(
        "--components",
        metavar="LIST",
        help=f"build only these of {','.join(component.NAMES)} and what they need, "
        "or all; later runs remember the choice",
    )


def chosen_components(choice: str | None) -> dict[str, Component]:
    memory = BUILD / "components"
    choice = choice or (memory.read_text() if memory.exists() else "all")
    names = component.NAMES if choice == "all" else choice.split(",")
    if unknown := set(names) - set(component.NAMES):
        raise BuildError(
            f"no component is called {', '.join(sorted(unknown))}; "
            f"there are {', '.join(component.NAMES)}"
        )
    memory.write_text(choice)
    return component.select(names)


def check_machine() -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise BuildError("this build needs Debian 12 on x86-64")
    needs: dict[int, int] = {}
    for folder, space, filled in (
        (CACHE, CACHE_SPACE, CACHE / "git"),
        (BUILD, BUILD_SPACE, TOOLCHAIN),
    ):
        folder.mkdir(parents=True, exist_ok=True)
        disk = folder.stat().st_dev
        needs[disk] = needs.get(disk, WORKING_SPACE) + (0 if filled.exists() else space)
        if (free := shutil.disk_usage(folder).free) < needs[disk]:
            raise BuildError(
                f"the disk of {folder} has {free / GIB:.1f} GiB free, "
                f"and the build needs {needs[disk] // GIB}"
            )


def build(options: argparse.Namespace) -> tuple[Toolchain, dict[str, Component]]:
    check_machine()
    chosen = chosen_components(options.components)
    parts = list(chosen.values())
    packages.install_system_packages(x for part in parts for x in part.system_packages)
    with locked(BUILD / "src"):
        tree = WorkTree(REPO, upstream.source())
        tree.update()
        products = libraries.build(tree, parts, options.jobs)
        toolchain = Toolchain(TOOLCHAIN, options.jobs)
        with step("Assembling the toolchain"):
            toolchain.add_llvm(products, {x for part in parts for x in part.projects})
            toolchain.add_headers(BUILD, [f"src/{path}" for path in tree.changes()])
            toolchain.add_headers(
                BUILD, [f"gen/{x}" for x in files_under(BUILD / "gen")]
            )
        for part in parts:
            part.install(toolchain)
        toolchain.finish()
        if edits := tree.edits():
            print(f"Not exported (see build-scripts/patches): {', '.join(edits)}")
    return toolchain, chosen


def show_speed_up(prefix: Path) -> None:
    """Build and run the example with and without Polly."""
    source = REPO / "examples/matmul.c"
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for flag in ("-fno-polly", "-fpolly"):
            flags = ["-O3", "-march=native", flag, "-o", f"{folder}/matmul"]
            run(prefix / "bin/clang", source, *flags)
            results.append(run(f"{folder}/matmul").split())
    (plain, plain_sum), (fast, fast_sum) = results
    if plain_sum != fast_sum:
        raise BuildError(
            f"{source} gives {fast_sum} with Polly and {plain_sum} without"
        )
    print(
        f"examples/matmul.c: {float(plain):.3f} s without Polly, {float(fast):.3f} s "
        f"with it: {float(plain) / float(fast):.1f} times as fast, with the same result"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument(
        "--prefix", type=Path, metavar="DIR", help="also install in DIR"
    )
    parser.add_argument(
        "--no-example", action="store_true", help="do not run the example"
    )
    options = parser.parse_args()
    toolchain, chosen = build(options)
    prefix = (options.prefix or TOOLCHAIN).resolve()
    if prefix != TOOLCHAIN.resolve():
        with step(f"Installing in {prefix}"):
            toolchain.install(prefix)
    if "clang" in chosen and not options.no_example:
        show_speed_up(prefix)
    print(f"The toolchain is in {prefix / 'bin'}")
    return 0

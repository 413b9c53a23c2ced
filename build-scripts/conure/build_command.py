"""Build the Conure toolchain into build/toolchain."""

import argparse
import dataclasses
import os
import platform
import shutil
import tempfile
from pathlib import Path

from . import (
    component,
    distribution,
    libraries,
    packages,
    settings,
    source_build,
    upstream,
)
from .component import Component
from .settings import Settings
from .support import (
    BUILD,
    CACHE,
    REPO,
    TOOLCHAIN,
    BuildError,
    locked,
    require_space,
    run,
    step,
)
from .toolchain import Toolchain
from .worktree import WorkTree


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        type=int,
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="run N jobs at once (default: one for each core)",
    )


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say what to build."""
    add_jobs_option(parser)
    parser.add_argument(
        "--components",
        metavar="LIST",
        help=f"build only these of {','.join(component.NAMES)} and what they need, "
        "or all",
    )
    parser.add_argument(
        "--from-source",
        action=argparse.BooleanOptionalAction,
        help="compile all of LLVM, which takes hours, and reuse nothing of Debian's",
    )
    parser.add_argument(
        "--targets",
        metavar="LIST",
        help="with --from-source: LLVM's back ends, such as X86,NVPTX,SPIRV, or all",
    )
    parser.set_defaults(tarball=None)
    parser.epilog = "Later runs remember the components and all about --from-source."


def choose_settings(options: argparse.Namespace) -> Settings:
    """Return the last settings, changed by these options."""
    chosen = settings.current()
    if options.from_source not in (None, chosen.from_source):
        chosen = Settings(from_source=options.from_source)
    if options.tarball and not options.tarball.is_file():
        raise BuildError(f"--upstream: {options.tarball} is not a file")
    given = {
        "components": options.components,
        "targets": options.targets,
        "upstream": options.tarball and str(options.tarball.resolve()),
    }
    for name in ("targets", "upstream"):
        if given[name] and not chosen.from_source:
            raise BuildError(f"--{name} needs --from-source")
    return dataclasses.replace(chosen, **{k: v for k, v in given.items() if v})


def check_machine(chosen: Settings) -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise BuildError("Conure builds on Linux for x86-64 only")
    if chosen.from_source:
        require_space({CACHE: (4, CACHE / "git"), BUILD: (8, source_build.FOLDER)})
    elif not packages.on_debian():
        raise BuildError("the quick build needs Debian 12; elsewhere use --from-source")
    else:
        require_space({CACHE: (6, CACHE / "git"), BUILD: (4, TOOLCHAIN)})


def build(options: argparse.Namespace) -> dict[str, Component]:
    chosen = choose_settings(options)
    check_machine(chosen)
    components = component.chosen(chosen)
    parts = list(components.values())
    packages.install_system_packages(x for part in parts for x in part.system_packages)
    with locked(BUILD / "src"):
        # Settings that name a bad tarball or target are not remembered.
        source = upstream.source_from(chosen.upstream)
        targets = source_build.target_list(chosen.targets, source, parts)
        if chosen.from_source != settings.current().from_source:
            for name in ("stage", "runtimes"):
                shutil.rmtree(BUILD / name, ignore_errors=True)
        chosen.save()
        tree = WorkTree(REPO, source)
        tree.update()
        toolchain = Toolchain(BUILD / "stage", options.jobs)
        if chosen.from_source:
            source_build.build(toolchain, tree, parts, targets)
        else:
            libraries.build(toolchain, tree, parts)
        for part in parts:
            part.install(toolchain)
        toolchain.publish(TOOLCHAIN)
        if edits := tree.edits():
            print(f"Not exported (see build-scripts/patches): {', '.join(edits)}")
    return components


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
        "--upstream",
        type=Path,
        dest="tarball",
        metavar="TARBALL",
        help=f"with --from-source: the source of LLVM {upstream.VERSION} to use",
    )
    parser.add_argument(
        "--prefix", type=Path, metavar="DIR", help="also install in DIR"
    )
    parser.add_argument(
        "--no-example", action="store_true", help="do not run the example"
    )
    options = parser.parse_args()
    chosen = build(options)
    prefix = (options.prefix or TOOLCHAIN).resolve()
    if prefix != TOOLCHAIN.resolve():
        with step(f"Installing in {prefix}"):
            distribution.install(prefix)
    if "clang" in chosen and not options.no_example:
        show_speed_up(prefix)
    print(f"The toolchain is in {prefix / 'bin'}")
    return 0

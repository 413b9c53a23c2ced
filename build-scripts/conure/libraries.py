"""Build LLVM's libraries and programs from the work tree and Debian's objects."""

import json
import os
import subprocess
from pathlib import Path

from . import plan, precompiled
from .component import Component
from .includes import included_names
from .relink import Relinker
from .series import content
from .staleness import Analysis
from .support import (
    BUILD,
    CACHE,
    REPO,
    BuildError,
    digest,
    files_under,
    step,
    write_if_changed,
)
from .toolchain import Toolchain
from .worktree import WorkTree

# These are stale through our configuration, which no include graph shows.
RECONFIGURED = [
    "clang/lib/Basic/Version.cpp",
    "llvm/tools/llvm-config/llvm-config.cpp",
    # Debian's clangd has the remote index, which needs gRPC.
    "clang-tools-extra/clangd/Feature.cpp",
    "clang-tools-extra/clangd/index/remote/unimplemented/UnimplementedClient.cpp",
    "clang-tools-extra/clangd/tool/ClangdMain.cpp",
]
COMPILE_COMMANDS = BUILD / "compile_commands.json"


def ninja(folder: Path, jobs: int, *targets: str) -> None:
    """Run Ninja with the object cache that all checkouts share."""
    environment = os.environ | {
        "CCACHE_DIR": str(CACHE / "ccache"),
        "CCACHE_BASEDIR": str(BUILD.parent),
        "CCACHE_DEPEND": "1",
        "PATH": f"{os.environ['PATH']}:{REPO}/build-scripts",  # For with-pch.
        # A comment in clang's Preprocessor.h says __TIME__, which would keep all
        # that includes it out of the cache. -Werror=date-time forbids real uses.
        "CCACHE_SLOPPINESS": "locale,time_macros",
    }
    command = ["ninja", f"-j{jobs}", "-k20", *targets]
    if subprocess.call(command, cwd=folder, env=environment):
        raise BuildError("the build failed")


def structure(file: Path) -> object:
    """Return all about a changed file that can affect what must be built."""
    text = content(file) or b""
    return text if file.suffix in (".td", ".yaml", ".pdll") else included_names(text)


def write_ninja_file(
    steps: plan.Plan, changes: list[str], wanted: set[str], jobs: int
) -> dict[str, str | None]:
    analysis = Analysis(BUILD, steps, changes, jobs)
    stale = analysis.stale_objects()
    trial = Relinker(steps, stale, {})
    trial.products(wanted)
    compiles = [steps.compiles[path] for path in sorted(trial.compiled)]
    scripts = [path for path in steps.configured if path.endswith((".map", ".exports"))]
    analysis.provide([*scripts, *(step.source for step in compiles)])
    headers = precompiled.write_headers(
        BUILD, analysis.graph, compiles, analysis.changed
    )
    relinker = Relinker(steps, stale, headers)
    products = relinker.products(wanted)
    (BUILD / "build.ninja").write_text("".join(relinker.statements))
    database = [
        {
            "directory": str(BUILD),
            "file": step.source,
            "command": f"clang++ {step.flags} -c {step.source}",
        }
        for step in compiles
    ]
    COMPILE_COMMANDS.write_text(json.dumps(database, indent=1))
    return products


def build(toolchain: Toolchain, tree: WorkTree, components: list[Component]) -> None:
    """Add LLVM's libraries, programs and headers to the toolchain."""
    jobs = toolchain.jobs
    changes = [path for path in tree.changes() if "/test/" not in path] + RECONFIGURED
    projects = sorted(name for part in components for name in part.projects)
    options = [option for part in components for option in part.cmake_options()]
    wanted = {name for part in components for name in part.binaries}
    plan_file = plan.plan_file(tree.root, changes, projects, options)

    key = digest(
        plan_file,
        sorted(wanted),
        [(path, structure(tree.root / path)) for path in changes],
        [content(file) for file in sorted(Path(__file__).parent.glob("*.py"))],
    )
    stamp = BUILD / "products.json"
    known = json.loads(content(stamp) or b"{}")
    products: dict[str, str | None] = known.get("products", {})
    if known.get("key") != key:
        stamp.unlink(missing_ok=True)
        with step("Finding what the fork changes"):
            products = write_ninja_file(plan.load(plan_file), changes, wanted, jobs)
        known = {"key": key, "plan": str(plan_file), "products": products}
        write_if_changed(stamp, json.dumps(known).encode())
    with step("Compiling"):
        ninja(BUILD, jobs)
    with step("Assembling the toolchain"):
        files = {name: BUILD / path for name, path in products.items() if path}
        toolchain.add_llvm(files, set(projects))
        toolchain.add_headers(BUILD, [f"src/{path}" for path in tree.changes()])
        toolchain.add_headers(BUILD, [f"gen/{x}" for x in files_under(BUILD / "gen")])

"""Run upstream's tests, as the patches leave them, with upstream's lit setup."""

import re
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from . import series, settings, upstream
from .suites import run_lit
from .support import BUILD, REPO, TOOLCHAIN, BuildError, run, write_if_changed
from .worktree import WorkTree

HOME = BUILD / "test/upstream"
SOURCE = HOME / "src"
PROJECTS = ["llvm", "clang", "polly", "mlir"]
TEST_PATH = re.compile(rf"({'|'.join(PROJECTS)})/test(/|$)")
SUPPORT_FILE = re.compile(r"/Inputs/|/lit\.|CMakeLists")
NO_LINK = Path("clang/test/Frontend")
"""A test there compares its own path with the one that has no links."""


def patched_test_files() -> set[str]:
    """Return upstream's test files that differ in the work tree."""
    changes = WorkTree(REPO, upstream.source()).changes()
    ours = series.own_files(REPO)
    return {path for path in changes if TEST_PATH.match(path) and path not in ours}


def mirror(patched: set[str]) -> None:
    """Link upstream into SOURCE, with real folders only on the way to a patch."""
    shutil.rmtree(SOURCE, ignore_errors=True)
    folders = {parent for path in patched for parent in Path(path).parents}
    for folder in sorted(folders | {Path()}):
        (SOURCE / folder).mkdir(parents=True)
        for entry in (upstream.source() / folder).glob("*"):
            path = folder / entry.name
            if path in folders or str(path) in patched:
                continue
            if path.is_relative_to(NO_LINK):
                run("cp", "--archive", entry, SOURCE / path)
            else:
                (SOURCE / path).symlink_to(entry)
    for name in patched:
        if (BUILD / "src" / name).exists():
            shutil.copy(BUILD / "src" / name, SOURCE / name)


def write_site_configurations(prefix: Path, source: Path, output: Path) -> None:
    """Do what CMake would, for the tools in prefix. Unnamed settings are off."""
    triple = run(prefix / "bin/llvm-config", "--host-target").strip()
    values = {
        "LIT_SITE_CFG_IN_HEADER": "import os\npath = str",
        "LLVM_HOST_TRIPLE": triple,
        "LLVM_TARGET_TRIPLE": triple,
        "LLVM_NATIVE_ARCH": "X86",
        "HOST_ARCH": "x86_64",
        "HOST_OS": "Linux",
        "TARGETS_TO_BUILD": run(prefix / "bin/llvm-config", "--targets-built").strip(),
        "LLVM_VERSION_MAJOR": upstream.MAJOR,
        "LLVM_VERSION_MINOR": upstream.VERSION.split(".")[1],
        "Python3_EXECUTABLE": sys.executable,
        "GOLD_EXECUTABLE": "ld",
        "SHLIBEXT": ".so",
        "LLVM_PLUGIN_EXT": ".so",
    }
    for name in ("LLVM", "CURRENT", "MLIR"):
        values[f"{name}_TOOLS_DIR"] = str(prefix / "bin")
    for name in ("LLVM_LIBS_DIR", "SHLIBDIR", "MLIR_LIB_DIR"):
        values[name] = str(prefix / "lib")
    for name in (
        *("CLANG_DEFAULT_PIE_ON_LINUX", "CLANG_ENABLE_STATIC_ANALYZER"),
        *("LLVM_ENABLE_THREADS", "LLVM_ENABLE_ZLIB", "LLVM_ENABLE_ZSTD"),
        *("LLVM_LINK_LLVM_DYLIB", "LLVM_POLLY_LINK_INTO_TOOLS", "ENABLE_BACKTRACES"),
    ):
        values[name] = "1"
    for project in PROJECTS:
        values[f"{project.upper()}_SOURCE_DIR"] = str(source / project)
        values[f"{project.upper()}_BINARY_DIR"] = str(output / project)

    def value(match: re.Match[str]) -> str:
        return match[1] + values.get(match[2], "0" if match[1] else "")

    for project in PROJECTS:
        (template,) = (source / project / "test").glob("lit.site.cfg*.in")
        text = re.sub(r"((?:= )?)@(\w+)@", value, template.read_text())
        write_if_changed(output / project / "test/lit.site.cfg.py", text.encode())
        # The unit tests are not built, so their suites are left empty.
        for suite in ("Unit", "UnitIsl"):
            empty = (
                f"config.test_source_root = {str(output / project / 'test' / suite)!r}"
            )
            write_if_changed(
                output / project / f"test/{suite}/lit.site.cfg.py", empty.encode()
            )


def run_with(
    prefix: Path, paths: Sequence[str], options: Sequence[str]
) -> dict[str, str]:
    """Return each test's outcome, by its path in upstream's tree."""
    output = HOME / prefix.name
    source = SOURCE if prefix == TOOLCHAIN else upstream.source()
    write_site_configurations(prefix, source, output)
    outcomes = {}
    for name, outcome in run_lit([output / path for path in paths], options).items():
        suite, _, path = name.partition(" :: ")
        outcomes[f"{suite.lower()}/test/{path}"] = outcome
    return outcomes


def run_upstream_tests(
    patterns: Sequence[str], projects: set[str], options: Sequence[str]
) -> Counter[str]:
    """Run the tests that match, and those that patches touch in these projects.

    Debian's patches and options break some of upstream's tests. One that we do
    not patch, and that fails with Debian's own build too, counts as skipped.
    """
    patched = patched_test_files()
    mirror(patched)
    paths = set()
    for pattern in patterns:
        found = TEST_PATH.match(pattern) and list(SOURCE.glob(pattern))
        if not found:
            raise BuildError(f"upstream has no tests at {pattern}")
        paths |= {str(path.relative_to(SOURCE)) for path in found}
    paths |= {
        path
        for path in patched
        if path.partition("/")[0] in projects
        and (SOURCE / path).exists()
        and not SUPPORT_FILE.search(path)
    }
    roots = [x for x in sorted(paths) if paths.isdisjoint(map(str, Path(x).parents))]
    if not roots:
        return Counter()
    outcomes = run_with(TOOLCHAIN, roots, options)
    failed = {path for path, outcome in outcomes.items() if outcome == "failed"}
    suspects = sorted(failed - patched)
    if suspects and not settings.current().from_source:
        print("Trying the failed tests with Debian's build:", flush=True)
        for path, outcome in run_with(upstream.stock(), suspects, options).items():
            if outcome == "failed":
                outcomes[path] = "skipped"
                failed.remove(path)
    if failed:
        print("These fail only with Conure:", flush=True)
        run_with(TOOLCHAIN, sorted(failed), ["--verbose", *options])
    return Counter(outcomes.values())

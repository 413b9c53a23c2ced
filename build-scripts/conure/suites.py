"""Run the fork's own tests with lit."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import component, settings, upstream
from .support import BUILD, CACHE, REPO, TOOLCHAIN, BuildError, run, write_if_changed

SUITE = BUILD / "test/own"
OUTCOMES = {
    **dict.fromkeys(["PASS", "XFAIL"], "passed"),
    **dict.fromkeys(["UNSUPPORTED", "SKIPPED"], "skipped"),
    "EXCLUDED": "excluded",
}


def configure(config: Any, lit: Any, names: list[str]) -> None:
    """Fill in lit's configuration. This runs inside lit."""
    config.name = "Conure"
    config.test_format = lit.formats.ShTest()
    config.suffixes = [".c", ".cpp", ".ll", ".mlir", ".rs", ".test", ".td"]
    config.excludes = ["Inputs", "__pycache__"]
    config.test_source_root = str(REPO)
    config.test_exec_root = str(SUITE)
    config.available_features.update(names)

    config.environment["PATH"] = f"{TOOLCHAIN}/bin:{os.environ['PATH']}"
    config.environment["CONURE_CACHE"] = str(CACHE)
    config.environment["CONURE_VERIFY_PASSES"] = "1"
    config.environment["CARGO_HOME"] = str(SUITE / "cargo-home")
    config.environment.pop("LD_LIBRARY_PATH", None)
    headers = TOOLCHAIN / f"lib/clang/{upstream.MAJOR}/include"
    config.substitutions += [
        ("%clang_cc1", f"clang -cc1 -internal-isystem {headers} -nostdsysteminc"),
        ("%clangxx", "clang++"),
        ("%clang", "clang"),
        ("%python", sys.executable),
        ("%repo", str(REPO)),
        ("%toolchain", str(TOOLCHAIN)),
    ]
    if not settings.current().from_source:
        config.available_features.add("stock")
        config.substitutions.append(("%stock", str(upstream.stock())))
    for target in run(TOOLCHAIN / "bin/llvm-config", "--targets-built").split():
        config.available_features.add(f"{target.lower()}-registered-target")
    for name in names:
        component.load(name).configure_tests(config)


def run_lit(paths: Sequence[Path], options: Sequence[str]) -> dict[str, str]:
    """Return the outcome of each test, by lit's name for it."""
    report = BUILD / f"test/report-{os.getpid()}.json"
    lit = upstream.source() / "llvm/utils/lit/lit.py"
    command = [
        sys.executable,
        "-B",
        str(lit),
        "-s",
        "--diagnostic-level=warning",
        f"--output={report}",
        *options,
    ]
    status = subprocess.call([*command, *map(str, paths)])
    if not report.exists():
        if status:
            raise BuildError("lit could not run the tests")
        return {}
    tests = json.loads(report.read_text())["tests"]
    report.unlink()
    return {test["name"]: OUTCOMES.get(test["code"], "failed") for test in tests}


def own_tests(names: list[str], paths: Sequence[Path]) -> list[Path]:
    """Return what lit must be given to run these files and folders."""
    site = (
        f"import sys\nsys.path.insert(0, {str(REPO / 'build-scripts')!r})\n"
        "import lit.formats\nfrom conure import suites\n"
        f"suites.configure(config, lit, {names!r})\n"
    )
    write_if_changed(SUITE / "lit.site.cfg.py", site.encode())
    return [SUITE / path.relative_to(REPO) for path in paths]

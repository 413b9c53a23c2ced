"""Formatting, lint and type checks for the fork's own files."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import packages, series, settings, source_build, upstream
from .includes import included_names, reachable
from .support import BUILD, CACHE, REPO, TOOLCHAIN, digest, run, write_if_changed

PYTHON_TOOLS = ["ruff=0.16.9", "mypy=2.3.0"]
UNITS = (".c", ".cpp")
HEADERS = (".h", ".hpp")
TEST_FILE = re.compile(r"(^|/)tests?/")
FINDING = re.compile(r"^.*: warning: .*\[(?!clang-diagnostic)\S+\]$", re.MULTILINE)


def repository_files() -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = run(*command, cwd=REPO).split("\0")
    return sorted({name for name in names if (REPO / name).is_file()})


def is_python(name: str) -> bool:
    if suffix := Path(name).suffix:
        return suffix == ".py"
    starts = (b"#!/usr/bin/env python", b'#!/bin/sh\n"""')
    return (REPO / name).read_bytes().startswith(starts)


def check(*command: str | Path) -> bool:
    return subprocess.call(command, cwd=REPO) == 0


def clang_tool(name: str) -> Path:
    prefix = TOOLCHAIN if settings.current().from_source else upstream.stock()
    return prefix / "bin" / name


def compile_flags() -> dict[Path, list[str]]:
    """Return how the build compiles each file, with upstream as system headers."""
    flags = {}
    folder = source_build.FOLDER if settings.current().from_source else BUILD
    databases = [folder / "compile_commands.json"]
    for database in databases + list(BUILD.glob("runtimes/*/compile_commands.json")):
        for entry in json.loads(database.read_text()):
            words = shlex.split(re.sub(r" -[co] .*", "", entry["command"]))[1:]
            own, kept = [], []
            for word in words:
                if word.startswith("-I"):
                    folder = Path(entry["directory"], word[2:])
                    if folder.is_relative_to(BUILD / "src"):
                        path = series.repo_path(str(folder.relative_to(BUILD / "src")))
                        own.append(f"-I{REPO / path}")
                    kept.append(f"-isystem{folder}")
                elif not word.startswith("-W"):
                    kept.append(word)
            flags[Path(entry["directory"], entry["file"]).resolve()] = own + kept
    return flags


class Tidy:
    """Runs clang-tidy, but not again on text that has passed."""

    def __init__(self, files: Sequence[str]) -> None:
        self.flags = compile_flags()
        self.headers = [name for name in files if name.endswith(HEADERS)]

    def own_includes(self, name: str) -> list[str]:
        names = included_names((REPO / name).read_bytes())
        endings = tuple("/" + Path(included).name for included in names)
        return [header for header in self.headers if header.endswith(endings)]

    def __call__(self, name: str) -> bool:
        built = self.flags.get(REPO / name)
        if built is None and re.match(r"(?!sycl/)[^/]+/(lib|tools)/", name):
            return True  # Its component is not being built.
        # Tests and examples have no recorded flags, and some must not compile.
        standard = "-std=c++20" if name.endswith(".cpp") else "-std=gnu17"
        flags = built or [standard, f"-isystem{TOOLCHAIN}/include"]
        if built:
            flags = [*flags, f"-isystem{(BUILD / 'src' / name).parent}"]
        inputs = [".clang-tidy", *sorted(reachable([name], self.own_includes))]
        texts = [(REPO / path).read_bytes() for path in inputs]
        key = digest(upstream.REVISION, texts, str(flags).replace(str(REPO), ""))
        if (passed := CACHE / "tidy" / key).exists():
            return True
        tidy = clang_tool("clang-tidy")
        command = [str(tidy), "--quiet", name, "--", "-w", *flags]
        result = subprocess.run(command, cwd=REPO, capture_output=True, check=False)
        output = os.fsdecode(result.stdout)
        if (built and result.returncode) or FINDING.search(output):
            print(output if built else "\n".join(FINDING.findall(output)), flush=True)
            return False
        write_if_changed(passed, b"")
        return True


def lint(folders: Sequence[Path], jobs: int, fix: bool) -> dict[str, bool]:
    """Check the files in these folders, and return each tool's verdict."""
    everything = repository_files()
    files = [x for x in everything if any(map((REPO / x).is_relative_to, folders))]
    verdicts = {}
    if code := [name for name in files if name.endswith(UNITS + HEADERS)]:
        mode = ["-i"] if fix else ["--dry-run", "--Werror"]
        formatter = clang_tool("clang-format")
        verdicts["clang-format"] = check(formatter, *mode, *code)
        if clang_tool("clang-tidy").exists():
            with ThreadPoolExecutor(jobs) as pool:
                units = [name for name in code if name.endswith(UNITS)]
                verdicts["clang-tidy"] = all(list(pool.map(Tidy(everything), units)))
        else:
            print("Leaving out clang-tidy: it needs the component tools")
    scripts = list(filter(is_python, files))
    if scripts and not packages.conda_client():
        print("Leaving out ruff and mypy: they need micromamba or mamba on PATH")
    elif scripts:
        tools = packages.conda(*PYTHON_TOOLS) / "bin"
        ruff, quiet = tools / "ruff", ["--quiet", "--no-cache"]
        mode = [] if fix else ["--diff"]
        verdicts["ruff format"] = check(ruff, "format", *quiet, *mode, *scripts)
        mode = ["--fix"] if fix else []
        verdicts["ruff check"] = check(ruff, "check", *quiet, *mode, *scripts)
        typed = [x for x in scripts if x.endswith(".py") and not TEST_FILE.search(x)]
        if typed:
            verdicts["mypy"] = check(tools / "mypy", "--no-error-summary", *typed)
    return verdicts

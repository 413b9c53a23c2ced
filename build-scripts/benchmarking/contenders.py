"""Builds each contender's version of a kernel as a shared library, with a cache."""

import argparse
import functools
import hashlib
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .subject import Failure, Level, Subject
from .suite import BENCHMARKS, Kernel

HARNESS = BENCHMARKS / "harness"
ADAPTERS = {
    "c": ["adapter.inc", "call.h"],
    "cpp": ["adapter.h", "call.h", "matrix.h"],
    "rust": ["adapter.rs", "matrix.rs"],
}
TITLES = {
    "off": "-fno-polly",
    "conure": "Conure",
    "parallel": "-fpolly=parallel",
    "twin": "Plain twin",
    "polly": "Stock Polly",
    "gcc": "GCC",
    "icx": "icx",
    "openblas": "OpenBLAS",
}
PEERS = ["polly", "gcc", "icx"]
# Who runs in each suite. The first is the reference for results and speed-ups.
LINEUPS = {
    "kernels": ["off", "conure", "parallel", *PEERS],
    "good": ["off", "conure", "parallel"],
    "cpp": ["off", "conure", "parallel", "twin"],
    "rust": ["off", "conure", "twin"],
    "blas": ["openblas", "conure", "parallel"],
}
# A short loop's speed depends on where it falls in a cache line, and that on
# whatever code comes before it. So a kernel is linked at each 16 bytes of one.
TEXT_ADDRESSES = [0x100000 + offset for offset in range(0, 64, 16)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("peers (left out where not found)")
    for name, default in [("polly", "clang-22"), ("gcc", "gcc"), ("icx", "icx")]:
        group.add_argument(
            f"--{name}", default=default, metavar="PATH", help=f"default: {default}"
        )
    group.add_argument(
        "--openblas", type=Path, metavar="PREFIX", help="holds include/ and lib/"
    )


@functools.cache
def stamp(word: str) -> str:
    """Changes when a program or plug-in that a word of a command names is rebuilt."""
    path = Path(word.split("=")[-1])
    if not path.is_file():
        return word
    # A compiler's optimiser lives in the libraries beside it.
    lib = path.resolve().parent.parent / "lib"
    files = [
        path,
        *sorted(lib.glob("libLLVM*.so*")),
        *sorted(lib.glob("libclang-cpp.so*")),
    ]
    return word + str([file.stat().st_mtime_ns for file in files if file.exists()])


def harness_text(*names: str) -> str:
    return "".join((HARNESS / name).read_text() for name in names)


def placements(compiled: Path) -> list[Path]:
    """The libraries that are linked from a kernel's object."""
    return [compiled.with_suffix(f".{address:x}.so") for address in TEXT_ADDRESSES]


@dataclass
class Recipe:
    """A compilation, cached by its command and by the text of its sources.

    The words that name sources are kept apart, so that checkouts can share a cache.
    """

    name: str
    command: list[str]
    inputs: list[str]
    text: str = ""
    stdin: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    # If the output is an object: the command that links it, and what follows it.
    linker: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    # A peer's failure is a result, kept as an empty file.
    may_fail: bool = False

    def output(self, work: Path) -> Path:
        key = repr([[stamp(word) for word in self.command + self.linker], self.text])
        return work / f"{self.name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"

    def make(self, work: Path) -> Path:
        output = self.output(work)
        if output.exists():
            return output
        partial = output.with_suffix(".o")
        commands = [[*self.command, *self.inputs, "-o", str(partial)]]
        if self.linker:
            for address, path in zip(TEXT_ADDRESSES, placements(output), strict=True):
                inputs = [f"-Wl,-Ttext={address:#x}", str(partial), *self.libraries]
                commands.append([*self.linker, *inputs, "-o", str(path)])
        environment = os.environ | self.environment
        for command in commands:
            if subprocess.run(
                command, input=self.stdin, text=True, env=environment
            ).returncode:
                if not self.may_fail:
                    raise Failure(f"could not build {self.name}: {shlex.join(command)}")
                partial.write_bytes(b"")
                break
        else:
            if self.linker:
                # Only the libraries are needed, and Rust's archive is large.
                partial.write_text("linked\n")
        return partial.rename(output)


def timer() -> Recipe:
    inputs = [str(HARNESS / "timer.cpp"), "-ldl"]
    return Recipe(
        "timer",
        ["c++", "-std=c++17", "-O2"],
        inputs,
        harness_text("call.h", "timer.cpp"),
    )


def library(kernel: Kernel, name: str, command: list[str]) -> Recipe:
    """Compiles the kernel together with its language's adapter."""
    source = HARNESS / "openblas.inc" if name == "openblas" else kernel.path
    recipe = Recipe(f"{kernel.suite}-{kernel.name}-{name}", command + kernel.flags, [])
    recipe.may_fail = name in PEERS
    recipe.text = source.read_text() + harness_text(*ADAPTERS[kernel.language])
    if kernel.language == "rust":
        recipe.command += ["--crate-type=staticlib", "-Ccodegen-units=1"]
        recipe.linker = ["cc", "-shared", "-Wl,-S,--gc-sections,--undefined=run"]
        recipe.inputs = [str(HARNESS / "adapter.rs")]
        recipe.environment = {"KERNEL": str(source)}
        return recipe
    # As in an executable, the library's own symbols are reached directly.
    recipe.command += ["-c", "-fPIC", "-fvisibility=hidden"]
    recipe.linker = [*command, "-shared", "-w"]
    recipe.inputs = [f"-I{HARNESS}", "-include", str(source)]
    if kernel.language == "cpp":
        recipe.inputs += ["-xc++", "-"]
        recipe.stdin = '#include "adapter.h"\n'
        recipe.stdin += (
            "void run(const Call *call) { adapter::measure(kernel, *call); }\n"
        )
    else:
        arguments = [f"call->sizes[{i}]" for i in range(len(kernel.size_names))]
        arguments += [f"call->arrays[{i}].data" for i in range(len(kernel.arrays))]
        recipe.inputs += [
            f"-DARGUMENTS={','.join(arguments)}",
            "-xc",
            str(HARNESS / "adapter.inc"),
        ]
        recipe.libraries = ["-lm"]
    return recipe


class Contenders:
    def __init__(self, options: argparse.Namespace) -> None:
        self.subject = Subject(options)
        self.openblas: Path | None = options.openblas and options.openblas.absolute()
        self.peers = {name: shutil.which(getattr(options, name)) for name in PEERS}
        self.missing = [name for name, path in self.peers.items() if not path]
        self.missing += [] if self.openblas else ["openblas"]
        self.chosen = [name for name in options.compilers if name not in self.missing]

    def lineup(self, kernel: Kernel) -> list[str]:
        reference, *others = LINEUPS[kernel.suite]
        if reference in self.missing:
            return []
        return [reference, *(name for name in others if name in self.chosen)]

    def recipe(self, kernel: Kernel, name: str, level: Level) -> Recipe:
        if name == "twin":
            assert kernel.twin
            # Rust never fuses a multiplication with an addition.
            unfused = ["-ffp-contract=off"] if kernel.language == "rust" else []
            command = self.subject.command("c", level, on=True) + unfused
            return library(kernel.twin, "conure", command)
        if name == "openblas":
            lib = f"{self.openblas}/lib"
            command = [
                "cc",
                "-O2",
                f"-DGEMM=cblas_{kernel.name}",
                f"-I{self.openblas}/include",
            ]
            recipe = library(kernel, name, command)
            recipe.libraries += [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lopenblas"]
            return recipe
        if name in PEERS:
            program = Path(str(self.peers[name]))
            flags = {
                "polly": ["-mllvm", "-polly"],
                "gcc": [],
                "icx": ["-fp-model=precise"],
            }[name]
            recipe = library(kernel, name, [str(program), *level.flags(), *flags])
            if name == "icx":
                recipe.libraries += [f"-Wl,-rpath,{program.resolve().parents[1]}/lib"]
            return recipe
        command = self.subject.command(kernel.language, level, on=name != "off")
        return library(
            kernel, name, command + (["-fpolly=parallel"] if name == "parallel" else [])
        )

    def version(self, name: str) -> str:
        program = self.peers.get(name) or self.subject.compiler("c")[0]
        return subprocess.check_output([program, "--version"], text=True).splitlines()[
            0
        ]

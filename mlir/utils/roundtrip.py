#!/usr/bin/env python3
"""Compiles a C or C++ file by way of MLIR's LLVM dialect.

The file goes through clang, import, sroa, mem2reg, export and clang again:

    roundtrip.py clang -O2 -g -c file.c -o file.o

A command that names no source file, such as a link, runs as it is. So this
script can stand before the compiler in CC, or be a CMake compiler launcher.
mlir-opt and mlir-translate are taken from PATH.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")


def compile_via_mlir(command: list[str], *, unoptimized: bool = False) -> None:
    """Runs a clang command, with each of its sources sent through MLIR."""
    sources = [arg for arg in command if arg.endswith(SOURCE_SUFFIXES)]
    front_end = [arg for arg in command if arg not in sources]
    front_end += ["-S", "-emit-llvm", "-Qunused-arguments", "-o", "-"]
    if unoptimized:
        front_end += ["-Xclang", "-disable-llvm-passes"]

    with tempfile.TemporaryDirectory() as scratch:
        exported = {}
        for index, source in enumerate(sources):
            text = b""
            for step in (
                [*front_end, source],
                ["mlir-translate", "--import-llvm", "--mlir-print-debuginfo"],
                ["mlir-opt", "--sroa", "--mem2reg", "--emit-bytecode"],
                ["mlir-translate", "--mlir-to-llvmir"],
            ):
                text = subprocess.check_output(step, input=text)
            # clang names its default output after the stem of the input.
            path = Path(scratch, str(index), Path(source).stem + ".ll")
            path.parent.mkdir()
            path.write_bytes(text)
            exported[source] = str(path)
        back_end = [exported.get(arg, arg) for arg in command]
        subprocess.check_call([*back_end, "-Qunused-arguments"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--unoptimized",
        action="store_true",
        help="import the IR before LLVM's passes have seen it",
    )
    parser.add_argument("compiler")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    try:
        compile_via_mlir([args.compiler, *args.arguments], unoptimized=args.unoptimized)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"roundtrip.py: {error}")


if __name__ == "__main__":
    main()

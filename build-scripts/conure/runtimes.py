"""Build a runtime library that is a CMake project of its own."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from . import upstream
from .libraries import ninja
from .series import content
from .support import BUILD, run, step
from .toolchain import Toolchain


def build_runtime(
    toolchain: Toolchain,
    name: str,
    source: str,
    *,
    options: Sequence[str] = (),
    targets: Sequence[str] = ("install",),
    new_compiler: bool = False,
) -> Path:
    """Build the project in build/src/SOURCE, and add what it installs.

    Debian's clang compiles it, so that all checkouts share the objects, unless
    it needs the new one. Returns the project's build folder.
    """
    folder = BUILD / "runtimes" / name
    toolchain.write()
    tools = (toolchain.root if new_compiler else upstream.stock()) / "bin"
    launcher = "" if new_compiler else "ccache"
    command = [
        *("cmake", "-GNinja", f"-S{BUILD / 'src' / source}", f"-B{folder}"),
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_INSTALL_PREFIX={folder}/staged",
        "-DCMAKE_INSTALL_MESSAGE=NEVER",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        f"-DCMAKE_PREFIX_PATH={toolchain.root}",
        f"-DCMAKE_C_COMPILER={tools}/clang",
        f"-DCMAKE_CXX_COMPILER={tools}/clang++",
        f"-DCMAKE_C_COMPILER_LAUNCHER={launcher}",
        f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}",
        *options,
    ]
    stamp = folder / "configured"
    with step(f"Building {name}"):
        if content(stamp) != repr(command).encode():
            shutil.rmtree(folder, ignore_errors=True)
            run(*command)
            stamp.write_text(repr(command))
        shutil.rmtree(folder / "staged", ignore_errors=True)
        ninja(folder, toolchain.jobs, *targets)
    toolchain.add_tree("", folder / "staged")
    return folder

"""Build a runtime library that is a CMake project of its own."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from . import settings, upstream
from .libraries import ninja
from .series import content
from .support import BUILD, run, step
from .toolchain import Toolchain


def compiler_options(toolchain: Toolchain, any_compiler: bool) -> list[str]:
    if not settings.current().from_source:
        # With Debian's clang, all checkouts share the objects.
        prefix, launcher = upstream.stock(), "ccache"
    elif any_compiler:
        return []
    else:
        prefix, launcher = toolchain.root, ""
    return [
        f"-DCMAKE_C_COMPILER={prefix}/bin/clang",
        f"-DCMAKE_CXX_COMPILER={prefix}/bin/clang++",
        f"-DCMAKE_C_COMPILER_LAUNCHER={launcher}",
        f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}",
    ]


def build_runtime(
    toolchain: Toolchain,
    name: str,
    source: str,
    *,
    options: Sequence[str] = (),
    targets: Sequence[str] = ("install",),
    any_compiler: bool = False,
) -> Path:
    """Build the project in build/src/SOURCE, and add what it installs.

    Returns the project's build folder.
    """
    folder = BUILD / "runtimes" / name
    toolchain.write()
    command = [
        *("cmake", "-GNinja", f"-S{BUILD / 'src' / source}", f"-B{folder}"),
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_INSTALL_PREFIX={folder}/staged",
        "-DCMAKE_INSTALL_MESSAGE=NEVER",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        f"-DCMAKE_PREFIX_PATH={toolchain.root}",
        *compiler_options(toolchain, any_compiler),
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

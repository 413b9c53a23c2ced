"""Debian's rustc and cargo, running on our libLLVM."""

import shutil
from pathlib import Path

from conure import packages, runtimes
from conure.component import Component
from conure.support import cached, run
from conure.toolchain import Toolchain

VERSION = "1.96.0+dfsg1-1~deb12u2"
PACKAGES = ["rustc-web", "cargo-web", "libstd-rust-web-1.96", "libstd-rust-web-dev"]
TARGET = "lib/rustlib/x86_64-unknown-linux-gnu"


def add_thread_runtime(toolchain: Toolchain) -> None:
    """Let rustc link the nests that -polly-options=parallel makes."""
    off = ["ENABLE_SHARED", "OMPT_SUPPORT", "OMPD_SUPPORT", "USE_ITT_NOTIFY"]
    folder = runtimes.build_runtime(
        toolchain,
        "libomp-static",
        "openmp",
        options=[
            *(f"-DLIBOMP_{feature}=OFF" for feature in off),
            "-DCMAKE_POSITION_INDEPENDENT_CODE=ON",
            "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG",
            "-DOPENMP_ENABLE_OMPT_TOOLS=OFF",
        ],
        targets=["omp"],
    )
    # Nothing tells rustc's linker about the runtime. But rustc searches this
    # folder first and always asks for libutil, which glibc has left empty.
    libraries = f"{TARGET}/lib"
    archive = folder / "runtime/src/libomp.so.5"  # So named by Debian's patches.
    toolchain.add(f"{libraries}/libconure-omp.a", archive)
    toolchain.add(f"{libraries}/libutil.a", b"INPUT(-lconure-omp)\n")


def install(toolchain: Toolchain) -> None:
    usr = packages.debian(*(f"{name}={VERSION}" for name in PACKAGES)) / "usr"

    def relocate(folder: Path) -> None:
        # Unlike RUNPATH, RPATH also holds for what librustc_driver loads, and
        # wins over LD_LIBRARY_PATH.
        for name in ("rustc", "rustdoc"):
            copy = shutil.copy(usr / "bin" / name, folder)
            run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", copy)

    toolchain.add_tree("bin", cached(f"rust/{VERSION}", relocate))
    toolchain.add("libexec/cargo", usr / "bin/cargo")
    toolchain.add("bin/cargo", Path(__file__).with_name("cargo.sh"))
    toolchain.add_tree("lib", usr / "lib/x86_64-linux-gnu")
    toolchain.add_tree("lib/rustlib", usr / "lib/rustlib")
    # rustc runs the first "cc" on a PATH that starts with this folder.
    toolchain.link(f"{TARGET}/bin/cc", "../../../../bin/clang")
    for name in ("rustc-web", "cargo-web"):
        toolchain.add_licence(name, usr / "share/doc" / name / "copyright")
    add_thread_runtime(toolchain)


COMPONENT = Component(
    needs=["clang"],
    from_source=False,
    system_packages=["patchelf", "libgit2-1.5", "libsqlite3-0", "libssh2-1"],
    install=install,
)

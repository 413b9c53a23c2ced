"""Debian's rustc and cargo, running on our libLLVM."""

import shutil
from pathlib import Path

from conure import packages
from conure.component import Component
from conure.support import cached, run
from conure.toolchain import Toolchain

VERSION = "1.96.0+dfsg1-1~deb12u2"
PACKAGES = ["rustc-web", "cargo-web", "libstd-rust-web-1.96", "libstd-rust-web-dev"]


def install(toolchain: Toolchain) -> None:
    usr = packages.debian(*(f"{name}={VERSION}" for name in PACKAGES)) / "usr"

    def relocate(folder: Path) -> None:
        # Unlike RUNPATH, RPATH also holds for what librustc_driver loads, and
        # wins over LD_LIBRARY_PATH.
        for name in ("rustc", "rustdoc"):
            copy = shutil.copy(usr / "bin" / name, folder)
            run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", copy)

    toolchain.add_tree("bin", cached(f"rust/{VERSION}", relocate))
    toolchain.add("bin/cargo", usr / "bin/cargo")
    toolchain.add_tree("lib", usr / "lib/x86_64-linux-gnu")
    toolchain.add_tree("lib/rustlib", usr / "lib/rustlib")


COMPONENT = Component(
    needs=["llvm"],
    system_packages=["patchelf", "libgit2-1.5", "libsqlite3-0", "libssh2-1"],
    install=install,
)

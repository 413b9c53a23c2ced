"""The pinned upstream: its source, and Debian's build of that source."""

import functools
import hashlib
import shutil
from pathlib import Path

from . import packages
from .support import BuildError, cached, run, step

VERSION = "22.1.8"
MAJOR = VERSION.partition(".")[0]
SO_VERSION = VERSION.rpartition(".")[0]
SHA256 = "b49b9277aef97616320b2da259e1f8174c65b0ce2fbe2e8629644a97693402fe"
REVISION = f"{VERSION}-1~deb12u1"

FOLDERS = [
    *("llvm", "clang", "lld", "polly", "mlir", "openmp", "offload"),
    *("cmake", "libc", "libunwind", "runtimes", "third-party"),
]
BINARY_PACKAGES = [
    *("clang-{}", "clang-format-{}", "clang-tidy-{}", "clang-tools-{}"),
    *("libclang-{}-dev", "libclang-common-{}-dev", "libclang-rt-{}-dev"),
    *("libclang-cpp{}", "libclang-cpp{}-dev", "libpolly-{}-dev", "libomp-{}-dev"),
    *("lld-{}", "liblld-{}", "liblld-{}-dev", "libllvm{}", "llvm-{}", "llvm-{}-dev"),
    *("llvm-{}-linker-tools", "llvm-{}-runtime", "llvm-{}-tools"),
    *("libmlir-{}", "libmlir-{}-dev", "mlir-{}-tools"),
]


def pinned(package: str) -> str:
    """Return the apt request for one of Debian's LLVM packages; {} is the major."""
    return f"{package.format(MAJOR)}=1:{REVISION}"


@functools.cache
def stock() -> Path:
    """Return the prefix of Debian's own build, unpacked in the cache."""
    return packages.debian(*map(pinned, BINARY_PACKAGES)) / f"usr/lib/llvm-{MAJOR}"


def unpack_source(root: Path) -> None:
    downloads = packages.download(pinned("llvm-toolchain-{}"), source=True)
    (tarball,) = downloads.glob("*.orig.tar.xz")
    with tarball.open("rb") as stream:
        found = hashlib.file_digest(stream, "sha256").hexdigest()
    if found != SHA256:
        shutil.rmtree(downloads)
        raise BuildError(
            f"{tarball.name} has SHA-256 {found}, not {SHA256}; "
            "it was deleted, so run the command again"
        )
    untar = ["tar", "-x", "--no-same-owner", "-I", "xz -T0", "-C", str(root), "-f"]
    select = ["--strip-components=1", "--wildcards", "--no-wildcards-match-slash"]
    run(*untar, tarball, *select, *(f"*/{folder}" for folder in FOLDERS))
    run(*untar, *downloads.glob("*.debian.tar.xz"))

    # Debian's archives were built with Debian's patches.
    patches = root / "debian/patches"
    only_ours = [f"--include={folder}/*" for folder in FOLDERS]
    for line in (patches / "series").read_text().splitlines():
        if name := line.partition("#")[0].strip():
            apply = ["apply", "--whitespace=nowarn", *only_ours]
            run("git", "--git-dir=none", *apply, patches / name, cwd=root)
    shutil.rmtree(root / "debian")


@functools.cache
def source() -> Path:
    """Return upstream's source with Debian's patches. Nothing may edit it."""

    def fill(root: Path) -> None:
        with step(f"Fetching LLVM {VERSION}"):
            unpack_source(root)

    return cached(f"source/{REVISION}", fill)

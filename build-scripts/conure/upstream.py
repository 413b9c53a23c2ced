"""The pinned upstream: its source, and Debian's build of that source."""

import functools
import hashlib
import re
import shutil
from pathlib import Path

from . import packages, settings
from .support import BuildError, cached, digest, run, step

VERSION = "22.1.8"
MAJOR = VERSION.partition(".")[0]
SO_VERSION = VERSION.rpartition(".")[0]
SHA256 = "b49b9277aef97616320b2da259e1f8174c65b0ce2fbe2e8629644a97693402fe"
REVISION = f"{VERSION}-1~deb12u1"
ORIGIN = "ORIGIN.txt"
"""In the unpacked source: which tarball and which of Debian's patches it is."""

FOLDERS = [
    *("llvm", "clang", "lld", "polly", "mlir", "openmp", "offload"),
    *("clang-tools-extra", "compiler-rt"),
    *("cmake", "libc", "libunwind", "runtimes", "third-party"),
]
BINARY_PACKAGES = [
    *("clang-{}", "clang-format-{}", "clang-tidy-{}", "clang-tools-{}"),
    *("libclang-{}-dev", "libclang-common-{}-dev", "libclang-rt-{}-dev"),
    *("libclang-cpp{}", "libclang-cpp{}-dev", "libpolly-{}-dev", "libomp-{}-dev"),
    *("lld-{}", "liblld-{}", "liblld-{}-dev", "libllvm{}", "llvm-{}", "llvm-{}-dev"),
    *("llvm-{}-linker-tools", "llvm-{}-runtime", "llvm-{}-tools"),
    *("clangd-{}", "libmlir-{}", "libmlir-{}-dev", "mlir-{}-tools"),
]


def pinned(package: str) -> str:
    """Return the apt request for one of Debian's LLVM packages; {} is the major."""
    return f"{package.format(MAJOR)}=1:{REVISION}"


@functools.cache
def stock() -> Path:
    """Return the prefix of Debian's own build, unpacked in the cache."""
    return packages.debian(*map(pinned, BINARY_PACKAGES)) / f"usr/lib/llvm-{MAJOR}"


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def download_source() -> Path:
    """Return the tarball of Debian's source package. Its patches lie beside it."""
    downloads = packages.download(pinned("llvm-toolchain-{}"), source=True)
    (tarball,) = downloads.glob("*.orig.tar.xz")
    if (found := sha256(tarball)) != SHA256:
        shutil.rmtree(downloads)
        raise BuildError(
            f"{tarball.name} has SHA-256 {found}, not {SHA256}; "
            "it was deleted, so run the command again"
        )
    return tarball


def debian_patches(tarball: Path) -> Path | None:
    file = tarball.with_name(f"llvm-toolchain-{MAJOR}_{REVISION}.debian.tar.xz")
    return file if file.exists() else None


def unpack_source(tarball: Path, root: Path) -> None:
    untar = ["tar", "-x", "--no-same-owner", "--force-local", "-C", str(root), "-f"]
    select = ["--strip-components=1", "--wildcards", "--no-wildcards-match-slash"]
    try:
        run(*untar, tarball, *select, *(f"*/{folder}" for folder in FOLDERS))
    except BuildError as error:
        raise BuildError(f"cannot unpack LLVM from {tarball}: {error}") from None
    text = (root / "cmake/Modules/LLVMVersion.cmake").read_text()
    found = ".".join(re.findall(r"set\(LLVM_VERSION_\w+ (\d+)\)", text))
    if found != VERSION:
        raise BuildError(f"{tarball} holds LLVM {found}, and Conure needs {VERSION}")
    origin = f"LLVM {VERSION}, from {tarball.name}\nSHA-256 {sha256(tarball)}\n"

    if archive := debian_patches(tarball):
        run(*untar, archive)
        patches = root / "debian/patches"
        only_ours = [f"--include={folder}/*" for folder in FOLDERS]
        for line in (patches / "series").read_text().splitlines():
            if name := line.partition("#")[0].strip():
                apply = ["apply", "--whitespace=nowarn", *only_ours]
                run("git", "--git-dir=none", *apply, patches / name, cwd=root)
        shutil.rmtree(root / "debian")
        origin += f"With the patches of Debian's llvm-toolchain-{MAJOR} {REVISION}\n"
    (root / ORIGIN).write_text(origin)


def source_from(name: str | None) -> Path:
    """Return the user's tarball unpacked, or else Debian's."""
    tarball = Path(name) if name else None

    def fill(root: Path) -> None:
        with step(f"Fetching LLVM {VERSION}"):
            unpack_source(tarball or download_source(), root)
        print((root / ORIGIN).read_text(), end="")

    key: list[object] = [REVISION, FOLDERS]
    if tarball:
        status = tarball.stat()
        key += [tarball, status.st_size, status.st_mtime_ns, debian_patches(tarball)]
    return cached(f"source/{digest(key)}", fill)


@functools.cache
def source() -> Path:
    """Return the source that the fork is laid over. Nothing may edit it."""
    return source_from(settings.current().upstream)

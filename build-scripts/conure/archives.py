"""Pack a toolchain as a tarball and as a Debian package."""

import shutil
from pathlib import Path

from . import upstream
from .distribution import VERSION
from .support import files_under, run

NAME = f"conure-{VERSION}-x86_64-linux"
TARBALL = f"{NAME}.tar.zst"
DEB = f"conure_{VERSION}_amd64.deb"
DEB_PREFIX = "usr/lib/conure"
NEEDS = ["libc6-dev", "libstdc++-12-dev"]
"""What a compiler for Debian 12 needs: the headers of the system's libraries."""
COMMANDS = [
    *("clang", "clang++", "clang-format", "clang-tidy", "clangd", "ld.lld"),
    *("llvm-config", "opt", "mlir-opt", "mlir-translate", "rustc", "cargo"),
]
"""The .deb puts these on PATH, with -conure after the name."""

CONTROL = f"""\
Package: conure
Version: {VERSION}
Architecture: amd64
Maintainer: The Conure Project
Section: devel
Priority: optional
Installed-Size: {{size}}
Depends: libc6 (>= 2.36), libstdc++6 (>= 12), {", ".join(NEEDS)}
Suggests: ocl-icd-libopencl1, perl, python3
Description: LLVM {upstream.MAJOR} toolchain with a loop optimiser that is on by default
 Clang, lld, rustc and MLIR, with SYCL and OpenMP offloading, in /{DEB_PREFIX}.
"""
PRERM = f"""\
#!/bin/sh
# Python leaves these beside its modules when root runs them.
set -e
find "$DPKG_ROOT/{DEB_PREFIX}" -name __pycache__ -prune -exec rm -r {{}} +
"""


def write_tarball(root: Path, file: Path, level: int) -> None:
    run(
        *("tar", "--create", "--sort=name", "--owner=0", "--group=0", "--force-local"),
        f"--use-compress-program=zstd -T0 -{level}",
        *("--file", file, "--directory", root.parent, root.name),
    )


def write_deb(root: Path, file: Path, level: int) -> None:
    top = root.with_name("deb")
    shutil.rmtree(top, ignore_errors=True)
    for folder in ("DEBIAN", "usr/bin", "usr/lib", "usr/share/doc"):
        (top / folder).mkdir(parents=True)
    run("cp", "--archive", "--link", root, top / DEB_PREFIX)
    for name in COMMANDS:
        if (root / "bin" / name).exists():
            (top / f"usr/bin/{name}-conure").symlink_to(f"../lib/conure/bin/{name}")
    (top / "usr/share/doc/conure").symlink_to("../../lib/conure/share/doc/conure")
    size = sum((root / name).lstat().st_size for name in files_under(root)) // 1024
    (top / "DEBIAN/control").write_text(CONTROL.format(size=size))
    (top / "DEBIAN/prerm").write_text(PRERM)
    (top / "DEBIAN/prerm").chmod(0o755)
    run("dpkg-deb", "--build", "--root-owner-group", "-Zzstd", f"-z{level}", top, file)
    shutil.rmtree(top)


def write(root: Path, folder: Path, level: int) -> None:
    """Replace the packages in folder, once all the new ones are whole."""
    files = [root.with_name(name) for name in (TARBALL, DEB, "SHA256SUMS")]
    tarball, deb, sums = files
    write_tarball(root, tarball, level)
    write_deb(root, deb, level)
    sums.write_text(run("sha256sum", TARBALL, DEB, cwd=root.parent))
    for file in files:
        shutil.move(file, folder / file.name)

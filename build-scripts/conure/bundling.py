"""Make a toolchain carry the system's libraries that it needs."""

import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

from .support import BuildError, files_under, run
from .toolchain import LICENCES

# Not lib, where the programs that users link would find them.
FOLDER = "lib/conure"
EVERYWHERE = re.compile(
    r"(lib(c|m|dl|rt|pthread|resolv|util|stdc\+\+|gcc_s)|ld-linux-x86-64)\.so"
)
RESOLVED = re.compile(r"^\t(\S+) => (.*?)(?: \(0x\w+\))?$", re.MULTILINE)


def dynamic_files(root: Path) -> list[Path]:
    """Return the programs and shared libraries under root."""

    def is_dynamic(file: Path) -> bool:
        with file.open("rb") as stream:
            header = stream.read(20)
        # A 64-bit executable or shared object for x86-64.
        return header[:5] == b"\x7fELF\2" and header[16:] in (b"\2\0>\0", b"\3\0>\0")

    files = (root / name for name in sorted(files_under(root)))
    return [file for file in files if not file.is_symlink() and is_dynamic(file)]


def foreign_libraries(file: Path, root: Path) -> dict[str, Path]:
    """Return all that file loads from outside root and that a system may lack."""
    ldd = shutil.which("ldd") or "ldd"
    listing = subprocess.run([ldd, file], env={}, capture_output=True, check=False)
    found = {}
    for name, path in RESOLVED.findall(os.fsdecode(listing.stdout)):
        if path == "not found":
            if not (root / "lib" / name).exists():
                raise BuildError(f"{file} needs {name}, which is not installed")
        elif not (EVERYWHERE.match(name) or Path(path).resolve().is_relative_to(root)):
            found[name] = Path(path).resolve()
    return found


def search_bundle(file: Path, root: Path) -> None:
    """Replace file by a copy that also looks for libraries in FOLDER."""
    path = os.path.join("$ORIGIN", os.path.relpath(root / FOLDER, file.parent))
    copy = file.with_name(f"{file.name}~")
    shutil.copy(file, copy)
    run("patchelf", "--add-rpath", path, copy)
    copy.replace(file)


@functools.cache
def owner(library: Path) -> str:
    # Debian 12 lists some of the files in /usr/lib under /lib.
    pattern = f"*{str(library).removeprefix('/usr')}"
    return run("dpkg-query", "--search", pattern).partition(":")[0]


def bundle(root: Path) -> list[str]:
    """Copy the libraries in, and return the source packages that they come from."""
    libraries: dict[str, Path] = {}
    for file in dynamic_files(root):
        foreign = foreign_libraries(file, root)
        libraries |= foreign
        if foreign and foreign.keys() & run("patchelf", "--print-needed", file).split():
            search_bundle(file, root)
    (root / FOLDER).mkdir(exist_ok=True)
    for name, library in libraries.items():
        search_bundle(Path(shutil.copy(library, root / FOLDER / name)), root)
        notice = Path("/usr/share/doc", owner(library), "copyright")
        shutil.copy(notice, root / LICENCES / f"{owner(library)}.txt")
    # Debian's notices refer to these texts.
    shutil.copytree("/usr/share/common-licenses", root / LICENCES / "common-licenses")
    fields = "${source:Package} ${source:Version}\n"
    sources = run("dpkg-query", "-W", "-f", fields, *map(owner, libraries.values()))
    return sorted(set(sources.splitlines()))

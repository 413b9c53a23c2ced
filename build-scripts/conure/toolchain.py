"""Lay out the toolchain, with hard links so that it costs no time or space."""

import os
import re
import shutil
from pathlib import Path

from . import upstream
from .support import files_under, run, write_if_changed

BINARY = re.compile(r"^bin/|^lib/[^/]*\.(a|so[.\d]*)$")
UNSHIPPED = re.compile(r"build/|cmake(/|$)|include/clang-tidy/|share/(man/|debian|gdb)")
PROJECT_FOLDER = re.compile(r"(?:include|lib/cmake)/(mlir|clang|lld|polly)\b")
PUBLIC_HEADER = re.compile(
    r"(?:src/|gen/(?:tools/)?)(?:(?:llvm|clang|mlir|polly)/)?(include/.*)"
)
RESOURCE_DIR = f"lib/clang/{upstream.MAJOR}"

DOCUMENTS = "share/doc/conure"
LICENCES = f"{DOCUMENTS}/licences"


class Toolchain:
    """The files that the toolchain shall hold, by their path in it."""

    def __init__(self, root: Path, jobs: int) -> None:
        self.root = root
        self.jobs = jobs
        self.files: dict[str, Path | bytes] = {}
        self.links: dict[str, str] = {}
        self.written: dict[str, Path | bytes] = {}

    def add(self, name: str, source: Path | bytes) -> None:
        """Add a file, or a file with this content."""
        self.links.pop(name, None)
        self.files[name] = source

    def add_licence(self, software: str, text: Path) -> None:
        self.add(f"{LICENCES}/{software}.txt", text.read_bytes())

    def link(self, name: str, target: str) -> None:
        self.files.pop(name, None)
        self.links[name] = target

    def remove(self, name: str) -> None:
        self.files.pop(name, None)
        self.links.pop(name, None)

    def add_entry(self, name: str, file: Path) -> None:
        """Add a file or link. One that leads to another folder is followed."""
        if not file.is_symlink():
            self.add(name, file)
        elif "/" not in (target := os.readlink(file)) and not file.is_dir():
            self.link(name, target)
        elif file.is_dir() and not UNSHIPPED.match(name):
            self.add_tree(name, file.resolve())
        elif file.is_file():
            self.add(name, file.resolve())

    def add_tree(self, name: str, source: Path) -> None:
        for path in files_under(source):
            self.add_entry(f"{name}/{path}".lstrip("/"), source / path)

    def add_llvm(self, products: dict[str, Path], projects: set[str]) -> None:
        """Add Debian's build, with no binary that is not known to be current."""
        self.add_tree("", upstream.stock())
        for name, file in list(self.files.items()):
            project = PROJECT_FOLDER.match(name)
            if UNSHIPPED.match(name) or (project and project[1] not in projects):
                self.remove(name)
            elif BINARY.match(name) and isinstance(file, Path):
                with file.open("rb") as stream:
                    if stream.read(2) != b"#!":
                        self.remove(name)
        for name, product in products.items():
            self.add(name, product.resolve())
        self.forget_missing_exports()

    def forget_missing_exports(self) -> None:
        """Stop the CMake packages from insisting on programs that we leave out."""
        check = re.compile(r'list\(APPEND _cmake_import_check_files.*PREFIX}/(.*)" \)')
        for name, file in list(self.files.items()):
            if name.endswith("-relwithdebinfo.cmake") and isinstance(file, Path):
                kept = check.sub(
                    lambda line: line[0] if line[1] in self.files else "",
                    file.read_text(),
                )
                self.add(name, kept.encode())

    def add_headers(self, build: Path, paths: list[str]) -> None:
        """Add those of these src/ and gen/ files that users may include."""
        for path in paths:
            resource = path.removeprefix("src/clang/lib/Headers/")
            if path.endswith("CMakeLists.txt") or not (build / path).exists():
                continue
            if header := PUBLIC_HEADER.fullmatch(path):
                self.add(header[1], (build / path).read_bytes())
            elif resource != path:
                self.add(
                    f"{RESOURCE_DIR}/include/{resource}", (build / path).read_bytes()
                )

    def resolve(self, name: str) -> str:
        while name in self.links:
            name = os.path.normpath(f"{name}/../{self.links[name]}")
        return name

    def source_of(self, name: str) -> Path:
        source = self.files[self.resolve(name)]
        assert isinstance(source, Path)
        return source

    def live_links(self) -> dict[str, str]:
        return {x: to for x, to in self.links.items() if self.resolve(x) in self.files}

    def write(self) -> None:
        """Put what was added so far on disk, so that it can be run."""
        for name, source in self.files.items():
            if self.written.get(name) is source:
                continue
            self.written[name] = source
            file = self.root / name
            if isinstance(source, bytes):
                write_if_changed(file, source)
                file.chmod(0o755 if source.startswith(b"#!") else 0o644)
            elif file.is_symlink() or not (file.exists() and same(source, file)):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.unlink(missing_ok=True)
                try:
                    file.hardlink_to(source)
                except OSError:
                    shutil.copy2(source, file)
        for name, target in self.live_links().items():
            file = self.root / name
            if not file.is_symlink() or os.readlink(file) != target:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.unlink(missing_ok=True)
                file.symlink_to(target)

    def publish(self, place: Path) -> None:
        """Put the finished toolchain in the place of the last one, all at once."""
        self.write()
        names = {*self.files, *self.live_links()}
        for name in set(files_under(self.root)) - names:
            (self.root / name).unlink()
        if identities(self.root) == identities(place):
            return
        new, old = (place.with_name(f"{place.name}.{x}") for x in ("new", "old"))
        for folder in (new, old):
            shutil.rmtree(folder, ignore_errors=True)
        run("cp", "--archive", "--link", self.root, new)
        if place.exists():
            place.rename(old)
        new.rename(place)
        shutil.rmtree(old, ignore_errors=True)


def identities(root: Path) -> dict[str, int]:
    return {name: os.lstat(f"{root}/{name}").st_ino for name in files_under(root)}


def same(first: Path, second: Path) -> bool:
    one, other = first.stat(), second.stat()
    return (one.st_size, one.st_mtime_ns) == (other.st_size, other.st_mtime_ns)

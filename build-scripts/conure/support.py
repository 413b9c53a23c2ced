"""Paths, errors and small helpers that every script uses."""

import contextlib
import fcntl
import hashlib
import os
import resource
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

REPO = Path(__file__).resolve().parents[2]
BUILD = REPO / "build"
TOOLCHAIN = BUILD / "toolchain"
CACHE = Path(
    os.environ.get("CONURE_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "conure"
).absolute()


class BuildError(Exception):
    """A failure whose message tells the user all there is to know."""


def full_disks() -> Iterator[str]:
    """Name the likely cause of a failure, which few programs do themselves."""
    for folder in filter(Path.exists, (BUILD, CACHE)):
        if shutil.disk_usage(folder).free < 2**28:
            yield f"\nThe disk of {folder} is full. Make room, and run this again."


def run_command(main: Callable[[], int]) -> NoReturn:
    """Run a script's main function, and turn failures into messages."""
    try:
        sys.exit(main())
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}{''.join(full_disks())}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to resume.")


def run(*command: str | Path, **options: Any) -> str:
    """Run a command and return its output, which is shown only on failure."""
    result = subprocess.run(command, capture_output=True, check=False, **options)
    if result.returncode:
        output = os.fsdecode(result.stdout[-2000:] + result.stderr[-6000:])
        raise BuildError(f"{shlex.join(map(str, command))[:400]} failed:\n{output}")
    return os.fsdecode(result.stdout)


def digest(*parts: object) -> str:
    """Return a short name for values whose repr() is stable."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def write_if_changed(path: Path, content: bytes) -> None:
    """Replace a file, but keep its time stamp if it has this content."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + "~")
    partial.write_bytes(content)
    partial.replace(path)


def files_under(root: Path) -> Iterator[str]:
    """Yield the relative path of every file and symbolic link under root."""
    for folder, folders, names in os.walk(root):
        prefix = folder[len(str(root)) + 1 :]
        links = [name for name in folders if os.path.islink(f"{folder}/{name}")]
        for name in names + links:
            yield f"{prefix}/{name}" if prefix else name


def require_space(needs: dict[Path, tuple[int, Path]]) -> None:
    """Check that each folder has room for its GiB, unless the path shows it filled."""
    totals: dict[int, int] = {}
    for folder, (space, filled) in needs.items():
        folder.mkdir(parents=True, exist_ok=True)
        disk = folder.stat().st_dev
        totals[disk] = totals.get(disk, 1) + (0 if filled.exists() else space)
        if (free := shutil.disk_usage(folder).free / 2**30) < totals[disk]:
            raise BuildError(
                f"the disk of {folder} has {free:.1f} GiB free, "
                f"and {totals[disk]} are needed"
            )


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


@contextlib.contextmanager
def step(title: str) -> Iterator[None]:
    """Announce a step, and say what it cost if that was noticeable."""
    print(f"== {title}", flush=True)
    wall, cpu = time.monotonic(), cpu_seconds()
    yield
    wall, cpu = time.monotonic() - wall, cpu_seconds() - cpu
    if wall >= 2:
        print(f"   {title}: {wall:.0f} s, {cpu:.0f} s of CPU", flush=True)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other builds away from path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(path.name + ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for another build that uses {path}", flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """Return a folder of the cache, made by fill() unless it is complete."""
    folder = CACHE / name
    complete = folder.with_name(folder.name + ".complete")
    if not (complete.exists() and folder.exists()):
        with locked(folder):
            if not (complete.exists() and folder.exists()):
                complete.unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                complete.touch()
    return folder

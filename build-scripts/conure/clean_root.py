"""Try the packages in a minimal Debian 12 that has no compiler and no checkout."""

import os
import shutil
from pathlib import Path

from . import archives, packages
from .support import BUILD, BuildError, cached, digest, files_under, run, step
from .toolchain import DOCUMENTS

NOBODY = "65534"


def minimal_debian() -> Path:
    def fill(root: Path) -> None:
        packages.install_system_packages(["debootstrap"])
        mirror = packages.mirrors()[packages.RELEASE]
        with step("Making a minimal Debian"):
            include = f"--include={','.join(archives.NEEDS)}"
            run(
                "debootstrap",
                "--variant=minbase",
                include,
                packages.RELEASE,
                root,
                mirror,
            )

    return cached(f"roots/{digest(archives.NEEDS)}", fill)


def run_in(root: Path, *command: str, user: str = "0") -> str:
    """Run a command in root, with no network and none of our environment."""
    # Programs find the libraries beside them through /proc.
    enter = 'mount -t proc proc "$1/proc" && exec chroot --userspec="$0" "$@"'
    return run(
        *("unshare", "--mount", "--pid", "--net", "--fork"),
        *("sh", "-c", enter, f"{user}:{user}", str(root), *command),
        env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
    )


def run_examples(root: Path, prefix: str) -> None:
    script = f"{prefix}/{DOCUMENTS}/examples/run-all"
    print(run_in(root, script, prefix, user=NOBODY), end="", flush=True)


def check(folder: Path) -> None:
    if os.geteuid():
        raise BuildError("--check must be run by root, for debootstrap and chroot")
    root = BUILD / "clean-root"
    shutil.rmtree(root, ignore_errors=True)
    run("cp", "--archive", minimal_debian(), root)
    with step("Trying the tarball"):
        (root / "opt/my tools").mkdir()
        run("tar", "-xf", folder / archives.TARBALL, "-C", root / "opt/my tools")
        run_examples(root, f"/opt/my tools/{archives.NAME}")
        shutil.rmtree(root / "opt/my tools")
    with step("Trying the .deb"):
        before = set(files_under(root / "usr"))
        shutil.copy(folder / archives.DEB, root / "tmp")
        run_in(root, "dpkg", "--install", f"/tmp/{archives.DEB}")
        run_examples(root, f"/{archives.DEB_PREFIX}")
        for name in archives.COMMANDS:
            run_in(root, f"{name}-conure", "--version", user=NOBODY)
        run_in(root, "dpkg", "--remove", "conure")
        if left := set(files_under(root / "usr")) - before:
            raise BuildError(f"removing the .deb leaves {', '.join(sorted(left))}")
    shutil.rmtree(root)

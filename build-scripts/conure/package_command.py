"""Build the toolchain, then write a tarball and a .deb of it to build/packages."""

import argparse
import os
import shutil
from pathlib import Path

from . import (
    archives,
    build_command,
    bundling,
    clean_root,
    component,
    distribution,
    fast_clang,
    packages,
    settings,
)
from .support import BUILD, BuildError, locked, require_space, run, step


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    build_command.add_jobs_option(parser)
    add = parser.add_argument
    add("--check", action="store_true", help="then try them in a minimal Debian")
    add("--quick", action="store_true", help="no BOLT and little compression")
    add("--no-build", action="store_true", help="pack the toolchain as it is")
    add("--output", type=Path, default=BUILD / "packages", metavar="DIR")
    parser.set_defaults(components="all", from_source=None, targets=None, tarball=None)
    return parser.parse_args()


def prepare(root: Path, options: argparse.Namespace) -> None:
    distribution.assemble(root)
    fast_clang.add(root, options.jobs, bolt=not options.quick)
    with step("Bundling libraries"):
        sources = bundling.bundle(root)
    with (root / distribution.MANIFEST).open("a") as manifest:
        print(
            f"\nThe sources in Debian 12 of what {bundling.FOLDER} holds:",
            file=manifest,
        )
        print(*sources, sep="\n", file=manifest)
    run("chmod", "-R", "a+rX,go-w", root)


def main() -> int:
    options = parse_options()
    os.umask(0o022)
    if settings.current().from_source:
        raise BuildError(
            "packages are made from the quick build, which has Rust: "
            "run build-scripts/build --no-from-source first"
        )
    if not options.no_build:
        build_command.build(options)
    elif "clang" not in component.chosen(settings.current()):
        raise BuildError("a package needs the component clang")
    packages.install_system_packages(["patchelf", "zstd"])

    folder = options.output.resolve()
    work = BUILD / "package"
    require_space({BUILD: (3, work), folder: (1, work)})
    with locked(work):
        try:
            prepare(work / archives.NAME, options)
            with step("Compressing"):
                archives.write(work / archives.NAME, folder, 1 if options.quick else 10)
        finally:
            shutil.rmtree(work, ignore_errors=True)
        if options.check:
            clean_root.check(folder)
    print(f"The packages are in {folder}")
    return 0

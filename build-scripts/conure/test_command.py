"""Build the toolchain if needed, then run the lint checks and the tests."""

import argparse
from collections import Counter
from pathlib import Path

from . import build_command, packages, suites
from .lint import lint
from .support import REPO, BuildError, step


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    build_command.add_options(parser)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="run only these tests, and no lint")
    add("--filter", metavar="REGEX", help="run only tests that match, and no lint")
    add("--lint", action="store_true", help="run only lint, on the paths if given")
    add("--fix", action="store_true", help="like --lint, and reformat the files")
    add("--no-build", action="store_true", help="use the toolchain as it is")
    add("-a", "--show-all", action="store_true", help="show passing tests' output")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    paths = [path.absolute() for path in options.paths]
    for path in paths:
        if not (path.exists() and path.is_relative_to(REPO)):
            raise BuildError(f"{path} is not in the repository")
    if options.no_build:
        chosen = build_command.chosen_components(options.components)
    else:
        _, chosen = build_command.build(options)

    totals: Counter[str] = Counter()
    only_lint = options.lint or options.fix
    if only_lint or not (paths or options.filter):
        with step("Lint"):
            for tool, passed in lint(
                paths or [REPO], options.jobs, options.fix
            ).items():
                print(f"{'PASS' if passed else 'FAIL'}: {tool}", flush=True)
                totals["passed" if passed else "failed"] += 1
    if not only_lint:
        parts = chosen.values()
        packages.install_system_packages(
            x for part in parts for x in part.test_packages
        )
        folders = [REPO / folder for part in parts for folder in part.tests]
        tests = suites.own_tests(
            list(chosen), paths or list(filter(Path.exists, folders))
        )
        lit_options = [f"-j{options.jobs}", f"--filter={options.filter or '.'}"]
        lit_options += ["--show-all"] if options.show_all else []
        with step("Testing"):
            totals += suites.run_lit(tests, lit_options)

    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    return 1 if totals["failed"] else 0

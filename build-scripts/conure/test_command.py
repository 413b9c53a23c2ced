"""Build the toolchain if needed, then run the lint checks and the tests."""

import argparse
from collections import Counter
from pathlib import Path

from . import build_command, component, packages, suites
from .component import Component
from .lint import lint
from .support import REPO, BuildError, step
from .upstream_suites import run_upstream_tests


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    build_command.add_options(parser)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="run only these tests, and no lint")
    add("--filter", metavar="REGEX", help="run only tests that match, and no lint")
    add("--lint", action="store_true", help="run only lint, on the paths if given")
    add("--fix", action="store_true", help="like --lint, and reformat the files")
    add(
        "--upstream",
        action="store_true",
        help="also run upstream's tests of what we patch, or only those at the paths",
    )
    add("--no-build", action="store_true", help="use the toolchain as it is")
    add("-a", "--show-all", action="store_true", help="show passing tests' output")
    return parser.parse_args()


def repository_paths(paths: list[Path]) -> list[Path]:
    resolved = [path.resolve() for path in paths]
    for path in resolved:
        if not (path.exists() and path.is_relative_to(REPO)):
            raise BuildError(f"{path} is not in the repository")
    return resolved


def run_lint(options: argparse.Namespace) -> Counter[str]:
    folders = repository_paths(options.paths) or [REPO]
    with step("Lint"):
        verdicts = lint(folders, options.jobs, options.fix)
    for tool, passed in verdicts.items():
        print(f"{'PASS' if passed else 'FAIL'}: {tool}", flush=True)
    return Counter("passed" if passed else "failed" for passed in verdicts.values())


def run_tests(
    options: argparse.Namespace, chosen: dict[str, Component]
) -> Counter[str]:
    parts = chosen.values()
    packages.install_system_packages(x for part in parts for x in part.test_packages)
    lit_options = [f"-j{options.jobs}"]
    if options.filter:
        lit_options += [f"--filter={options.filter}", "--allow-empty-runs"]
    if options.upstream and options.paths:
        return run_upstream_tests(list(map(str, options.paths)), set(), lit_options)

    folders = [REPO / folder for part in parts for folder in part.tests]
    paths = repository_paths(options.paths) or list(filter(Path.exists, folders))
    detail = "--show-all" if options.show_all else "--verbose"
    with step("Testing"):
        tests = suites.own_tests(list(chosen), paths)
        totals = Counter(suites.run_lit(tests, [detail, *lit_options]).values())
    if not options.paths:
        patterns = [
            x for part in parts for x in part.upstream_tests if options.upstream
        ]
        projects = {"llvm", *(name for part in parts for name in part.projects)}
        with step("Testing with upstream's tests"):
            totals += run_upstream_tests(patterns, projects, lit_options)
    return totals


def main() -> int:
    options = parse_options()
    if options.no_build:
        chosen = component.chosen(build_command.choose_settings(options))
    else:
        chosen = build_command.build(options)

    totals: Counter[str] = Counter()
    only_lint = options.lint or options.fix
    if only_lint or not (options.paths or options.filter):
        totals += run_lint(options)
    if not only_lint:
        totals += run_tests(options, chosen)

    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    return 0 if totals["passed"] and not totals["failed"] else 1

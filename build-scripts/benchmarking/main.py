"""Builds the loop benchmarks with each compiler, times them in turn and checks their results."""

import argparse
import platform
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from . import chart, contenders, report, subject
from .contenders import TITLES, Contenders
from .subject import ROOT, Failure, Level, words
from .suite import SUITES, Kernel, read_suite
from .timing import EXACT, Results, Row, Timer

DOCS = ROOT / "docs/benchmarks.md"
CHARTED = (str(Level("3", "native")), "kernels", "large")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Lists are separated by commas. @FILE reads arguments from a file, one a line.",
        fromfile_prefix_chars="@",
    )
    parser.add_argument(
        "step",
        nargs="?",
        default="all",
        choices=["all", "build", "time", "report", "docs"],
        help="'time' compiles nothing; 'report' prints the saved results and 'docs' writes "
        "them to docs/ (default: build and time)",
    )
    for name, default in [
        ("suites", ",".join(SUITES)),
        ("kernels", "*"),
        ("sizes", "*"),
        ("compilers", ",".join(name for name in TITLES if name != "parallel")),
        ("opt", "3"),
        ("march", "native"),
    ]:
        parser.add_argument(
            f"--{name}", type=words, default=default, help=f"default: {default}"
        )
    parser.add_argument(
        "--budget",
        type=float,
        default=0.02,
        metavar="SECONDS",
        help="repeat each build of a kernel for this long (default: 0.02)",
    )
    parser.add_argument(
        "--clock",
        choices=["wall", "cpu"],
        default="wall",
        help="'cpu' counts one thread's time, for a busy machine",
    )
    parser.add_argument(
        "-j", "--jobs", type=int, default=1, help="compilers to run at once"
    )
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build/bench", metavar="DIR"
    )
    subject.add_arguments(parser)
    contenders.add_arguments(parser)
    options = parser.parse_args()
    subject.check_names(parser, options.suites, SUITES)
    subject.check_names(parser, options.compilers, TITLES)
    if options.clock == "cpu" and "parallel" in options.compilers:
        parser.error("-fpolly=parallel needs --clock wall")
    options.work = options.work.absolute()
    return options


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def select(options: argparse.Namespace, field: Contenders) -> list[Kernel]:
    chosen = []
    for kernel in (kernel for suite in options.suites for kernel in read_suite(suite)):
        cases = {
            name: sizes
            for name, sizes in kernel.cases.items()
            if matches(name, options.sizes)
        }
        if cases and matches(kernel.name, options.kernels) and field.lineup(kernel):
            chosen.append(replace(kernel, cases=cases))
    if not chosen:
        raise Failure("no kernel fits these suites, kernels and sizes")
    return chosen


def build(
    options: argparse.Namespace, field: Contenders, plan: list[tuple[Level, Kernel]]
) -> None:
    recipes = [contenders.timer()]
    recipes += [
        field.recipe(k, name, level) for level, k in plan for name in field.lineup(k)
    ]
    stale = {out: r for r in recipes if not (out := r.output(options.work)).exists()}

    def make(index: int, recipe: contenders.Recipe) -> None:
        print(f"[{index + 1}/{len(stale)}] {recipe.name}", file=sys.stderr)
        recipe.make(options.work)

    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(make, range(len(stale)), stale.values()))


def processor() -> str:
    info = dict(re.findall(r"(?m)^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    if "model name" not in info:
        return platform.machine()
    return f"{info['model name']} (family {info.get('cpu family')}, model {info.get('model')})"


def time_all(
    options: argparse.Namespace,
    field: Contenders,
    plan: list[tuple[Level, Kernel]],
    results: Results,
) -> list[Row]:
    def built(recipe: contenders.Recipe) -> Path:
        if not (path := recipe.output(options.work)).exists():
            raise Failure(
                f"{recipe.name} is not up to date: run 'build' with the same options"
            )
        return path

    results.setup["Processor"] = processor()
    for name in {name for _, kernel in plan for name in field.lineup(kernel)}:
        if name in ("conure", *contenders.PEERS):
            results.setup[TITLES[name]] = field.version(name)
    timer = Timer(built(contenders.timer()), options.clock, options.budget)
    rows = []
    for level, kernel in plan:
        libraries = {
            name: built(field.recipe(kernel, name, level))
            for name in field.lineup(kernel)
        }
        for case, sizes in kernel.cases.items():
            row = Row(str(level), kernel.suite, kernel.name, case, sizes)
            timer.measure(kernel, row, libraries)
            results.add(row)
            rows.append(row)
            if sys.stderr.isatty():
                times = [
                    f"{name} {report.duration(time)}"
                    for name, time in row.seconds.items()
                ]
                print(kernel.name, case, *times, sep="  ", file=sys.stderr)
    return rows


def write_chart(results: Results, path: Path) -> None:
    rows = [
        row
        for row in results.rows.values()
        if (row.level, row.suite, row.case) == CHARTED
    ]
    if rows:
        path.write_text(chart.draw(rows))


def write_docs(results: Results) -> None:
    begin, end = "<!-- begin results -->\n", "<!-- end results -->\n"
    before, _, rest = DOCS.read_text().partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise Failure(f"{DOCS} has lost the comments that mark its results")
    setup = report.table(
        ["Measured with", ""], [list(pair) for pair in results.setup.items()], 2
    )
    tables = report.sections(results.rows.values(), fold=True)
    DOCS.write_text(f"{before}{begin}\n{setup}\n{tables}\n{end}{after}")
    write_chart(results, DOCS.with_suffix(".svg"))


def run(options: argparse.Namespace) -> int:
    options.work.mkdir(parents=True, exist_ok=True)
    results = Results(options.work / "results.json")
    if options.step in ("report", "docs"):
        if not results.rows:
            raise Failure(f"{results.path} holds no results: time the kernels first")
        if options.step == "docs":
            write_docs(results)
        else:
            print(report.sections(results.rows.values(), fold=False))
        return 0
    field = Contenders(options)
    if absent := [name for name in field.missing if name in options.compilers]:
        print(f"not found, so left out: {', '.join(absent)}", file=sys.stderr)
    levels = [Level(opt, march) for opt in options.opt for march in options.march]
    plan = [(level, kernel) for level in levels for kernel in select(options, field)]
    if options.step != "time":
        build(options, field, plan)
    if options.step == "build":
        return 0
    rows = time_all(options, field, plan, results)
    print(report.sections(rows, fold=False))
    write_chart(results, options.work / "chart.svg")
    faults = [(row, name) for row in rows for name in row.faults if name in EXACT]
    for row, name in faults:
        where = f"{row.suite}/{row.kernel}, {row.case}, {row.level}"
        print(f"FAIL: {where}: {TITLES[name]}: {row.faults[name]}", file=sys.stderr)
    return 1 if faults else 0


def main() -> int:
    try:
        return run(parse_arguments())
    except Failure as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 1

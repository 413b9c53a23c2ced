"""Compiles a batch of programs with the optimiser on and off, runs both, and reports faults."""

import bisect
import itertools
import os
import re
import resource
import shlex
import signal
import subprocess
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from benchmarking.subject import SUFFIXES, Failure

from .cases import choose_cases
from .model import FORMS
from .shapes import generate
from .write_c import CppWriter, CWriter
from .write_rust import RustWriter

RUNTIME = Path(__file__).resolve().parent / "runtime"
PRELUDES = {
    "c": '#include "prelude.h"\n',
    "cpp": '#include "containers.h"\n',
    "rust": 'include!("prelude.rs");\n',
}
WRITERS: dict[str, type[CWriter | RustWriter]] = {
    "c": CWriter,
    "cpp": CppWriter,
    "rust": RustWriter,
}
HARDENED = "-D_GLIBCXX_ASSERTIONS"
# Seconds of processor time: what the optimiser may add to one function, what it
# may add to each of a batch before the batch is searched, and when to give up.
SLOW_SECONDS, USUAL_SECONDS, HUNG_SECONDS = 2, 0.1, 90


@dataclass
class Sample:
    number: int
    form: str
    source: str
    cases: list[str]

    @property
    def script(self) -> str:
        return f"program {self.number}\n" + "".join(self.cases)


@dataclass
class Setup:
    """How one batch is built and run. The commands lack their input and output."""

    language: str
    title: str
    off: list[str]
    on: list[str]
    driver: list[str]
    nm: Path
    # Compile time is promised only for plans that the cost model chooses.
    timed: bool

    @property
    def source_name(self) -> str:
        return "nests" + SUFFIXES[self.language]

    def compile_command(self, side: str) -> list[str]:
        return [
            *(self.on if side == "on" else self.off),
            self.source_name,
            "-o",
            f"{side}.so",
        ]

    @property
    def run_command(self) -> list[str]:
        return [*self.driver, "./off.so", "./on.so"]


def make_sample(seed: int, number: int, setup: Setup, most_iterations: int) -> Sample:
    random, language = Random(f"{seed} {number}"), setup.language
    form = random.choice([form for form in FORMS if form.language == language])
    if HARDENED in setup.off and form.layout != "typed":
        form = replace(form, checked=True)
    while True:
        program = generate(random, number, form)
        if cases := choose_cases(random, program, most_iterations):
            return Sample(
                number, form.name, WRITERS[language](random, program).source(), cases
            )


@dataclass
class Fault:
    sample: Sample
    what: str


@dataclass
class Outcome:
    faults: list[Fault] = field(default_factory=list)
    transformed: set[int] = field(default_factory=set)
    # "runs", "stopped", and "silent" for functions that changed without a remark.
    counts: Counter[str] = field(default_factory=Counter)
    seconds: float = 0

    def merge(self, other: "Outcome") -> "Outcome":
        return Outcome(
            self.faults + other.faults,
            self.transformed | other.transformed,
            self.counts + other.counts,
            self.seconds + other.seconds,
        )


@dataclass
class Compilation:
    failed: bool
    log: str
    seconds: float


def write_files(setup: Setup, samples: list[Sample], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in RUNTIME.iterdir():
        if path.suffix == (".rs" if setup.language == "rust" else ".h"):
            (folder / path.name).write_bytes(path.read_bytes())
    sources = "".join(sample.source for sample in samples)
    (folder / setup.source_name).write_text(PRELUDES[setup.language] + sources)


def save_reproducer(setup: Setup, fault: Fault, folder: Path) -> None:
    write_files(setup, [fault.sample], folder)
    (folder / "cases.txt").write_text(fault.sample.script)
    (folder / "fault.txt").write_text(fault.what + "\n")
    lines = ["#!/bin/sh -e", 'cd "$(dirname "$0")"']
    lines += [shlex.join(setup.compile_command(side)) for side in ("off", "on")]
    lines += [shlex.join(setup.run_command) + " < cases.txt\n"]
    (folder / "run.sh").write_text("\n".join(lines))
    (folder / "run.sh").chmod(0o755)


def compile_side(setup: Setup, side: str, folder: Path) -> Compilation:
    with subprocess.Popen(
        setup.compile_command(side), cwd=folder, stderr=subprocess.PIPE, text=True
    ) as compiler:
        resource.prlimit(
            compiler.pid, resource.RLIMIT_CPU, (HUNG_SECONDS, HUNG_SECONDS)
        )
        assert compiler.stderr
        log = compiler.stderr.read()
        _, compiler.returncode, usage = os.wait4(compiler.pid, 0)
    return Compilation(compiler.returncode != 0, log, usage.ru_utime + usage.ru_stime)


def remarked(samples: list[Sample], log: str) -> set[int]:
    """The programs that a remark points into. The prelude is line 1."""
    ends = list(itertools.accumulate(sample.source.count("\n") for sample in samples))
    lines = re.findall(r"(?m)^nests\.\w+:(\d+):\d+: remark", log)
    return {samples[bisect.bisect_left(ends, int(line) - 1)].number for line in lines}


def resized(setup: Setup, folder: Path) -> set[int]:
    """The programs whose kernel has a different size with the optimiser on."""

    def sizes(side: str) -> set[tuple[str, str]]:
        listing = subprocess.check_output(
            [setup.nm, "-P", folder / f"{side}.so"], text=True
        )
        return set(re.findall(r"(?m)^k(\d+) \w \w+ (\w+)", listing))

    return {int(number) for number, _ in sizes("on") - sizes("off")}


def execute(
    setup: Setup, samples: list[Sample], folder: Path, outcome: Outcome
) -> None:
    """Runs the driver, and again after each program that brings it down."""
    waiting = {sample.number: sample for sample in samples}
    while waiting:
        script = "".join(sample.script for sample in waiting.values())
        done = subprocess.run(
            setup.run_command, cwd=folder, input=script, capture_output=True, text=True
        )
        if done.returncode > 0 or (done.returncode and not done.stdout):
            raise Failure(f"the driver failed in {folder}:\n{done.stderr}")
        events = [line.split(" ", 2) for line in done.stdout.splitlines()]
        found: dict[int, str] = {}
        for number, case, event in events:
            outcome.counts["runs"] += event == "on"
            outcome.counts["stopped"] += event == "stopped"
            if event.startswith("differs"):
                found.setdefault(int(number), f"case {case} {event}")
        last, case, side = events[-1]
        if done.returncode:
            cause = signal.Signals(-done.returncode).name.replace("SIGVTALRM", "a hang")
            found.setdefault(
                int(last), f"case {case} ends in {cause} with the optimiser {side}"
            )
        outcome.faults += [
            Fault(waiting[number], what) for number, what in found.items()
        ]
        waiting = {
            number: sample for number, sample in waiting.items() if number > int(last)
        }


def check(setup: Setup, samples: list[Sample], folder: Path) -> Outcome:
    """Tests the programs together, and halves the batch if it compiles slowly or not at all."""
    write_files(setup, samples, folder)
    off = compile_side(setup, "off", folder)
    if off.failed:
        raise Failure(f"{shlex.join(setup.off)} failed in {folder}:\n{off.log[:4000]}")
    on = compile_side(setup, "on", folder)
    if on.failed and not samples:
        raise Failure(
            f"{shlex.join(setup.on)} fails even on an empty file:\n{on.log[:4000]}"
        )
    extra = on.seconds - off.seconds
    slow = setup.timed and extra > SLOW_SECONDS + USUAL_SECONDS * (len(samples) - 1)
    if (on.failed or slow) and len(samples) > 1:
        half = len(samples) // 2
        outcome = check(setup, samples[:half], folder).merge(
            check(setup, samples[half:], folder)
        )
        if on.failed and not outcome.faults:
            raise Failure(
                f"the compiler fails on a batch but on neither half:\n{on.log[-4000:]}"
            )
        return outcome
    outcome = Outcome(seconds=extra)
    if on.failed:
        check(setup, [], folder)
        outcome.faults.append(
            Fault(samples[0], f"the compiler fails or hangs\n{on.log}")
        )
        return outcome
    if slow and samples:
        outcome.faults.append(
            Fault(samples[0], f"the optimiser adds {extra:.1f} s to compiling")
        )
    changed = resized(setup, folder)
    # rustc's remarks do not say which function they are about.
    outcome.transformed = (
        changed if setup.language == "rust" else remarked(samples, on.log)
    )
    outcome.counts["silent"] = len(changed - outcome.transformed)
    execute(setup, samples, folder, outcome)
    return outcome

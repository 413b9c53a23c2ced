"""Runs random loop nests with the optimiser on and off, and saves each one that differs."""

import argparse
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from benchmarking import subject
from benchmarking.contenders import Recipe
from benchmarking.subject import ROOT, SUFFIXES, Failure, Level, Subject, words

from .batch import (
    HARDENED,
    RUNTIME,
    Outcome,
    Sample,
    Setup,
    check,
    make_sample,
    save_reproducer,
)

MODES = {
    "tiles": ["-polly-nest-always", "-polly-nest-small-tiles"],
    "always": ["-polly-nest-always"],
    "default": [],
}
AARCH64 = ["--target=aarch64-linux-gnu", "-fuse-ld=lld"]
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Lists are separated by commas; each batch takes one entry of each, so a repeated "
        "entry is taken more often. @FILE reads arguments from a file, one a line.",
        fromfile_prefix_chars="@",
    )
    for name, number, meaning in [
        ("programs", 240, "how many to test"),
        ("seed", 1, "the same seed and options give the same programs"),
        ("batch", 40, "programs in one file"),
        ("iterations", 300_000, "the most that one run makes"),
        ("jobs", 1, "batches to test at once"),
    ]:
        parser.add_argument(
            f"--{name}", type=int, default=number, help=f"{meaning} ({number})"
        )
    for name, default in [
        ("languages", "c,cpp,rust"),
        ("modes", "tiles,always,tiles,default"),
        ("opt", "2,3"),
        ("march", "default,x86-64-v3,native"),
    ]:
        parser.add_argument(
            f"--{name}", type=words, default=default, help=f"default: {default}"
        )
    parser.add_argument(
        "--aarch64", action="store_true", help="run C and C++ under qemu-user"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "build/fuzz", metavar="DIR")
    subject.add_arguments(parser)
    options = parser.parse_args()
    subject.check_names(parser, options.languages, SUFFIXES)
    subject.check_names(parser, options.modes, MODES)
    if min(options.programs, options.batch, options.iterations, options.jobs) < 1:
        parser.error("--programs, --batch, --iterations and --jobs must be positive")
    if options.aarch64:
        options.languages = [
            language for language in options.languages if language != "rust"
        ]
        options.march = ["default"]
        if not options.languages:
            parser.error("--aarch64 covers only c and cpp")
        if not shutil.which(QEMU[0]):
            parser.error(
                "--aarch64 needs Debian's qemu-user and libstdc++-12-dev-arm64-cross"
            )
    options.out = options.out.absolute()
    return options


class Campaign:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.subject = Subject(options)
        options.out.mkdir(parents=True, exist_ok=True)
        # The driver owes nothing to the optimiser under test.
        compiler = ["c++"]
        if options.aarch64:
            compiler = [*self.subject.compiler("cpp"), *options.off, *AARCH64]
        text = (RUNTIME / "driver.cpp").read_text() + (RUNTIME / "inputs.h").read_text()
        command = [*compiler, "-std=c++17", "-O2", "-pthread", "-rdynamic"]
        recipe = Recipe("driver", command, [str(RUNTIME / "driver.cpp"), "-ldl"], text)
        self.driver = [
            *(QEMU if options.aarch64 else []),
            str(recipe.make(options.out)),
        ]

    def setup(self, batch: int) -> Setup:
        options = self.options
        random = Random(f"{options.seed} batch {batch}")
        language = options.languages[batch % len(options.languages)]
        mode = options.modes[batch // len(options.languages) % len(options.modes)]
        level = Level(random.choice(options.opt), random.choice(options.march))
        if language == "rust":
            extra = random.choice([[], [], ["-Coverflow-checks"]])
            flags = ["--crate-type=cdylib", "--cap-lints=allow", "-Ccodegen-units=1"]
            flags += ["-Cstrip=debuginfo"]
            forced = [f"-Cllvm-args={option}" for option in MODES[mode]]
        else:
            extra = random.choice(
                [[], [], [], ["-g"], ["-fno-math-errno"], ["-ffp-contract=off"]]
            )
            extra += [HARDENED] if language == "cpp" and random.random() < 0.25 else []
            extra += AARCH64 if options.aarch64 else []
            flags = ["-shared", "-fPIC", "-fvisibility=hidden", "-w", "-lm"]
            flags += ["-fno-caret-diagnostics", "-fno-crash-diagnostics"]
            forced = [word for option in MODES[mode] for word in ("-mllvm", option)]
            forced += ["-Rpass=polly"]
        return Setup(
            language,
            " ".join([language, str(level), *extra, f"({mode})"]),
            off=self.subject.command(language, level, on=False) + flags + extra,
            on=self.subject.command(language, level, on=True) + flags + extra + forced,
            driver=self.driver,
            nm=self.subject.bin / "llvm-nm",
            timed=not MODES[mode],
        )

    def run_batch(self, batch: int) -> tuple[Setup, list[Sample], Outcome]:
        options, setup = self.options, self.setup(batch)
        numbers = range(options.programs)[
            batch * options.batch : (batch + 1) * options.batch
        ]
        samples = [
            make_sample(options.seed, n, setup, options.iterations) for n in numbers
        ]
        folder = options.out / f"batch-{options.seed}-{batch}"
        outcome = check(setup, samples, folder)
        shutil.rmtree(folder)
        return setup, samples, outcome

    def run(self) -> int:
        options, total = self.options, Outcome()
        tested: Counter[str] = Counter()
        transformed: Counter[str] = Counter()
        with ThreadPoolExecutor(options.jobs) as pool:
            batches = range(-(-options.programs // options.batch))
            for setup, samples, outcome in pool.map(self.run_batch, batches):
                count = f"{len(outcome.transformed)} of {len(samples)} transformed"
                print(
                    f"[{samples[-1].number + 1}/{options.programs}] {setup.title}: {count}"
                )
                for fault in outcome.faults:
                    folder = options.out / f"fault-{options.seed}-{fault.sample.number}"
                    shutil.rmtree(folder, ignore_errors=True)
                    save_reproducer(setup, fault, folder)
                    print(f"FAIL: {folder}/run.sh: {fault.what.splitlines()[0]}")
                sys.stdout.flush()
                for sample in samples:
                    form = f"{setup.language} {sample.form}"
                    tested[form] += 1
                    transformed[form] += sample.number in outcome.transformed
                total = total.merge(outcome)
        print(
            "Transformed:",
            ", ".join(f"{f} {transformed[f]}/{tested[f]}" for f in sorted(tested)),
        )
        print(
            f"{options.programs} programs: {len(total.transformed)} transformed, "
            f"{total.counts['silent']} more changed without a remark; "
            f"{total.counts['runs']} runs, of which {total.counts['stopped']} stopped half way; "
            f"{1000 * total.seconds / options.programs:.0f} ms more to compile each"
        )
        failed = len({fault.sample.number for fault in total.faults})
        print(f"{options.programs - failed} passed, {failed} failed")
        return 1 if failed else 0


def main() -> int:
    try:
        return Campaign(parse_arguments()).run()
    except Failure as failure:
        print(f"fuzz: {failure}", file=sys.stderr)
        return 1

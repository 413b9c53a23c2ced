"""The compilers under test, and the flags that turn the loop optimiser on and off."""

import argparse
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUFFIXES = {"c": ".c", "cpp": ".cpp", "rust": ".rs"}


class Failure(Exception):
    """Ends the run with a message for the user."""


def words(text: str) -> list[str]:
    return text.split(",")


def check_names(
    parser: argparse.ArgumentParser, given: list[str], known: Collection[str]
) -> None:
    for name in given:
        if name not in known:
            parser.error(f"'{name}' is not one of {', '.join(known)}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the compilers under test (write flags as --on='-a -b')"
    )
    group.add_argument(
        "--toolchain",
        type=Path,
        default=ROOT / "build/toolchain",
        metavar="DIR",
        help="holds bin/clang (default: build/toolchain)",
    )
    group.add_argument(
        "--rustc", type=Path, metavar="PATH", help="default: the toolchain's"
    )
    for name, default, effect in [
        ("on", "", "clang's flags with the optimiser on"),
        ("off", "-fno-polly", "clang's flags with it off"),
        ("rust-on", "", "rustc's flags with it on"),
        ("rust-off", "-Cllvm-args=-polly=false", "rustc's flags with it off"),
    ]:
        group.add_argument(
            f"--{name}",
            type=shlex.split,
            default=default,
            metavar="FLAGS",
            help=f"{effect} (default: {default or 'none'})",
        )


@dataclass(frozen=True)
class Level:
    """An optimisation level and a processor; "default" names none."""

    opt: str
    march: str

    def flags(self, language: str = "c") -> list[str]:
        opt, march = (
            ("-Copt-level=", "-Ctarget-cpu=")
            if language == "rust"
            else ("-O", "-march=")
        )
        return [opt + self.opt] + (
            [] if self.march == "default" else [march + self.march]
        )

    def __str__(self) -> str:
        return " ".join(self.flags())


class Subject:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.bin: Path = options.toolchain.absolute() / "bin"

    def compiler(self, language: str) -> list[str]:
        path, *flags = {
            "c": [str(self.bin / "clang")],
            "cpp": [str(self.bin / "clang++"), "-std=c++20"],
            "rust": [
                str((self.options.rustc or self.bin / "rustc").absolute()),
                "--edition=2021",
            ],
        }[language]
        if not Path(path).exists():
            raise Failure(
                f"{path} does not exist: run build-scripts/build or give --toolchain"
            )
        return [path, *flags]

    def command(self, language: str, level: Level, *, on: bool) -> list[str]:
        switch = ("rust_" if language == "rust" else "") + ("on" if on else "off")
        return [
            *self.compiler(language),
            *level.flags(language),
            *getattr(self.options, switch),
        ]

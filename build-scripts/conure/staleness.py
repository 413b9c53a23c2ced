"""Find which of Debian's objects the fork makes stale, and generate headers."""

import re
import shlex
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import upstream
from .includes import IncludeGraph
from .plan import Generate, Plan
from .series import content
from .support import BuildError, cached, digest, files_under, run, write_if_changed

GENERATED_HEADER = re.compile(r"gen/(?:tools/\w+/)?(include/.*)")
BEYOND_REUSE = re.compile(r"/utils/TableGen/|/mlir-tblgen/|/include/.*\.(in|cmake)$")
OPTION_TABLE = "gen/tools/clang/include/clang/Options/Options.inc"
OPTION_HEADER = re.compile(r"/include/(llvm/Option/|clang/Options/Options\.)")
# OPT_LIST is a macro of ASTContext.h.
OPTION = re.compile(rb"\bOPT_(?!LIST\b)|\bLastOption\b|Options/Options\.inc")


def shipped(path: str) -> Path | None:
    """Return Debian's copy of a generated header, if it has one."""
    match = GENERATED_HEADER.fullmatch(path)
    file = upstream.stock() / match[1] if match else None
    return file if file and file.exists() else None


class Analysis:
    """The effect of changed files on a plan, for the work tree in build/src."""

    def __init__(self, build: Path, plan: Plan, changes: list[str], jobs: int) -> None:
        self.build, self.plan, self.jobs = build, plan, jobs
        self.changed = {f"src/{path}" for path in changes}
        if beyond := sorted(filter(BEYOND_REUSE.search, self.changed)):
            raise BuildError(
                f"{beyond[0]} was changed, but this build runs Debian's generators "
                "and uses Debian's configuration headers"
            )
        commands = {step.flags for step in plan.compiles.values()}
        commands |= {" ".join(step.command) for step in plan.generators.values()}
        pattern = re.compile(r"-(?:I|isystem) ?(?:@HOME@/)?((?:src|gen)/\S*)")
        folders = {str(Path(x)) for text in commands for x in pattern.findall(text)}
        files = {f"src/{name}" for name in files_under(build / "src")}
        files |= self.changed | set(plan.generators) | set(plan.configured)
        self.graph = IncludeGraph(files, folders, self.text)
        self.made: dict[str, Path] = {}

        inputs = {x for step in plan.generators.values() for x in self.sources(step)}
        touched = self.graph.dependents(inputs, self.changed)
        self.regenerated = {
            path
            for path, step in plan.generators.items()
            if touched.intersection(step.inputs)
        }
        self.generate(filter(shipped, self.regenerated))
        self.changed |= {
            path
            for path in self.regenerated
            if not (stock := shipped(path)) or content(stock) != self.text(path)
        }

    def text(self, path: str) -> bytes:
        """Return a file's text, which is empty if it is still to be generated."""
        if not path.startswith("gen/"):
            return content(self.build / path) or b""
        if file := self.made.get(path) or shipped(path):
            return file.read_bytes()
        return self.plan.configured.get(path, b"")

    def sources(self, step: Generate) -> list[str]:
        return [path for path in step.inputs if path.startswith("src/")]

    def run_generator(self, step: Generate) -> None:
        sources = sorted(self.graph.closure(self.sources(step)))
        key = digest(step.command, [(path, self.text(path)) for path in sources])

        def fill(folder: Path) -> None:
            print(f"   generating {step.outputs[0]}", flush=True)
            (folder / "src").symlink_to(self.build / "src")
            (folder / "gen").mkdir()
            (folder / "gen/bin").symlink_to(upstream.stock() / "bin")
            for path in step.outputs:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
            # Debian ships only llvm-tblgen, which does all that the smaller one does.
            words = (
                word.replace("/llvm-min-tblgen", "/llvm-tblgen").replace(
                    "@HOME@", str(folder)
                )
                for word in step.command
            )
            run("sh", "-c", " ".join(x if x == "&&" else shlex.quote(x) for x in words))
            (folder / "src").unlink()

        folder = cached(f"generated/{key}", fill)
        self.made |= {path: folder / path for path in step.outputs}

    def generate(self, paths: Iterable[str]) -> None:
        steps = [self.plan.generators[path] for path in paths if path not in self.made]
        distinct = {step.outputs[0]: step for step in steps}
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(self.run_generator, distinct.values()))
        for path in self.made:
            self.graph.edges.pop(path, None)

    def names_an_option(self, path: str) -> bool:
        return not OPTION_HEADER.search(path) and bool(OPTION.search(self.text(path)))

    def stale_objects(self) -> set[str]:
        compiles = self.plan.compiles
        sources = {step.source for step in compiles.values()}
        stale = self.graph.dependents(sources, self.changed - {OPTION_TABLE})
        if OPTION_TABLE in self.changed:
            # A new flag renumbers the others, which matters only where one is named.
            readers = self.graph.dependents(sources, {OPTION_TABLE})
            files = self.graph.closure(readers)
            users = {x for x in files if self.names_an_option(x)}
            stale |= self.graph.dependents(readers, users)
        return {path for path, step in compiles.items() if step.source in stale}

    def provide(self, roots: Iterable[str]) -> None:
        """Put every generated file that these sources need under build/gen."""
        roots = list(roots)
        while True:
            needed = {x for x in self.graph.closure(roots) if x.startswith("gen/")}
            missing = (needed & set(self.plan.generators)) - set(self.made)
            if not (missing := {path for path in missing if not shipped(path)}):
                break
            self.generate(missing)
        # Changed headers ship, and none may stay from before a change was undone.
        present = {f"gen/{name}" for name in files_under(self.build / "gen")}
        for path in present - needed - self.made.keys():
            if GENERATED_HEADER.fullmatch(path):
                (self.build / path).unlink()
        for path in needed | self.made.keys():
            write_if_changed(self.build / path, self.text(path))

"""Write the Ninja file that compiles stale objects and reuses all others."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from . import upstream
from .plan import Link, Plan
from .support import CACHE, BuildError, digest, run

RULES = """\
rule compile
  command = $words -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
  description = Compiling $in
rule run
  command = $words
  description = Linking $out
"""


def escape(path: str) -> str:
    return path.replace("$", "$$").replace(" ", "$ ").replace(":", "$:")


def is_new(source: str) -> bool:
    path = source.removeprefix("src/")
    return path != source and not (upstream.source() / path).exists()


class Relinker:
    def __init__(self, plan: Plan, stale: set[str], headers: dict[str, str]) -> None:
        self.plan, self.stale, self.headers = plan, stale, headers
        self.stock = upstream.stock()
        self.statements = [RULES]
        self.compiled: set[str] = set()
        self.built: set[str] = set()
        self.archive_of = {
            member: archive
            for archive, members in plan.archives.items()
            for member in members
            if self.shipped(archive).exists()
        }

    def installed_name(self, output: str) -> str:
        """Return where the toolchain keeps a library or program of the plan."""
        link = self.plan.links.get(output)
        if link and link.soname:
            return f"lib/{link.soname}"
        name = output.removeprefix("gen/")
        return f"bin/{(self.stock / name).resolve().name}" if link else name

    def shipped(self, output: str) -> Path:
        return self.stock / self.installed_name(output)

    def is_stale(self, output: str) -> bool:
        if link := self.plan.links.get(output):
            archives = set(link.libraries) & self.plan.archives.keys()
            parts = self.stale.intersection(link.objects)
            return bool(parts) or any(map(self.is_stale, archives))
        return not self.stale.isdisjoint(self.plan.archives[output])

    def add(
        self,
        rule: str,
        output: str,
        command: str,
        inputs: Iterable[str],
        after: Iterable[str] = (),
    ) -> None:
        self.statements.append(
            f"build {escape(output)}: {rule} {' '.join(map(escape, inputs))}"
            f" || {' '.join(map(escape, after))}\n"
            f"  words = {command.replace('$', '$$')}\n"
        )

    def compile(self, path: str) -> str:
        if path not in self.compiled:
            self.compiled.add(path)
            step = self.plan.compiles[path]
            compiler = "clang++" if step.source.endswith(".cpp") else "clang"
            # With the lock, checkouts that build at once compile a file once.
            lock = CACHE / "locks" / digest(step.source)
            lock.parent.mkdir(exist_ok=True)
            words = ["flock", str(lock), "ccache", str(self.stock / "bin" / compiler)]
            if header := self.headers.get(step.flags):
                words[:0] = ["CCACHE_PREFIX=with-pch", f"CONURE_HEADER={header}"]
            self.add(
                "compile", path, f"{shlex.join(words)} {step.flags}", [step.source]
            )
        return path

    def copy_without_stale(self, archive: str, copy: str) -> list[list[str]]:
        """Return commands that copy Debian's archive, less its stale members."""
        ar = str(self.stock / "bin/llvm-ar")
        members = self.plan.archives[archive]
        old = [x for x in members if not is_new(self.plan.compiles[x].source)]
        names = [Path(member).name for member in old]
        # Members may have equal names, so only their order tells them apart.
        if run(ar, "t", self.shipped(archive)).splitlines() != names:
            raise BuildError(f"Debian's {Path(archive).name} has unexpected members")
        by_count: dict[int, list[str]] = {}
        for index, member in enumerate(old):
            if member in self.stale:
                count = names[: index + 1].count(names[index])
                by_count.setdefault(count, []).append(names[index])
        return [["cp", str(self.shipped(archive)), copy]] + [
            [ar, "dNS", str(count), copy, *by_count[count]]
            for count in sorted(by_count, reverse=True)
        ]

    def archive(self, output: str) -> None:
        partial = f"{output}~"
        members = self.plan.archives[output]
        commands = [["rm", "-f", partial]]
        if self.shipped(output).exists() and not self.stale.issuperset(members):
            commands += self.copy_without_stale(output, partial)
            members = [member for member in members if member in self.stale]
        commands.append([str(self.stock / "bin/llvm-ar"), "qcs", partial, *members])
        commands.append(["mv", partial, output])
        command = " && ".join(map(shlex.join, commands))
        self.add("run", output, command, list(map(self.compile, members)))

    def link(self, output: str, link: Link) -> None:
        archives = dict.fromkeys(self.archive_of.get(x) for x in link.objects)
        inputs = [self.compile(x) for x in link.objects if x not in self.archive_of]
        inputs += [self.require(archive) for archive in archives if archive]
        libraries = [
            self.require(x) if x in self.plan.archives or x in self.plan.links else x
            for x in link.libraries
        ]
        words = [str(self.stock / "bin/clang++"), *link.flags, "-o", output]
        words += ["-shared", f"-Wl,-soname,{link.soname}"] if link.soname else []
        words += ["-Wl,--whole-archive", *inputs, "-Wl,--no-whole-archive", *libraries]
        ours = sorted(self.built.intersection(libraries))
        static = [path for path in ours if path in self.plan.archives]
        self.add("run", output, shlex.join(words), inputs + static, after=ours)

    def require(self, output: str) -> str:
        """Return the path of a library or program, built only if it must be."""
        if output not in self.built:
            if self.shipped(output).exists() and not self.is_stale(output):
                return str(self.shipped(output))
            self.built.add(output)
            if link := self.plan.links.get(output):
                self.link(output, link)
            else:
                self.archive(output)
        return output

    def products(self, wanted: set[str]) -> dict[str, str | None]:
        """Map toolchain paths to their files, or to None if they must not ship.

        A stale program or shared library is rebuilt only if its name is wanted.
        """
        products: dict[str, str | None] = {}
        for output in [*self.plan.archives, *self.plan.links]:
            name = self.installed_name(output)
            exists = self.shipped(output).exists()
            if Path(name).name in wanted or (exists and output in self.plan.archives):
                products[name] = self.require(output)
            elif exists:
                stale = self.is_stale(output)
                products[name] = None if stale else self.require(output)
        return products

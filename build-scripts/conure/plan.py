"""What a build from source would do, as upstream's own CMake files say."""

import os
import pickle
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from . import upstream
from .series import content
from .support import CACHE, REPO, cached, digest, files_under, locked, run, step

CONFIGURATION = REPO / "build-scripts/cmake/Conure.cmake"
QUICK_CONFIGURATION = REPO / "build-scripts/cmake/QuickBuild.cmake"

BUILD_STATEMENT = re.compile(r"^build (.*?)(?<!\$): (\S+)(.*)\n((?:  .*\n)*)", re.M)
DEPFILE_STEP = re.compile(r" && \S+ -E cmake_transform_depfile .*")
CONFIGURED_SUFFIXES = (".h", ".def", ".inc", ".cpp", ".map", ".exports", ".td")


@dataclass
class Compile:
    source: str
    flags: str


@dataclass
class Generate:
    outputs: list[str]
    inputs: list[str]
    command: list[str]
    """Words of a shell command, where @HOME@ is the folder of src and gen."""


@dataclass
class Link:
    objects: list[str]
    flags: list[str]
    libraries: list[str]
    soname: str | None


@dataclass
class Plan:
    """Steps by output. Paths start with src/ or gen/, from the build folder."""

    compiles: dict[str, Compile] = field(default_factory=dict)
    generators: dict[str, Generate] = field(default_factory=dict)
    archives: dict[str, list[str]] = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)
    configured: dict[str, bytes] = field(default_factory=dict)


def unescape(text: str) -> str:
    return re.sub(r"\$([$ :])", r"\1", text)


def read_ninja_file(home: Path) -> Plan:
    """Read what CMake wrote for the sources home/src into home/gen."""

    def relative(word: str) -> str:
        return word.replace(f"{home}/", "")

    def paths(text: str) -> list[str]:
        words = re.findall(r"(?:\$.|[^ $])+", text.partition(" |")[0])
        return [relative(os.path.join(home, "gen", unescape(word))) for word in words]

    def words(values: dict[str, str], *names: str) -> list[str]:
        text = " ".join(values.get(name, "") for name in names)
        # shlex keeps the backslash of "\$ORIGIN", which a shell would drop.
        text = unescape(text).replace("\\$", "$")
        # Upstream leaves some paths unquoted, so home goes before splitting too.
        return list(map(relative, shlex.split(relative(text))))

    plan = Plan()
    flag_sets: dict[tuple[str, ...], str] = {}
    statements = BUILD_STATEMENT.findall((home / "gen/build.ninja").read_text())
    for targets, rule, sources, block in statements:
        if rule == "phony":
            continue
        outputs, inputs = paths(targets), paths(sources)
        lines = (line.strip().partition(" = ") for line in block.splitlines())
        values = {name: value for name, _, value in lines}
        if "_COMPILER__" in rule:
            names = ("DEFINES", "INCLUDES", "FLAGS")
            key = tuple(values.get(name, "") for name in names)
            if key not in flag_sets:
                flag_sets[key] = shlex.join(words(values, *names))
            plan.compiles[outputs[0]] = Compile(inputs[0], flag_sets[key])
        elif "_STATIC_LIBRARY_LINKER__" in rule:
            plan.archives[outputs[0]] = inputs
        elif "_LINKER__" in rule:
            libraries = words(values, "LINK_PATH", "LINK_LIBRARIES")
            plan.links[outputs[0]] = Link(
                inputs,
                words(values, "LINK_FLAGS"),
                [f"gen/{x}" if x.startswith("lib/") else x for x in libraries],
                values.get("SONAME"),
            )
        elif rule == "CUSTOM_COMMAND" and outputs[0].endswith(CONFIGURED_SUFFIXES):
            text = DEPFILE_STEP.sub("", unescape(values["COMMAND"]))
            command = [x.replace(f"{home}/", "@HOME@/") for x in shlex.split(text)]
            generator = Generate(outputs, inputs, command)
            plan.generators |= dict.fromkeys(outputs, generator)
    for name in files_under(home / "gen"):
        if name.endswith(CONFIGURED_SUFFIXES) and "CMakeFiles/" not in name:
            plan.configured[f"gen/{name}"] = (home / "gen" / name).read_bytes()
    return plan


def configure(tree: Path, options: list[str]) -> Plan:
    """Run CMake in the cache, where all checkouts share its slow checks."""
    tools = upstream.stock() / "bin"
    files = [CONFIGURATION, QUICK_CONFIGURATION]
    home = CACHE / "cmake" / digest(tools, options, [content(file) for file in files])
    with locked(home), step("Configuring"):
        home.mkdir(exist_ok=True)
        (home / "src").unlink(missing_ok=True)
        (home / "src").symlink_to(tree)
        run(
            *("cmake", "-GNinja", "-S", home / "src/llvm", "-B", home / "gen"),
            *(f"-C{file}" for file in files),
            "--log-level=WARNING",
            f"-DCMAKE_C_COMPILER={tools}/clang",
            f"-DCMAKE_CXX_COMPILER={tools}/clang++",
            f"-DLLVM_NATIVE_TOOL_DIR={tools}",
            *options,
            env={"PATH": os.environ["PATH"]},
        )
        return read_ninja_file(home)


def plan_file(
    tree: Path, changes: list[str], projects: list[str], extra: list[str]
) -> Path:
    """Return the stored plan for a work tree with these changes to upstream."""
    options = [f"-DLLVM_ENABLE_PROJECTS={';'.join(projects)}", *extra]
    inputs: list[object] = [content(CONFIGURATION), content(QUICK_CONFIGURATION)]
    for path in changes:
        if (
            path.partition("/")[0] not in ["llvm", "cmake", *projects]
            or "/test/" in path
        ):
            continue
        if path.endswith(("CMakeLists.txt", ".cmake")):
            inputs.append((path, content(tree / path)))
        elif path.endswith(".cpp") and not (upstream.source() / path).exists():
            inputs.append(path)

    def fill(folder: Path) -> None:
        (folder / "plan").write_bytes(pickle.dumps(configure(tree, options)))

    key = digest(upstream.REVISION, content(Path(__file__)), options, inputs)
    return cached(f"plans/{key}", fill) / "plan"


def load(file: Path) -> Plan:
    plan: Plan = pickle.loads(file.read_bytes())
    return plan

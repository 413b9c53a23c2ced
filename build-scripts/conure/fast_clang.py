"""A clang that compiles faster: linked statically, then laid out by BOLT.

Plug-ins and Z3 need shared libraries, so the usual clang stays in the toolchain
and runs the jobs that may use them (clang/tools/driver/PluginHost.h).
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import packages, upstream
from .support import BUILD, REPO, TOOLCHAIN, cached, digest, run, step
from .toolchain import RESOURCE_DIR

PLUGIN_HOST = "libexec/clang-plugin-host"
DRIVER_OBJECTS = BUILD / "gen/tools/clang/tools/driver/CMakeFiles/clang.dir"
WITHOUT_Z3 = b"""
#include "llvm/Config/config.h"
#undef LLVM_WITH_Z3
#include "llvm/lib/Support/Z3Solver.cpp"
"""
"""Loading Z3 would take a quarter of the time that a small file takes."""

TRAINING = {
    "llvm/lib/Analysis/LoopInfo.cpp": "-O2",
    "llvm/lib/Transforms/Scalar/GVN.cpp": "-O3",
    "llvm/lib/Transforms/Utils/Local.cpp": "-O2 -g",
    "llvm/lib/Support/JSON.cpp": "-O0 -g -std=c++20",
    "llvm/lib/Demangle/ItaniumDemangle.cpp": "-O2 -Wall -Wextra -fPIC",
    "clang/lib/Lex/Lexer.cpp": "-O2 -g -Wall",
    "third-party/benchmark/src/benchmark_register.cc": "-O2 -std=c++20 -Wall",
    "third-party/benchmark/src/statistics.cc": "-O3 -g -march=x86-64-v3",
    "polly/lib/External/isl/imath/imath.c": "-O2 -g -Wall -fPIC",
    "polly/lib/External/isl/imath/imrat.c": "-O0 -g",
    "polly/lib/External/isl/imath/gmp_compat.c": "-O3 -march=x86-64-v3",
    "llvm/lib/Support/BLAKE3/blake3_portable.c": "-O3",
    "llvm/lib/Support/BLAKE3/blake3_avx2.c": "-O2 -mavx2",
    "compiler-rt/lib/profile/GCDAProfiling.c": "-O2 -Wall -Wextra",
}
"""Upstream's files that the profile is taken on, with their flags."""
UNTRAINED = [
    *("AArch64", "AMDGPU", "ARM", "GCN", "Hexagon", "LoongArch", "Mips", "NVPTX"),
    *("PPC", "RISCV", "SPIRV", "SystemZ", "WebAssembly", "[0-9]SI[A-Z]"),
    *("4ento", "12ast_matchers", "6interp", "OpenACC"),
]
"""Parts of the names of functions that are not worth BOLT's time and memory."""
LAYOUT = [
    *("-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-icf=all"),
    *("-split-functions", "-split-all-cold", "-split-eh", "-plt=hot"),
    *("-peepholes=all", "-simplify-rodata-loads", "-inline-small-functions"),
    # Without this, strip and patchelf would break the program.
    "-use-gnu-stack",
]


def link_statically(output: Path) -> None:
    libraries, solver = TOOLCHAIN / "lib", output.with_name("solver.o")
    folders = (BUILD / "gen/include", TOOLCHAIN / "include", BUILD / "src")
    flags = ["-O2", "-DNDEBUG", *(f"-I{folder}" for folder in folders), "-xc++"]
    run(TOOLCHAIN / "bin/clang++", *flags, "-c", "-", "-o", solver, input=WITHOUT_Z3)
    patterns = ("libclang*.a", "libLLVM*.a", "libPolly*.a")
    run(
        *(TOOLCHAIN / "bin/clang++", "-fuse-ld=lld", "-no-pie", "-o", output),
        "-Wl,--emit-relocs,--gc-sections,--as-needed,-z,now",
        *("-static-libstdc++", "-static-libgcc", solver),
        *sorted(DRIVER_OBJECTS.glob("*.o")),
        *(file for pattern in patterns for file in sorted(libraries.glob(pattern))),
        *("-l:libz.a", "-l:libzstd.a"),
    )


def train(clang: Path, jobs: int) -> None:
    source = upstream.source()
    common: list[str | Path] = [
        *(clang, "-c", "-o/dev/null", "-DNDEBUG", f"-I{TOOLCHAIN}/include"),
        f"-I{source}/third-party/benchmark/include",
        f"-I{source}/compiler-rt/include",
        f"-resource-dir={TOOLCHAIN}/{RESOURCE_DIR}",
    ]
    work = {source / name: flags for name, flags in TRAINING.items()}
    work |= dict.fromkeys(REPO.glob("examples/*.c*"), "-O3 -march=x86-64-v3")
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda file: run(*common, *work[file].split(), file), work))


def bolt_prefix() -> Path:
    wanted = map(upstream.pinned, ("bolt-{}", "libbolt-{}-dev"))
    return packages.debian(*wanted) / f"usr/lib/llvm-{upstream.MAJOR}"


def profile_of(clang: Path, jobs: int) -> Path:
    def fill(folder: Path) -> None:
        prefix = bolt_prefix()
        with step("Profiling clang"), tempfile.TemporaryDirectory(dir=folder) as work:
            counting = Path(work, "clang")
            run(
                *(prefix / "bin/llvm-bolt", clang, "-o", counting, "-instrument"),
                f"-runtime-instrumentation-lib={prefix}/lib/libbolt_rt_instr.a",
                f"-instrumentation-file={work}/run",
                "-instrumentation-file-append-pid",
                f"-skip-funcs=.*({'|'.join(UNTRAINED)}).*",
            )
            train(counting, jobs)
            runs = Path(work).glob("run.*")
            run(prefix / "bin/merge-fdata", *runs, "-o", folder / "profile")

    key = digest(upstream.sha256(clang), TRAINING, UNTRAINED)
    return cached(f"bolt/{key}", fill) / "profile"


def lay_out(clang: Path, jobs: int) -> None:
    options = [f"-data={profile_of(clang, jobs)}", f"-o={clang}~", *LAYOUT]
    with step("Laying out clang"):
        run(bolt_prefix() / "bin/llvm-bolt", clang, *options)
    Path(f"{clang}~").replace(clang)


def add(root: Path, jobs: int, bolt: bool) -> None:
    """Put the fast clang in the place of the usual one."""
    clang = root.with_name("clang")
    with step("Linking clang statically"):
        link_statically(clang)
    if bolt:
        lay_out(clang, jobs)
    (root / PLUGIN_HOST).parent.mkdir(exist_ok=True)
    place = (root / "bin/clang").resolve()
    place.rename(root / PLUGIN_HOST)
    run(TOOLCHAIN / "bin/llvm-strip", clang, "-o", place)

"""OpenMP offloading: libomptarget and the NVPTX device runtime."""

import shutil
from typing import Any

from conure import runtimes
from conure.component import Component
from conure.support import REPO, TOOLCHAIN
from conure.toolchain import Toolchain

TESTS = "openmp/offload/test"


def install(toolchain: Toolchain) -> None:
    options = [
        f"-DLLVM_DIR={toolchain.root}/lib/cmake/llvm",
        f"-DLIBOMP_STANDALONE={toolchain.root}/lib/libomp.so",
        "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG",
    ]
    runtimes.build_runtime(toolchain, "offload", "offload/standalone", options=options)


def configure_tests(config: Any) -> None:
    host = "-O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu"
    config.substitutions[:0] = [
        ("%offload-cc", f"{TOOLCHAIN}/bin/clang {host}"),
        ("%offload-cxx", f"{TOOLCHAIN}/bin/clang++ {host}"),
        ("%bytes-moved", f"%python {REPO / TESTS}/transfers/Inputs/bytes_moved.py"),
    ]
    # Only NVIDIA's own tools can assemble and link for its GPUs.
    if shutil.which("ptxas", path=config.environment["PATH"]):
        config.available_features.add("cuda-toolkit")


COMPONENT = Component(
    needs=["clang"],
    targets=["NVPTX"],
    system_packages=["libffi-dev"],
    install=install,
    tests=[TESTS],
    configure_tests=configure_tests,
)

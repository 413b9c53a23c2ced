"""The SYCL headers and runtime."""

from pathlib import Path
from typing import Any

from conure import packages, runtimes
from conure.component import Component
from conure.support import CACHE, REPO
from conure.toolchain import Toolchain


def install(toolchain: Toolchain) -> None:
    toolchain.add_tree("include", REPO / "sycl/include")
    for notice in Path("/usr/share/doc").glob("libboost-context*-dev/copyright"):
        toolchain.add_licence("boost", notice)
    runtimes.build_runtime(toolchain, "sycl", "sycl")


def configure_tests(config: Any) -> None:
    if packages.conda_client():
        # Debian's PoCL reads no SPIR-V.
        pocl = packages.conda("pocl-cpu=7.1")
        config.environment["OCL_ICD_VENDORS"] = str(pocl / "etc/OpenCL/vendors")
        config.environment["POCL_CACHE_DIR"] = str(CACHE / "pocl")
        config.available_features.add("opencl")

    sycl = REPO / "sycl"
    parts = ("main", "queues", "buffers", "kernels", "maths")
    suite = " ".join(f"{sycl}/test/Inputs/{part}.cpp" for part in parts)
    runtime = f"-shared -fPIC -I{sycl}/include {sycl}/lib/*.cpp -l:libboost_context.a"
    config.substitutions += [("%sycl_suite", suite), ("%sycl_runtime", runtime)]


COMPONENT = Component(
    needs=["clang"],
    targets=["SPIRV"],
    system_packages=["libboost-context1.81-dev", "opencl-c-headers"],
    install=install,
    tests=["sycl/test"],
    test_packages=["ocl-icd-libopencl1"],
    configure_tests=configure_tests,
)

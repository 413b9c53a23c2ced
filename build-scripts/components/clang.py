"""Clang, with the programs that its driver runs."""

from conure import upstream
from conure.component import Component
from conure.toolchain import Toolchain


def install(toolchain: Toolchain) -> None:
    # The plug-in for LTO with the system's linker is a thin layer over libLLVM.
    toolchain.add("lib/LLVMgold.so", upstream.stock() / "lib/LLVMgold.so")


COMPONENT = Component(
    needs=["llvm"],
    projects=["clang"],
    binaries=[
        f"libclang-cpp.so.{upstream.SO_VERSION}",
        *(
            "clang",
            "clang-format",
            "clang-scan-deps",
            "offload-arch",
            "clang-offload-bundler",
        ),
        *("clang-linker-wrapper", "clang-nvlink-wrapper", "clang-sycl-linker"),
    ],
    install=install,
    tests=["clang/test"],
    upstream_tests=[
        *("clang/test/Driver", "clang/test/Frontend", "clang/test/CodeGen/*lto*"),
        *("clang/test/CodeGen/*pipeline*", "clang/test/CodeGen*/*loop*"),
    ],
)

"""Clang, with the programs that its driver runs."""

from conure import upstream
from conure.component import Component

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
    tests=["clang/test"],
    upstream_tests=["clang/test/Driver"],
)

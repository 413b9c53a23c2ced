"""llvm-spirv, with the Khronos translator library that it reads SPIR-V with."""

import json
from pathlib import Path
from typing import Any

from conure import packages
from conure.component import Component
from conure.toolchain import Toolchain

LIBRARY = "lib/libLLVMSPIRVLib.so.22.1"


def translator() -> Path:
    # Its one dependency is libLLVM, and it runs on ours.
    return packages.conda("libllvmspirv22=22.1.6", dependencies=False) / LIBRARY


def install(toolchain: Toolchain) -> None:
    toolchain.add(LIBRARY, translator())
    (record,) = translator().parents[1].glob("conda-meta/*.json")
    package = Path(json.loads(record.read_bytes())["extracted_package_dir"])
    toolchain.add_licence(
        "spirv-llvm-translator", package / "info/licenses/LICENSE.TXT"
    )


def configure_tests(config: Any) -> None:
    config.environment["PATH"] += f":{packages.conda('spirv-tools=2026.4')}/bin"


COMPONENT = Component(
    needs=["clang"],
    targets=["SPIRV"],
    needs_conda=True,
    cmake_options=lambda: [f"-DCONURE_SPIRV_TRANSLATOR={translator()}"],
    binaries=["llvm-spirv"],
    install=install,
    configure_tests=configure_tests,
    upstream_tests=[
        "clang/test/SemaSYCL",
        "clang/test/CodeGenSYCL",
        "llvm/test/CodeGen/SPIRV",
    ],
)

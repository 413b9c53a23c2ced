"""Clang, with the programs that its driver runs."""

from conure import runtimes, settings, upstream
from conure.component import Component
from conure.series import content
from conure.support import BUILD, REPO, digest, run, write_if_changed
from conure.toolchain import RESOURCE_DIR, Toolchain

CMAKE_FILE = "share/conure/toolchain.cmake"


def build_compiler_rt(toolchain: Toolchain) -> None:
    options = [
        f"-DCOMPILER_RT_INSTALL_PATH:STRING={RESOURCE_DIR}",
        "-DCOMPILER_RT_DEFAULT_TARGET_ONLY=ON",
        "-DCMAKE_C_COMPILER_TARGET=x86_64-pc-linux-gnu",
        "-DCOMPILER_RT_USE_LIBCXX=OFF",
    ]
    runtimes.build_runtime(
        toolchain, "compiler-rt", "compiler-rt", options=options, any_compiler=True
    )


def stamp_driver(toolchain: Toolchain) -> None:
    """Make the program change with its libraries: ccache looks at nothing else."""
    libraries = [f"lib/lib{x}.so.{upstream.SO_VERSION}" for x in ("LLVM", "clang-cpp")]
    files = [toolchain.source_of(name) for name in ("bin/clang", *libraries)]
    folder = BUILD / "stamped"
    stamp = folder / "inputs"
    inputs = digest([(file, file.stat().st_mtime_ns) for file in files]).encode()
    if content(stamp) != inputs:
        stamp.unlink(missing_ok=True)
        write_if_changed(folder / "hash", digest(*map(upstream.sha256, files)).encode())
        (folder / "clang").unlink(missing_ok=True)
        section = f"--add-section=.conure.libraries={folder}/hash"
        run(
            toolchain.source_of("bin/llvm-objcopy"), section, files[0], folder / "clang"
        )
        stamp.write_bytes(inputs)
    toolchain.add(toolchain.resolve("bin/clang"), folder / "clang")


def install(toolchain: Toolchain) -> None:
    stamp_driver(toolchain)
    toolchain.add(
        CMAKE_FILE, (REPO / "build-scripts/cmake/Toolchain.cmake").read_bytes()
    )
    if settings.current().from_source:
        build_compiler_rt(toolchain)
    else:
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
    test_packages=["autoconf", "automake", "distcc", "make", "meson", "sccache"],
    upstream_tests=[
        *("clang/test/Driver", "clang/test/Frontend", "clang/test/CodeGen/*lto*"),
        *("clang/test/CodeGen/*pipeline*", "clang/test/CodeGen*/*loop*"),
    ],
)

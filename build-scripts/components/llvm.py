"""libLLVM with Polly, LLVM's programs and lld."""

from conure import packages, upstream
from conure.component import Component
from conure.support import REPO
from conure.toolchain import Toolchain


def install(toolchain: Toolchain) -> None:
    toolchain.add("bin/ninja", packages.debian("ninja-build") / "usr/bin/ninja")
    toolchain.add("share/doc/conure/LICENSE.TXT", (REPO / "LICENSE.TXT").read_bytes())
    # As in our patch to LLVMPasses, for programs that link LLVM statically.
    exports = "lib/cmake/llvm/LLVMExports.cmake"
    text = (upstream.stock() / exports).read_bytes()
    passes = b'(LLVMPasses PROPERTIES\n  INTERFACE_LINK_LIBRARIES "'
    toolchain.add(exports, text.replace(passes, passes + b"LLVMExtensions;"))
    toolchain.remove("include/llvm/Config/config.h")  # Private to LLVM's build.
    toolchain.link("bin/opt-viewer", "../share/opt-viewer/opt-viewer.py")
    for name in ("libarcher.so", "libompd.so"):
        toolchain.add(f"lib/{name}", upstream.stock() / "lib" / name)
    # Debian 12 builds no libomp 22: its LLVM 22 runs on this one.
    libomp = packages.debian("libomp5-19") / "usr/lib/llvm-19/lib/libomp.so.5"
    toolchain.add("lib/libomp.so.5", libomp)


COMPONENT = Component(
    system_packages=[
        *("ccache", "cmake", "g++", "git", "ninja-build", "xz-utils"),
        *("libedit-dev", "libffi-dev", "libxml2-dev", "libz3-dev", "libzstd-dev"),
        *("libcurl4", "zlib1g-dev", "python3-pygments", "python3-yaml"),
    ],
    projects=["lld", "polly"],
    binaries=[f"libLLVM.so.{upstream.SO_VERSION}", "lld", "llvm-config", "llc", "opt"],
    install=install,
    tests=["llvm/test", "polly/test", "build-scripts/tests"],
    upstream_tests=[
        *("polly/test", "llvm/test/Other", "llvm/test/LTO", "llvm/test/ThinLTO"),
        *("llvm/test/Transforms/PhaseOrdering", "llvm/test/tools/llvm-lto2"),
        *("llvm/test/CodeGen/*/print-pipeline-passes.ll", "llvm/test/Feature"),
    ],
)

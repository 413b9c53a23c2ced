"""libLLVM with Polly, LLVM's programs and lld."""

from conure import packages, runtimes, settings, upstream
from conure.component import Component
from conure.toolchain import RESOURCE_DIR, Toolchain

LICENCES = {
    "llvm": "llvm/LICENSE.TXT",
    "blake3": "llvm/lib/Support/BLAKE3/LICENSE",
    "regex": "llvm/lib/Support/COPYRIGHT.regex",
    "isl": "polly/lib/External/isl/LICENSE",
    "imath": "polly/lib/External/isl/imath/imath.h",
    "openmp": "openmp/LICENSE.TXT",
}
BESIDE = 'sys.path[0] + "/../%s"'
DEBIAN_PLACES = {
    "bin/lit": ('"/usr/lib/llvm-{}/utils/lit"', BESIDE % "utils/lit"),
    "bin/run-clang-tidy": ("-{}'", "'"),
    "bin/scan-build": ('"/usr/lib/llvm-{}/bin/clang"', '"$RealBin/clang"'),
    "bin/scan-view": ("os.path.join(BASE_DIR, 'share')", BESIDE % "share/scan-view"),
    "libexec/ccc-analyzer": ("-{}'", "'"),
}
"""In these scripts, Debian names its own folders and programs."""


def build_libomp(toolchain: Toolchain) -> None:
    options = [
        f"-DCMAKE_INSTALL_INCLUDEDIR={RESOURCE_DIR}/include",
        "-DLIBOMP_OMPD_GDB_SUPPORT=OFF",
    ]
    runtimes.build_runtime(
        toolchain, "libomp", "openmp", options=options, any_compiler=True
    )
    if "lib/libomp.so.5" in toolchain.files:  # So named by Debian's patches.
        toolchain.link("lib/libomp.so", "libomp.so.5")


def adapt_debian_files(toolchain: Toolchain) -> None:
    ninja = packages.debian("ninja-build") / "usr"
    toolchain.add("bin/ninja", ninja / "bin/ninja")
    toolchain.add_licence("ninja", ninja / "share/doc/ninja-build/copyright")
    notice = upstream.stock() / f"../../share/doc/llvm-{upstream.MAJOR}/copyright"
    toolchain.add_licence("llvm-debian", notice)
    for name, (place, ours) in DEBIAN_PLACES.items():
        script = (upstream.stock() / name).read_text()
        toolchain.add(name, script.replace(place.format(upstream.MAJOR), ours).encode())
    # As in our patch to LLVMPasses, for programs that link LLVM statically.
    exports = "lib/cmake/llvm/LLVMExports.cmake"
    text = (upstream.stock() / exports).read_bytes()
    passes = b'(LLVMPasses PROPERTIES\n  INTERFACE_LINK_LIBRARIES "'
    toolchain.add(exports, text.replace(passes, passes + b"LLVMExtensions;"))
    toolchain.remove("include/llvm/Config/config.h")  # Private to LLVM's build.
    for name in ("libarcher.so", "libompd.so"):
        toolchain.add(f"lib/{name}", upstream.stock() / "lib" / name)
    # Debian 12 builds no libomp 22: its LLVM 22 runs on this one.
    libomp = packages.debian("libomp5-19") / "usr/lib/llvm-19/lib/libomp.so.5"
    toolchain.add("lib/libomp.so.5", libomp)


def install(toolchain: Toolchain) -> None:
    for software, path in LICENCES.items():
        toolchain.add_licence(software, upstream.source() / path)
    toolchain.link("bin/opt-viewer", "../share/opt-viewer/opt-viewer.py")
    if settings.current().from_source:
        build_libomp(toolchain)
    else:
        adapt_debian_files(toolchain)


COMPONENT = Component(
    system_packages=[
        *("binutils-dev", "ccache", "cmake", "g++", "git", "ninja-build", "xz-utils"),
        *("libedit-dev", "libffi-dev", "libxml2-dev", "libz3-dev", "libzstd-dev"),
        *("libcurl4", "zlib1g-dev", "python3-pygments", "python3-yaml"),
    ],
    projects=["lld", "polly"],
    targets=["X86"],
    binaries=[f"libLLVM.so.{upstream.SO_VERSION}", "lld", "llvm-config", "llc", "opt"],
    install=install,
    tests=["llvm/test", "polly/test", "build-scripts/tests"],
    upstream_tests=[
        *("polly/test", "llvm/test/Other", "llvm/test/LTO", "llvm/test/ThinLTO"),
        *("llvm/test/Transforms/PhaseOrdering", "llvm/test/tools/llvm-lto2"),
        *("llvm/test/CodeGen/*/print-pipeline-passes.ll", "llvm/test/Feature"),
    ],
)

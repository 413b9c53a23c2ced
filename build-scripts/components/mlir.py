"""libMLIR and MLIR's programs."""

from conure import settings, upstream
from conure.component import Component

TEST_TRANSLATIONS = ["FromLLVMIRTranslation", "ToLLVMIRTranslation", "Dialect"]


def cmake_options() -> list[str]:
    """Keep the test translations of Debian's mlir-translate in ours."""
    if settings.current().from_source:
        return []
    archives = (upstream.stock() / f"lib/libMLIRTest{x}.a" for x in TEST_TRANSLATIONS)
    return [f"-DMLIR_PREBUILT_TEST_TRANSLATIONS={';'.join(map(str, archives))}"]


COMPONENT = Component(
    needs=["clang"],
    projects=["mlir"],
    cmake_options=cmake_options,
    binaries=[f"libMLIR.so.{upstream.SO_VERSION}", "mlir-opt", "mlir-translate"],
    tests=["mlir/test"],
    upstream_tests=[
        "mlir/test/Dialect/LLVMIR",
        "mlir/test/Target/LLVMIR",
        "mlir/test/Dialect/MemRef/mem2reg.mlir",
        "mlir/test/Dialect/MemRef/sroa.mlir",
        "mlir/test/Transforms/mem2reg.mlir",
        "mlir/test/Transforms/sroa.mlir",
    ],
)

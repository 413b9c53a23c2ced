"""libMLIR and MLIR's programs."""

from conure import upstream
from conure.component import Component

COMPONENT = Component(
    needs=["clang"],
    projects=["mlir"],
    binaries=[f"libMLIR.so.{upstream.SO_VERSION}", "mlir-opt", "mlir-translate"],
    tests=["mlir/test"],
    upstream_tests=[
        "mlir/test/Dialect/LLVMIR",
        "mlir/test/Target/LLVMIR",
        *(
            f"mlir/test/{folder}/{name}.mlir"
            for folder in ("Transforms", "Dialect/MemRef")
            for name in ("mem2reg", "sroa")
        ),
    ],
)

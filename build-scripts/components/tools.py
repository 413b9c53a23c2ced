"""clang-tidy and clangd."""

from conure.component import Component

COMPONENT = Component(
    needs=["clang"],
    projects=["clang-tools-extra"],
    binaries=["clang-tidy", "clangd"],
    tests=["clang-tools-extra/test"],
)

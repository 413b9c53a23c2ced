"""A component is a part of the toolchain: one file in build-scripts/components."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .support import REPO
from .toolchain import Toolchain

NAMES = sorted(
    file.stem for file in (REPO / "build-scripts/components").glob("[a-z]*.py")
)


@dataclass(frozen=True)
class Component:
    needs: Sequence[str] = ()
    """Components that are built and installed before this one."""
    system_packages: Sequence[str] = ()
    """Debian packages that must be installed system-wide to build it."""
    projects: Sequence[str] = ()
    """Its entries in LLVM_ENABLE_PROJECTS."""
    cmake_options: Callable[[], list[str]] = list
    """More options for configuring upstream's CMake."""
    binaries: Sequence[str] = ()
    """Programs and shared libraries to rebuild when they are stale or new."""
    install: Callable[[Toolchain], None] = lambda toolchain: None
    """Adds any other files, and may build them with the new toolchain."""
    tests: Sequence[str] = ()
    """Folders of the repository that hold its lit tests."""
    test_packages: Sequence[str] = ()
    """Debian packages that must be installed system-wide to test it."""
    configure_tests: Callable[[Any], None] = lambda config: None
    """Adds substitutions, features or variables to lit's configuration."""
    upstream_tests: Sequence[str] = ()
    """Files, folders and patterns of upstream's tests that cover what it patches."""


def select(names: Iterable[str]) -> dict[str, Component]:
    """Return these components and all they need, each after its needs."""
    selected: dict[str, Component] = {}
    for name in names:
        component = importlib.import_module(f"components.{name}").COMPONENT
        selected |= select(component.needs) | {name: component}
    return selected

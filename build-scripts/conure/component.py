"""A component is a part of the toolchain: one file in build-scripts/components."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from . import packages
from .settings import Settings
from .support import REPO, BuildError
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
    targets: Sequence[str] = ()
    """LLVM's back ends that it needs."""
    from_source: bool = True
    """Whether a build from source can have it."""
    needs_conda: bool = False
    """Whether it takes a package from conda-forge."""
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


def load(name: str) -> Component:
    component: Component = importlib.import_module(f"components.{name}").COMPONENT
    return component


def select(names: Iterable[str]) -> dict[str, Component]:
    """Return these components and all they need, each after its needs."""
    selected: dict[str, Component] = {}
    for name in names:
        selected |= select(load(name).needs) | {name: load(name)}
    return selected


def chosen(settings: Settings) -> dict[str, Component]:
    """Return the components that these settings ask for."""
    everything = settings.components in (None, "all")
    names = NAMES if everything else str(settings.components).split(",")
    if unknown := set(names) - set(NAMES):
        raise BuildError(
            f"no component is called {', '.join(sorted(unknown))}; "
            f"there are {', '.join(NAMES)}"
        )
    selected = select(names)
    for name, part in list(selected.items()):
        if settings.from_source and not part.from_source:
            why, asked = "it is Debian's own build", not everything
        elif part.needs_conda and not packages.conda_client():
            why, asked = (
                "it needs micromamba or mamba on PATH",
                bool(settings.components),
            )
        else:
            continue
        if asked:
            raise BuildError(f"the component {name} cannot be built: {why}")
        print(f"Leaving out the component {name}: {why}", flush=True)
        del selected[name]
    return selected

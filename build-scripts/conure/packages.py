"""Packages from Debian and conda-forge, kept in the cache."""

import functools
import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from .support import CACHE, BuildError, cached, digest, locked, run, step

RELEASE = "bookworm"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def on_debian() -> bool:
    return platform.freedesktop_os_release().get("VERSION_CODENAME") == RELEASE


def install_system_packages(names: Iterable[str]) -> None:
    """Install those that are missing. This is the only step that needs root.

    Other systems call them otherwise, and there the user installs them.
    """
    if not on_debian():
        return
    listing = run("dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n")
    lines = set(listing.splitlines())
    missing = sorted({name for name in names if f"installed {name}" not in lines})
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    advice = f"install the missing packages: apt-get install {' '.join(missing)}"
    if sudo and not shutil.which("sudo"):
        raise BuildError(f"as root, {advice}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    with locked(CACHE / "system"), step(f"Installing {', '.join(missing)}"):
        subprocess.call([*apt, "update"])
        if subprocess.call([*apt, "install", "--no-install-recommends", *missing]):
            raise BuildError(f"as root, {advice}")


def mirrors() -> dict[str, str]:
    """Return the system's mirror for each suite of Debian 12."""
    fields = "--format=$(REPO_URI) $(RELEASE) $(COMPONENT)"
    targets = run("apt-get", "indextargets", "--no-release-info", fields)
    found = re.findall(rf"^(\S+) ({RELEASE}\S*) main$", targets, re.MULTILINE)
    suites = {suite: address for address, suite in reversed(found)}
    if RELEASE not in suites:
        raise BuildError(f"this build needs apt sources for Debian 12 ({RELEASE})")
    # LLVM 22 is in the security archive, which debootstrap does not set up.
    return {f"{RELEASE}-security": f"{suites[RELEASE].rstrip('/')}-security"} | suites


@functools.cache
def private_apt() -> list[str]:
    """Return an apt-get command with fresh lists of our own, sources included.

    It uses the system's mirrors, needs no root and changes nothing in /etc.
    """
    entries = [
        f"{kind} [signed-by={KEYRING}] {address} {suite} main\n"
        for suite, address in mirrors().items()
        for kind in ("deb", "deb-src")
    ]
    home = CACHE / "apt"
    (home / "lists/partial").mkdir(parents=True, exist_ok=True)
    (home / "sources.list").write_text("".join(entries))
    # The system's configuration may hold hooks that only root can run.
    (home / "apt.conf").write_text(
        "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n"
    )
    command = [
        "apt-get",
        f"-c={home}/apt.conf",
        f"-oDir::State::lists={home}/lists",
        f"-oDir::Cache={home}",
        f"-oDir::Etc::sourcelist={home}/sources.list",
        "-oDir::Etc::sourceparts=-",
        "-oAcquire::Retries=3",
    ]
    run(*command, "update")
    return command


def why_missing(request: str, source: bool) -> str:
    """Explain a failed download, given that the mirror's lists are fresh."""
    name, _, version = request.partition("=")
    listing = run("apt-cache", *private_apt()[1:], "madison", name)
    kind = "Sources" if source else "Packages"
    offered = re.findall(rf"\| +(\S+) \|.* {kind}$", listing, re.MULTILINE)
    if offered and version in ("", *offered):
        return (
            f"the download of {request} was cut off or corrupt, and nothing of it "
            "is used; run the command again"
        )
    return (
        f"Conure is tested with {request}, and the mirror has "
        f"{', '.join(sorted(set(offered))) or 'no such package'}; update Conure, or "
        "use --from-source with --upstream TARBALL, which needs no Debian package"
    )


def download(request: str, *, source: bool = False) -> Path:
    """Return the folder with a package (NAME or NAME=VERSION), checked by apt."""

    def fill(folder: Path) -> None:
        verb = ["source", "--download-only"] if source else ["download"]
        print(f"   downloading {request}", flush=True)
        with locked(CACHE / "apt"):
            apt = private_apt()
            try:
                run(*apt, *verb, request, cwd=folder)
            except BuildError as error:
                raise BuildError(f"{why_missing(request, source)}\n{error}") from None

    kind = "source" if source else "binary"
    return cached(f"downloads/{kind}/{request.replace(':', '%')}", fill)


def debian(*requests: str) -> Path:
    """Return a root with these packages unpacked, without their dependencies."""

    def fill(root: Path) -> None:
        with step(f"Unpacking {len(requests)} Debian packages"):
            for request in requests:
                run("dpkg-deb", "-x", *download(request).glob("*.deb"), root)

    return cached(f"debian/{digest(requests)}", fill)


def conda_client() -> str | None:
    return shutil.which("micromamba") or shutil.which("mamba")


def conda(*specs: str, dependencies: bool = True) -> Path:
    """Return the prefix of an environment with these conda-forge packages."""

    def fill(prefix: Path) -> None:
        if not (client := conda_client()):
            raise BuildError(
                f"{', '.join(specs)} must come from conda-forge: "
                "install micromamba or mamba and put it on PATH"
            )
        prefix.rmdir()
        with locked(CACHE / "mamba"), step(f"Installing {', '.join(specs)}"):
            run(
                *(client, "create", "--yes", "--prefix", prefix),
                *("--root-prefix", CACHE / "mamba"),
                *("--override-channels", "--channel", "conda-forge"),
                *([] if dependencies else ["--no-deps"]),
                *specs,
            )

    return cached(f"conda/{digest(specs, dependencies)}", fill)

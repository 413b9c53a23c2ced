"""How build/ was last asked to be built. Every later command follows it."""

import dataclasses
import json
from dataclasses import dataclass

from .support import BUILD, write_if_changed

FILE = BUILD / "settings.json"


@dataclass(frozen=True)
class Settings:
    components: str | None = None
    """Names with commas between, "all", or None for all that can be built here."""
    from_source: bool = False
    targets: str = "all"
    """LLVM_TARGETS_TO_BUILD, for a build from source."""
    upstream: str | None = None
    """The user's tarball of LLVM's source."""

    def save(self) -> None:
        write_if_changed(FILE, json.dumps(dataclasses.asdict(self)).encode())


def current() -> Settings:
    return Settings(**json.loads(FILE.read_bytes())) if FILE.exists() else Settings()

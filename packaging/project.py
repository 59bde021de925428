"""What a release is made of: the version, the platforms, and the folders."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A folder for each target that has been built, with its two programs and their notices.
BUILT = ROOT / "target" / "programs"
DIST = ROOT / "target" / "dist"
NOTICES = "THIRD-PARTY.txt"
MANIFEST = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
VERSION: str = MANIFEST["workspace"]["package"]["version"]


@dataclass(frozen=True)
class Platform:
    target: str
    # Node's names for it.
    os: str
    cpu: str
    # Where the plugin holds its programs. Its launchers go by `uname -sm`, and Windows needs none.
    plugin_folder: str

    @property
    def is_windows(self) -> bool:
        return self.os == "win32"

    @property
    def folder(self) -> Path:
        return BUILT / self.target

    @property
    def programs(self) -> list[Path]:
        suffix = ".exe" if self.is_windows else ""
        return [self.folder / f"{name}{suffix}" for name in ("memkit", "memkit-recall")]

    @property
    def npm_name(self) -> str:
        return f"@memkit/{self.os}-{self.cpu}"


PLATFORMS = [
    Platform("x86_64-unknown-linux-gnu", "linux", "x64", "programs/Linux x86_64"),
    Platform("aarch64-unknown-linux-gnu", "linux", "arm64", "programs/Linux aarch64"),
    Platform("x86_64-apple-darwin", "darwin", "x64", "programs/Darwin x86_64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64", "programs/Darwin arm64"),
    Platform("x86_64-pc-windows-msvc", "win32", "x64", "bin"),
]

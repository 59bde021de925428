"""Packs the programs that `build.py` has built into target/dist: archives, the plugin, and npm packages."""

import argparse
import hashlib
import io
import json
import shutil
import stat
import sys
import tarfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from project import BUILT, DIST, NOTICES, PLATFORMS, ROOT, VERSION, Platform

PACKAGING = ROOT / "packaging"


@dataclass(frozen=True)
class File:
    content: bytes
    mode: int = 0o644


# By their paths in an archive.
Files = dict[str, File]


def plain(path: Path) -> File:
    return File(path.read_bytes())


def runnable(path: Path) -> File:
    return File(path.read_bytes(), 0o755)


def as_json(value: dict[str, Any]) -> File:
    return File(f"{json.dumps(value, indent=2)}\n".encode())


def read_json(path: Path) -> dict[str, Any]:
    value: dict[str, Any] = json.loads(path.read_bytes())
    return value


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": file for name, file in files.items()}


def programs(platform: Platform) -> Files:
    return {program.name: runnable(program) for program in platform.programs}


def licences(platform: Platform) -> Files:
    return {"LICENSE": plain(ROOT / "LICENSE"), NOTICES: plain(platform.folder / NOTICES)}


def manual() -> Files:
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").iterdir())]
    return {page.relative_to(ROOT).as_posix(): plain(page) for page in pages}


def archive(platform: Platform) -> Files:
    """Laid out to be unpacked over a prefix such as ~/.local. `package.metadata.binstall` names these paths."""
    return under("bin", programs(platform)) | under("share/doc/memkit", manual() | licences(platform))


def plugin(platforms: list[Platform]) -> Files:
    source = ROOT / "plugin"
    files = {path.relative_to(source).as_posix(): plain(path) for path in sorted(source.rglob("*")) if path.is_file()}
    # Unpacked, it is its own marketplace.
    marketplace = read_json(ROOT / ".claude-plugin" / "marketplace.json")
    marketplace["plugins"][0]["source"] = "./"
    files[".claude-plugin/marketplace.json"] = as_json(marketplace)
    files["bin/memkit"] = runnable(PACKAGING / "plugin-launcher.sh")
    for platform in platforms:
        files |= under(f"licences/{platform.target}", licences(platform))
        # Without the run bit, the launchers on other systems pass over the programs for Windows.
        read = plain if platform.is_windows else runnable
        files |= under(platform.plugin_folder, {program.name: read(program) for program in platform.programs})
    return files


def npm_package() -> Files:
    manifest = read_json(PACKAGING / "npm" / "package.json")
    manifest["version"] = VERSION
    manifest["optionalDependencies"] = {platform.npm_name: VERSION for platform in PLATFORMS}
    launchers = {name: runnable(PACKAGING / "npm" / name) for name in manifest["bin"].values()}
    texts = {name: plain(ROOT / name) for name in ("README.md", "LICENSE")}
    return {"package.json": as_json(manifest)} | launchers | texts


def npm_programs(platform: Platform) -> Files:
    manifest = {
        "name": platform.npm_name,
        "version": VERSION,
        "description": f"The programs of memkit for {platform.os} on {platform.cpu}",
        "license": "MIT",
        "os": [platform.os],
        "cpu": [platform.cpu],
        "preferUnplugged": True,
    }
    return {"package.json": as_json(manifest)} | under("bin", programs(platform)) | licences(platform)


def write_tar(name: str, files: Files) -> None:
    with tarfile.open(DIST / name, "w:gz") as tar:
        for path, file in files.items():
            info = tarfile.TarInfo(path)
            info.size, info.mode, info.mtime = len(file.content), file.mode, int(time.time())
            tar.addfile(info, io.BytesIO(file.content))


def write_zip(name: str, files: Files) -> None:
    with zipfile.ZipFile(DIST / name, "w") as zipped:
        for path, file in files.items():
            info = zipfile.ZipInfo(path, time.localtime()[:6])
            info.create_system = 3  # Unix, so that the mode counts.
            info.external_attr = (stat.S_IFREG | file.mode) << 16
            zipped.writestr(info, file.content, zipfile.ZIP_DEFLATED)


def write_checksums() -> None:
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in sorted(DIST.iterdir())]
    (DIST / "SHA256SUMS").write_bytes("".join(lines).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="fail unless every platform has been built")
    needs_all = parser.parse_args().all
    built = [platform for platform in PLATFORMS if platform.folder.is_dir()]
    if not built or (needs_all and built != PLATFORMS):
        missing = ", ".join(platform.target for platform in PLATFORMS if platform not in built)
        sys.exit(f"{BUILT} lacks {missing}; run packaging/build.py on each")

    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    for platform in built:
        name = f"memkit-{platform.target}"
        if platform.is_windows:
            write_zip(f"{name}.zip", under(name, archive(platform)))
        else:
            write_tar(f"{name}.tar.gz", under(name, archive(platform)))
        write_tar(f"memkit-{platform.os}-{platform.cpu}-{VERSION}.tgz", under("package", npm_programs(platform)))
    write_tar(f"memkit-{VERSION}.tgz", under("package", npm_package()))
    write_zip("memkit-plugin.zip", plugin(built))
    write_checksums()
    for file in sorted(DIST.iterdir()):
        print(f"{file.stat().st_size / 1e6:5.1f} MB  {file.relative_to(ROOT).as_posix()}")


if __name__ == "__main__":
    main()

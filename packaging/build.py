"""Builds the two programs for this machine, so that they need no library on the user's."""

import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from platform import libc_ver

from project import NOTICES, PLATFORMS, ROOT, Platform

READS_PACKED_RELOCATIONS = (2, 36)
GLIBC = """On Linux, the programs include the GNU C Library, under the GNU Lesser General Public License 2.1 or later.
Its source and licence are at https://www.gnu.org/software/libc/. To link with another version, build memkit from
its source."""


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def this_platform() -> Platform:
    target = output_of("rustc", "--print", "host-tuple").strip()
    for platform in PLATFORMS:
        if platform.target == target:
            return platform
    sys.exit(f"{target} is not a platform of the release; add it to packaging/project.py")


def glibc_version() -> tuple[int, ...]:
    return tuple(int(part) for part in libc_ver()[1].split(".") if part)


def compiler_flags(platform: Platform) -> list[str]:
    """Those that Cargo.toml can't hold, or that would make demands of a user's own linker."""
    static = "-Ctarget-feature=+crt-static"
    # There Rust links with lld, which can merge equal functions and pack the relocations.
    if platform.os == "linux" and platform.cpu == "x64" and glibc_version() >= READS_PACKED_RELOCATIONS:
        return [static, "-Clink-arg=-Wl,--icf=all,-z,pack-relative-relocs"]
    # macOS has no static C library.
    return [] if platform.os == "darwin" else [static]


def compile_programs(platform: Platform) -> None:
    # With --target, the flags stay away from build scripts and macros.
    flags = " ".join(compiler_flags(platform))
    target_folder = ROOT / "target"
    command = ["cargo", "build", "--release", "--locked", "--package", "memkit", "--target", platform.target]
    environment = {**os.environ, "RUSTFLAGS": flags, "CARGO_TARGET_DIR": str(target_folder)}
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    for program in platform.programs:
        shutil.copy(target_folder / platform.target / "release" / program.name, program)
        output_of(str(program), "--version")


def notices(platform: Platform) -> str:
    """The licences of the crates that are linked in, each text once."""
    tree = ["cargo", "tree", "--locked", "--package", "memkit", "--edges", "normal,no-proc-macro", "--prefix", "none"]
    linked = {tuple(line.split()[:2]) for line in output_of(*tree).splitlines()}
    metadata = ["cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", platform.target]

    crates_by_text: dict[str, list[str]] = defaultdict(list)
    for crate in json.loads(output_of(*metadata))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.glob("LICEN[CS]E*"))
            texts = [file.read_text(encoding="utf-8") for file in files if file.is_file()]
            for text in texts or [f"Licensed under {crate['license']}."]:
                crates_by_text[text.strip()].append(crate["name"])
    parts = [f"{', '.join(crates)}:\n\n{text}" for text, crates in crates_by_text.items()]
    return f"\n\n{'=' * 80}\n".join([GLIBC, *parts]) + "\n"


def main() -> None:
    platform = this_platform()
    platform.folder.mkdir(parents=True, exist_ok=True)
    compile_programs(platform)
    (platform.folder / NOTICES).write_text(notices(platform), encoding="utf-8")


if __name__ == "__main__":
    main()

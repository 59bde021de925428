"""Each artifact of `just dist`, installed on a machine with no Rust, up to a note that reaches the real client."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

DIST = Path(os.environ.get("DIST", ""))
NOTE = "memkit note 'Migrations need a backup' --why 'we lost a day of orders' --cue 'add a column'"

pytestmark = pytest.mark.skipif("DIST" not in os.environ, reason="set DIST to the folder that `just dist` fills")


@pytest.fixture
def place(place):
    """With `git`, Node and the system's tools, and nothing else."""
    shutil.rmtree(place.bin)
    place.bin.mkdir()
    for tool in ("git", "node", "npm"):
        (place.bin / tool).symlink_to(shutil.which(tool))
    place.env["PATH"] = f"{place.home}/.local/bin:{place.bin}:/usr/bin:/bin"
    assert not any(shutil.which(name, path=place.env["PATH"]) for name in ("cargo", "rustc", "memkit"))
    return place


def artifact(pattern):
    (file,) = DIST.glob(pattern)
    return str(file)


def bash(command):
    return [("Bash", {"command": command})]


def recorded_hook(place):
    settings = json.loads((place.project / ".claude/settings.local.json").read_text())
    return Path(settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"])


def assert_memory_works(place, *flags):
    (turn,) = place.talk("write that down", script=[bash(NOTE), bash("memkit doctor")], flags=flags)
    assert not turn.result["permission_denials"] and "All is well" in turn.requests[-1]
    (turn,) = place.talk("add a column to the users table", flags=flags)
    assert turn.saw.count("we lost a day of orders") == 1


def test_the_checksums_cover_every_artifact():
    files = sorted(file for file in DIST.iterdir() if file.name != "SHA256SUMS")
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}" for file in files]
    assert len(lines) >= 4 and (DIST / "SHA256SUMS").read_text().splitlines() == lines


def test_the_archive(place):
    prefix = place.home / ".local"
    prefix.mkdir()
    place.run("tar", "-xzf", artifact("memkit-*.tar.gz"), "--strip-components=1", "-C", str(prefix))
    for program in (prefix / "bin").iterdir():
        assert "statically linked" in subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    assert "Take a snapshot" in place.run("memkit", "demo")
    place.run("memkit", "init")
    assert_memory_works(place)


def test_the_npm_packages(place):
    packages = [artifact("memkit-[0-9]*.tgz"), artifact("memkit-linux-*.tgz")]
    place.run("npm", "install", "--global", "--offline", "--ignore-scripts", f"--prefix={place.home}/.local", *packages)
    place.run("memkit", "init")
    assert recorded_hook(place).read_bytes().startswith(b"\x7fELF")
    assert_memory_works(place)

    place.run("memkit", "init", "--shared")
    (turn,) = place.talk("add a column to the users table")
    assert turn.saw.count("we lost a day of orders") == 1


def test_npx_leaves_programs_that_outlast_its_cache(place):
    packages = [f"--package={artifact(name)}" for name in ("memkit-[0-9]*.tgz", "memkit-linux-*.tgz")]
    place.run("npm", "exec", "--yes", "--offline", *packages, "--", "memkit", "init")
    shutil.rmtree(place.home / ".npm")
    place.env["PATH"] += f":{recorded_hook(place).parent}"
    assert_memory_works(place)


@pytest.mark.parametrize("is_installed", [True, False])
def test_the_plugin(place, is_installed):
    flags = []
    if is_installed:
        place.run("unzip", "-q", artifact("memkit-plugin.zip"), "-d", str(place.home / "plugin"))
        place.claude("plugin", "install", "memkit", "--marketplace", str(place.home / "plugin"))
    else:
        flags = [f"--plugin-dir={artifact('memkit-plugin.zip')}"]

    approved = "--allowedTools=Bash(memkit init --plugin)"
    (turn,) = place.talk("/memkit:set-up", script=[bash("memkit init --plugin")], flags=[*flags, approved])
    assert "Start with `memkit init --plugin`" in turn.requests[0]
    assert "Set up memkit" in turn.requests[1] and "warning" not in turn.requests[1]
    assert "hooks" not in json.loads((place.project / ".claude/settings.local.json").read_text())
    assert_memory_works(place, *flags)

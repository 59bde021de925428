"""Stages a project's real sessions, so that a model can answer `memkit learn` for them in order.

  learning.py prepare PROJECT.json --clones DIR --into DIR
  learning.py next DIR [--sessions N]

PROJECT.json names a `repo`, the `commit` that has its checkpoints, and a pattern for its `root`. Nothing else of it
is read, so no label reaches DIR. After `next`, `. DIR/env.sh` enters the project at the time that it printed.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from common import BIN, memkit

TIMESTAMP = re.compile(rb'"timestamp": ?"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)[.\d]*Z"')
CWD = re.compile(rb'"cwd": ?"(?:[^"\\]|\\.)*"')


@dataclass
class Checkpoints:
    """Each FOLDER/full.jsonl is a copy of a session up to some moment, and FOLDER/metadata.json says of which."""

    clone: Path
    commit: str

    def git(self, *arguments: str) -> bytes:
        return subprocess.run(["git", "-C", self.clone, *arguments], capture_output=True, check=True).stdout

    def read(self, path: str) -> bytes:
        return self.git("show", f"{self.commit}:{path}")

    def longest(self) -> dict[str, str]:
        """The path of each session's longest copy. A partial clone may lack the largest files."""
        rows = (line.split(maxsplit=4) for line in self.git("ls-tree", "-rl", self.commit).decode().splitlines())
        sizes = {path: int(size) for *_, size, path in rows if size.isdigit()}
        found = {}
        for path in sorted(sizes, key=sizes.__getitem__):
            folder, _, name = path.rpartition("/")
            if name == "full.jsonl" and f"{folder}/metadata.json" in sizes:
                metadata = json.loads(self.read(f"{folder}/metadata.json"))
                if metadata.get("agent", "Claude Code") == "Claude Code":
                    found[Path(metadata["session_id"]).name] = path
        return found


class Scratch:
    def __init__(self, top: Path) -> None:
        self.top = top.resolve()
        self.home, self.project, self.staged = self.top / "home", self.top / "project", self.top / "staged"
        self.transcripts = self.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.project))

    def create(self) -> None:
        for folder in (self.transcripts, self.project, self.staged):
            folder.mkdir(parents=True)
        subprocess.run(["git", "init", "-q", self.project], check=True)
        memkit(self.home, self.project, "init")

    def moved_here(self, transcript: bytes, root: str) -> bytes:
        """The transcript as if the session had run in the scratch project. Each line keeps its number."""
        place = json.dumps(str(self.project))[1:-1].encode()
        within_one_word = root.replace("[^/]", r'[^/"\\\s]').encode()
        transcript = re.sub(within_one_word, lambda _: place + b"/", transcript)
        return CWD.sub(lambda _: b'"cwd":"' + place + b'"', transcript)

    def write_environment(self, now: str) -> None:
        variables = {"HOME": self.home, "TZ": "UTC", "MEMKIT_NOW": now}
        lines = [
            "unset MEMKIT_HOME CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR CLAUDE_CODE_SESSION_ID CODEX_HOME",
            "unset XDG_CONFIG_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_DATA_HOME",
            *(f"export {name}={shlex.quote(str(value))}" for name, value in variables.items()),
            f'export PATH={shlex.quote(str(BIN))}:"$PATH"',
            f"cd {shlex.quote(str(self.project))}",
        ]
        (self.top / "env.sh").write_text("\n".join(lines) + "\n")


def prepare(description: Path, clones: Path, scratch: Scratch) -> None:
    """Stages the sessions by the time of their end, so that none holds anything later than MEMKIT_NOW."""
    project = json.loads(description.read_text())
    clone = clones / project["repo"].replace("/", "+")
    checkpoints = Checkpoints(clone / "repo" if (clone / "repo").is_dir() else clone, project["commit"])
    if scratch.top.exists() and any(scratch.top.iterdir()):
        sys.exit(f"{scratch.top} is not empty; name a new folder")
    scratch.create()

    sessions = []
    for session, path in checkpoints.longest().items():
        if times := TIMESTAMP.findall(checkpoints.read(path)):
            sessions.append((datetime.fromisoformat(max(times).decode()).replace(tzinfo=UTC), session, path))
    # memkit takes the file that was created first for the original, and the others for its forks.
    for number, (end, session, path) in enumerate(sorted(sessions)):
        file = scratch.staged / f"{number:05}_{session}.jsonl"
        file.write_bytes(scratch.moved_here(checkpoints.read(path), project["root"]))
        os.utime(file, (end.timestamp(), end.timestamp()))
    print(f"{len(sessions)} sessions are staged")


def release(scratch: Scratch, count: int) -> None:
    """Moves the next sessions to where Claude Code keeps them."""
    staged = sorted(scratch.staged.glob("*.jsonl"))
    if not staged:
        sys.exit(f"no session is left in {scratch.staged}")
    moved = [file.rename(scratch.transcripts / file.name.partition("_")[2]) for file in staged[: max(count, 1)]]
    now = datetime.fromtimestamp(moved[-1].stat().st_mtime, UTC).strftime("%Y-%m-%dT%H:%M:%S")
    scratch.write_environment(now)
    print(f"{len(moved)} moved, {len(staged) - len(moved)} left", file=sys.stderr)
    print(now)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    preparing = commands.add_parser("prepare")
    preparing.add_argument("project", type=Path)
    preparing.add_argument("--clones", type=Path, required=True, help="has each clone as OWNER+NAME[/repo]")
    preparing.add_argument("--into", type=Path, required=True)
    releasing = commands.add_parser("next")
    releasing.add_argument("folder", type=Path)
    releasing.add_argument("--sessions", type=int, default=1)
    options = parser.parse_args()
    if options.command == "prepare":
        prepare(options.project, options.clones, Scratch(options.into))
    else:
        release(Scratch(options.folder), options.sessions)


if __name__ == "__main__":
    main()

"""What the benchmarks share: the programs, a throw-away home, and made-up text."""

import itertools
import json
import os
import random
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("MEMKIT_BIN", ROOT / "target" / "release"))
SMALL_WORDS = "the a of to and in is it for that with on as we not be this when".split()


def environment(home: Path) -> dict[str, str]:
    """An environment in which none of the user's files is read or written."""
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "HF_ENDPOINT") or "SSL" in name}
    return {**kept, "HOME": str(home), "TZ": "UTC", "LC_ALL": "C.UTF-8"}


def memkit(home: Path, project: Path, *arguments: str) -> str:
    command = [str(BIN / "memkit"), "-C", str(project), *arguments]
    return subprocess.run(command, env=environment(home), check=True, stdout=subprocess.PIPE, text=True).stdout


def copy_pack(pack: Path, project: Path) -> None:
    """Makes a copy that can be written to, even of a read-only folder."""
    shutil.copytree(pack, project, copy_function=shutil.copyfile)
    for folder in [project, *filter(Path.is_dir, project.rglob("*"))]:
        folder.chmod(0o755)


def transcript_folder(home: Path, project: Path) -> Path:
    folder = home / ".claude" / "projects" / "".join(c if c.isalnum() else "-" for c in str(project))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def record(kind: str, content: Any, uuid: str, time: str, project: Path) -> str:
    """One message, as the client writes it to a transcript."""
    fields = {"parentUuid": None, "isSidechain": False, "type": kind, "message": {"role": kind, "content": content}}
    return json.dumps({**fields, "uuid": uuid, "timestamp": time, "cwd": str(project)}, separators=(",", ":")) + "\n"


def medians(home: Path, commands: list[list[str]], prepare: list[str], runs: int) -> list[float]:
    """Times whole processes with hyperfine, with no shell. The medians are in milliseconds."""
    report = home / "hyperfine.json"
    options = ["-N", "--style=none", f"--warmup={min(3, runs // 3)}", f"--runs={runs}", f"--export-json={report}"]
    steps = [f"--prepare={step}" for step in prepare]
    command = ["hyperfine", *options, "--output=pipe", "--ignore-failure", *steps, *map(shlex.join, commands)]
    subprocess.run(command, env=environment(home), check=True, stderr=subprocess.DEVNULL)
    return [result["median"] * 1000 for result in json.loads(report.read_text())["results"]]


def peak_megabytes(home: Path, command: list[str], stdin: str = "") -> float:
    timed = ["/usr/bin/time", "-f", "%M", *command]
    done = subprocess.run(timed, env=environment(home), input=stdin, capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) / 1000


class Words:
    """Made-up words whose frequencies fall off as those of real ones do."""

    def __init__(self, seed: int, count: int = 30_000) -> None:
        self.random = random.Random(seed)
        syllables = [first + second for first in "bcdfgklmnprstvz" for second in "aeiou"]
        self.words = ["".join(self.random.choices(syllables, k=self.random.randint(2, 4))) for _ in range(count)]
        self.weights = list(itertools.accumulate(1 / (rank + 10) for rank in range(count)))

    def text(self, count: int) -> str:
        words = self.random.choices(self.words, cum_weights=self.weights, k=count)
        return " ".join(self.random.choice(SMALL_WORDS) if self.random.random() < 0.35 else word for word in words)

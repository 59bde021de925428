"""Times the hook with 5 MB of a project's sources, and `init` in a repository of 100,000 files."""

import json
import shlex
import tempfile
import time
from pathlib import Path

from common import BIN, Words, medians, memkit

MB = 1 << 20
IGNORED = [f"*.x{number}" for number in range(100)] + [f"out{number}/" for number in range(100)]


def prompt_ratio(home: Path, files: int) -> str:
    project, words = home / f"sources{files}", Words(files)
    (project / ".git").mkdir(parents=True)
    (project / ".gitignore").write_text("\n".join(IGNORED))
    (project / ".memkit.toml").write_text('sources = ["docs"]\n')
    (project / "docs").mkdir()
    for number in range(files):
        with (project / "docs" / f"d{number}.md").open("w") as file:
            while file.tell() < 5 * MB // files:
                file.write(f"## {words.text(4)}\n{words.text(120)}.\n\n")
    memkit(home, project, "init", "--no-hooks")
    time.sleep(2)

    payload = home / "payload.json"
    event = {"hook_event_name": "UserPromptSubmit", "cwd": str(project), "prompt": words.text(20)}
    payload.write_text(json.dumps(event))
    # Both run behind a shell, which gives the hook its input.
    hook = f"exec {shlex.quote(str(BIN / 'memkit-recall'))} < {payload}"
    floor = f"exec find {project}/memory {project}/docs -type f -printf '%s %T@\\n'"
    shell, hook_ms, floor_ms = medians(home, [["sh", "-c", line] for line in ("", hook, floor)], [], 100)
    return f"{hook_ms - shell:.1f} ms, {(hook_ms - shell) / (floor_ms - shell):.2f} ×"


def init_seconds(home: Path) -> float:
    project = home / "large"
    (project / ".git").mkdir(parents=True)
    for number in range(100_000):
        folder = project / f"p{number % 50}" / f"m{number % 2000}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"f{number}.{'md' if number % 10 == 0 else 'ts'}").touch()
    (project / "LESSONS.md").write_text("## Pull first\nOr the push fails.\n")
    started = time.perf_counter()
    memkit(home, project, "init")
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for files in (10, 100, 1000):
            print(f"A prompt against the floor, with 5 MB in {files} files: {prompt_ratio(Path(scratch), files)}")
        print(f"init, among 100,000 files: {init_seconds(Path(scratch)):.2f} s")


if __name__ == "__main__":
    main()

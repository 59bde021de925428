"""Times what must not grow faster than its input: long diaries, many notes, and extreme input."""

import base64
import datetime
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import BIN, Words, environment, memkit

MB = 1 << 20
GUARD = "---\ncommands: [git push]\npaths: [gen/**]\nguard: deny\n---\nNever.\n"
Event = dict[str, Any]


def make_project(scratch: Path, name: str) -> Path:
    project = scratch / name
    (project / ".git").mkdir(parents=True)
    (project / "memory").mkdir()
    (project / "memory" / "MEMORY.md").write_text("# Index\n")
    (project / "memory" / "guard.md").write_text(GUARD)
    return project


def prompt(text: str) -> Event:
    return {"hook_event_name": "UserPromptSubmit", "prompt": text}


def call(tool: str, **arguments: str) -> Event:
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}


START: Event = {"hook_event_name": "SessionStart", "source": "startup"}


def hook(home: Path, project: Path, event: Event) -> float:
    """Seconds for one event of a new session."""
    payload = json.dumps({"session_id": str(time.time_ns()), "cwd": str(project), **event}).encode()
    started = time.perf_counter()
    subprocess.run([BIN / "memkit-recall"], input=payload, env=environment(home), capture_output=True, check=True)
    return time.perf_counter() - started


def command(home: Path, project: Path, *arguments: str) -> float:
    started = time.perf_counter()
    memkit(home, project, *arguments)
    return time.perf_counter() - started


def after_log(scratch: Path, megabytes: int) -> float:
    """The median time of the prompt that follows a `log`."""
    project, words = make_project(scratch, f"diary{megabytes}"), Words(megabytes)
    times = (datetime.datetime(1990, 1, 1) + datetime.timedelta(hours=hour) for hour in range(10**6))
    with (project / "DIARY.md").open("w") as diary:
        while diary.tell() < megabytes * MB:
            diary.write(f"## {next(times):%Y-%m-%d %H:%M}\n{words.text(60)}.\n\n")
    hook(scratch, project, prompt(words.text(8)))

    seconds = []
    for _ in range(5):
        memkit(scratch, project, "log", words.text(30))
        seconds.append(hook(scratch, project, prompt(words.text(8))))
    return statistics.median(seconds)


def many_notes(scratch: Path, count: int) -> Iterator[tuple[str, float]]:
    project, words = make_project(scratch, "notes"), Words(count)
    for number in range(count):
        status = f"superseded_by: n{number + 1}.md\n" if number % 2 == 0 else ""
        note = f"---\nname: {words.text(5)}\n{status}---\n{words.text(200)}.\n"
        (project / "memory" / f"n{number}.md").write_text(note)
    (project / "memory" / "MEMORY.md").write_text("".join(f"- [n{n}](n{n}.md)\n" for n in range(count)))
    cues = {f"memory/n{number}.md": [words.text(4) for _ in range(5)] for number in range(count)}
    (scratch / "cues.json").write_text(json.dumps(cues))
    os.sync()

    yield "`cue --from` for each", command(scratch, project, "cue", "--from", str(scratch / "cues.json"))
    yield "`tidy`, with half of them superseded", command(scratch, project, "tidy")
    yield "`undo` of that", command(scratch, project, "undo")


def extreme_files() -> Iterator[tuple[str, str, str]]:
    """A name, a path and its text."""
    words = Words(1)
    blob = base64.b64encode(b'{"a":"bc"}, ' * (MB // 5)).decode()
    shown = "---\nkeywords: [export]\n---\n"
    yield "a note of base64", "memory/a.md", shown + blob
    yield "a note of `token=`", "memory/a.md", shown + "token=" * 600_000
    yield "a note of 4 MB", "memory/a.md", shown + words.text(550_000)
    yield "one diary entry of 60 MB", "DIARY.md", "## 2020-01-01\n" + f"The export. {words.text(10)}\n" * 700_000
    yield "100,000 rules in `seven`", "02-rules.md", "".join(f"- {words.text(12)}\n" for _ in range(100_000))
    yield "a note with 100,000 commands", "memory/a.md", f"---\ncommands: [{'a b, ' * 100_000}]\n---\nText."
    items = (f"- [ ] When {words.text(3)}, {words.text(6)} (due: 2020-01-01)\n" for _ in range(20_000))
    yield "20,000 items that are due", "WAITING.md", "".join(items)
    yield "a handoff of 60 MB", "WAKE-UP.md", f"{words.text(12)}\n" * 750_000
    yield "an index of 100,000 lines", "memory/MEMORY.md", "".join(f"- {words.text(12)}\n" for _ in range(100_000))
    yield "a note past the limit", "memory/a.md", "x" * (5 * MB)


def extreme_events() -> Iterator[tuple[str, Event]]:
    words = Words(2)
    yield "a prompt of 60 MB", prompt(f"{words.text(12)}\n" * 750_000)
    yield "a heredoc of 60 MB", call("Bash", command="cat <<EOF\n" + "some text\n" * 5_000_000 + "EOF\ngit push")
    yield "a million commands", call("Bash", command="ls | wc; " * 500_000 + "git push")
    yield "100,000 open brackets", call("Bash", command="$(" * 100_000 + "git push")
    yield "a path of 200,000 parts", call("Edit", file_path="gen/" + "a/" * 200_000 + "b")
    yield "a payload past the limit", prompt("x" * (65 * MB))


def extremes(scratch: Path) -> Iterator[tuple[str, float]]:
    usual = [prompt("what about the export?"), call("Bash", command="git push"), START]
    for number, (name, path, text) in enumerate(extreme_files()):
        project = make_project(scratch, f"file{number}")
        (project / path).write_text(text)
        cold = hook(scratch, project, usual[0])
        yield f"{name} ({cold:.1f} s with no cache)", max(hook(scratch, project, event) for event in usual)

    project = make_project(scratch, "events")
    (project / "WAITING.md").write_text("- [ ] When we touch the export, add VAT.\n")
    for name, event in extreme_events():
        yield name, hook(scratch, project, event)

    for number in range(30_000):
        session = scratch / ".local/state/memkit/sessions" / f"{number:x}"
        session.touch()
        os.utime(session, (0, 0))
    yield "a start with 30,000 old sessions", hook(scratch, project, START)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        short, long = after_log(scratch, 1), after_log(scratch, 60)
        print(f"The prompt after a log: {short:.3f} s with 1 MB, {long:.3f} s with 60 MB, {long / short:.1f} ×")
        for title, rows in [("10,000 notes", many_notes(scratch, 10_000)), ("The slowest event", extremes(scratch))]:
            print(f"\n| {title} | |\n|---|---|")
            for name, seconds in rows:
                print(f"| {name} | {seconds:.2f} s |", flush=True)


if __name__ == "__main__":
    main()

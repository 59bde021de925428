"""Times the hook beside the floor (listing the folder) and a plain Python hook.

Debian's hyperfine can't give a command a file as its input, so the shell does that for all alike,
and the time of that shell running nothing is subtracted.
"""

import datetime
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import BIN, ROOT, Words, environment, medians, memkit, peak_megabytes

ROUNDS = 7
ERROR = "sorry, too many clients already"


def make_pack(project: Path, notes: int) -> str:
    """Writes the pack, and returns a prompt that one of its notes answers."""
    words, index = Words(notes), ["# Memory index\n"]
    (project / "memory").mkdir(parents=True)
    (project / ".git").mkdir()
    for number in range(notes):
        title, about = words.text(5), words.text(12)
        triggers = f'paths: ["src/m{number}/**"]\ncommands: ["tool{number} run"]\n' if number % 20 == 0 else ""
        front = f"---\nname: {title}\ndescription: {about}\ntype: feedback\n{triggers}---\n"
        body = f"{words.text(140)}.\n\n**Why:** {words.text(50)}.\n\n**How to apply:** {words.text(45)}.\n"
        if number % 5 == 0:
            body += f"It shows as `{ERROR if number == 5 else words.text(5)}`.\n"
        (project / "memory" / f"note-{number}.md").write_text(front + body)
        index.append(f"- [{title}](note-{number}.md) — {about}")
    (project / "memory" / "MEMORY.md").write_text("\n".join(index) + "\n")
    (project / "memory" / "rule.md").write_text(f"---\nalways: true\n---\n{words.text(40)}.\n")
    days = (datetime.date(2023, 1, 1) + datetime.timedelta(day) for day in range(1000))
    (project / "DIARY.md").write_text("".join(f"## {day} 10:00\n{words.text(45)}.\n\n" for day in days))
    (project / "WAITING.md").write_text("".join(f"- [ ] When {words.text(4)}, {words.text(6)}.\n" for _ in range(10)))
    return f"can you look at {about} and {words.text(5)}"


def measure(scratch: Path, notes: int, profiles: Path | None) -> dict[str, float]:
    home, project, profiled = scratch / "home", scratch / "project", scratch / "profiled"
    home.mkdir()
    prompt = make_pack(project, notes)
    shutil.copytree(project, profiled)
    if profiles:
        shutil.copytree(profiles, profiled / "profiles")
    memkit(home, profiled, "profile", "use", "developer")

    def event(name: str, cwd: Path, **fields: object) -> Path:
        (scratch / name).write_text(json.dumps({"session_id": "bench", "cwd": str(cwd), **fields}))
        return scratch / name

    def fed(payload: Path, *command: str) -> list[str]:
        return ["sh", "-c", f"exec {shlex.join(command)} <{payload}"]

    hook = str(BIN / "memkit-recall")
    asked = event("prompt", project, hook_event_name="UserPromptSubmit", prompt=prompt)
    advised = event("profile", profiled, hook_event_name="UserPromptSubmit", prompt=f"{prompt}, and debug it")
    ran = event("bash", project, hook_event_name="PreToolUse", tool_name="Bash", tool_input={"command": "tool0 run"})
    read = event("read", project, hook_event_name="PreToolUse", tool_name="Read", tool_input={"file_path": "src/a.py"})
    words = Words(notes)
    log = "".join(f"{words.text(10)}\n" for _ in range(80))
    call = {"tool_name": "Bash", "tool_input": {"command": "make test 2>&1 | tail -80"}}
    other = event("other", project, hook_event_name="PreToolUse", **call)
    failed = event("output", project, hook_event_name="PostToolUse", tool_response={"stdout": log + ERROR}, **call)
    steps_text = "".join(f"- {words.text(12)}\n" for _ in range(15)) + f"- {prompt}\n"
    task = {"tool_name": "Agent", "tool_input": {"prompt": steps_text}}
    delegated = event("task", project, hook_event_name="PreToolUse", **task)
    subagent = event("subagent", project, hook_event_name="SubagentStart", agent_id="a")
    started = event("start", project, hook_event_name="SessionStart", source="startup")
    transcript = scratch / "transcript.jsonl"
    later = event("later", project, hook_event_name="UserPromptSubmit", prompt=prompt, transcript_path=str(transcript))
    transcript.write_text(
        json.dumps({"type": "assistant", "uuid": "u", "text": "x" * 5000}, separators=(",", ":")) + "\n"
    )
    transcript.write_text(transcript.read_text() * 10_000)
    # Spoiling the session's state makes the hook forget what it has shown, so that it speaks every time.
    wipe = "dd if=/dev/zero of={} bs=8 count=1 conv=notrunc status=none"
    forget = f'find {home}/.local/state/memkit/sessions -type f -exec {wipe} ";"'
    edit = f"sh -c '{forget}; echo more >> {project}/memory/note-1.md'"
    # The turn before, so that the hook has its fate to look up.
    turn = {"parentUuid": "u", "type": "user", "message": {"content": "go on"}}
    (scratch / "turn").write_text(json.dumps(turn) + "\n")
    go_on = f"sh -c '{forget}; {hook} <{later}; cat {scratch}/turn >> {transcript}'"
    floor = fed(asked, "find", str(project / "memory"), "-type", "f", "-printf", "%s %T@\\n")
    time.sleep(2.1)
    for payload in (asked, advised, ran, failed, delegated, subagent):
        said = subprocess.run(fed(payload, hook), env=environment(home), capture_output=True, check=True).stdout
        assert b"<entry" in said, f"the hook said nothing to {payload.name}"
        subprocess.run(shlex.split(forget), check=True)
    cases = {
        "shell": (["sh", "-c", f"exit <{asked}"], forget),
        "floor": (floor, forget),
        "prompt": (fed(asked, hook), forget),
        "bash": (fed(ran, hook), forget),
        "read": (fed(read, hook), forget),
        "other": (fed(other, hook), forget),
        "output": (fed(failed, hook), forget),
        "task": (fed(delegated, hook), forget),
        "subagent": (fed(subagent, hook), forget),
        "start": (fed(started, hook), forget),
        "later": (fed(later, hook), go_on),
        "profile": (fed(advised, hook), forget),
        "changed": (fed(asked, hook), edit),
    }
    # Short rounds in turn, so that a slow moment of the machine hits every case alike.
    commands, steps = [case[0] for case in cases.values()], [case[1] for case in cases.values()]
    rounds = [medians(home, commands, steps, 30 if notes < 10_000 else 8) for _ in range(ROUNDS)]
    times = {name: statistics.median(one[at] for one in rounds) for at, name in enumerate(cases)}
    megabytes = peak_megabytes(home, [hook], asked.read_text())
    slow = [fed(asked, sys.executable, "-S", str(ROOT / "bench" / "plain_hook.py")), fed(asked, hook)]
    times["python"], times["cold"] = medians(home, slow, ["true", f"rm -rf {home}/.cache"], 5)
    return {**{name: value - times["shell"] for name, value in times.items()}, "memory": megabytes}


def main() -> None:
    """The one argument, if given, is a folder of profiles to use in place of the built-in ones."""
    results = {}
    for notes in (100, 1_000, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            results[notes] = measure(Path(scratch), notes, Path(sys.argv[1]) if sys.argv[1:] else None)
    print("| |", " | ".join(f"{notes:,} notes" for notes in results), "|\n|---|---|---|---|")
    for label, name, base in [
        ("the floor", "floor", ""),
        ("a prompt, against the floor", "prompt", "floor"),
        ("with a profile, against the floor", "profile", "floor"),
        ("a later prompt, with a 50 MB transcript, against the floor", "later", "floor"),
        ("a session's start, against the floor", "start", "floor"),
        ("a Bash call that recalls a note, against the floor", "bash", "floor"),
        ("a Bash call that recalls nothing, against the floor", "other", "floor"),
        ("a Read that recalls nothing, against the floor", "read", "floor"),
        ("80 lines of output with a quoted error, against the floor", "output", "floor"),
        ("a subagent's start, against the floor", "subagent", "floor"),
        ("a task or a plan of 16 steps, against the floor", "task", "floor"),
        ("the Python hook, against a prompt", "python", "prompt"),
        ("after one note changed, against a prompt", "changed", "prompt"),
    ]:
        cells = (f"{t[name]:.1f} ms" + (f", {t[name] / t[base]:.2f} ×" if base else "") for t in results.values())
        print(f"| {label} |", " | ".join(cells), "|")
    print("| no cache, for each note |", " | ".join(f"{t['cold'] / n:.2f} ms" for n, t in results.items()), "|")
    print("| peak memory, cache warm |", " | ".join(f"{t['memory']:.1f} MB" for t in results.values()), "|")


if __name__ == "__main__":
    main()

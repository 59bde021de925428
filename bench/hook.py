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
        (project / "memory" / f"note-{number}.md").write_text(front + body)
        index.append(f"- [{title}](note-{number}.md) — {about}")
    (project / "memory" / "MEMORY.md").write_text("\n".join(index) + "\n")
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
    # Spoiling the session's state makes the hook forget what it has shown, so that it speaks every time.
    wipe = "dd if=/dev/zero of={} bs=8 count=1 conv=notrunc status=none"
    forget = f'find {home}/.local/state/memkit/sessions -type f -exec {wipe} ";"'
    edit = f"sh -c '{forget}; echo more >> {project}/memory/note-1.md'"
    floor = fed(asked, "find", str(project / "memory"), "-type", "f", "-printf", "%s %T@\\n")
    time.sleep(2.1)
    for payload in (asked, advised, ran):
        said = subprocess.run(fed(payload, hook), env=environment(home), capture_output=True, check=True).stdout
        assert b"<entry" in said, f"the hook said nothing to {payload.name}"
        subprocess.run(shlex.split(forget), check=True)
    cases = {
        "shell": (["sh", "-c", f"exit <{asked}"], forget),
        "floor": (floor, forget),
        "prompt": (fed(asked, hook), forget),
        "bash": (fed(ran, hook), forget),
        "read": (fed(read, hook), forget),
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
        ("the Python hook, against a prompt", "python", "prompt"),
        ("after one note changed, against a prompt", "changed", "prompt"),
        ("a Bash call that fires a note, against a prompt", "bash", "prompt"),
        ("a Read that fires nothing, against a prompt", "read", "prompt"),
    ]:
        cells = (f"{t[name]:.1f} ms" + (f", {t[name] / t[base]:.2f} ×" if base else "") for t in results.values())
        print(f"| {label} |", " | ".join(cells), "|")
    print("| no cache, for each note |", " | ".join(f"{t['cold'] / n:.2f} ms" for n, t in results.items()), "|")
    print("| peak memory, cache warm |", " | ".join(f"{t['memory']:.1f} MB" for t in results.values()), "|")


if __name__ == "__main__":
    main()

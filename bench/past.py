"""Times `why --past` over 25,000 made-up calls with their results, and the trial that saving a check makes."""

import json
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from common import BIN, Words, medians, memkit, record, transcript_folder

SESSIONS, TURNS, CALLS = 100, 25, 10
NOTE = r"""---
name: House rules
checks:
  - at: {edit: "*.py", has: '\bprint\('}
  - at: {run: git commit, has: '#\d+'}
  - at: {run: git push}
    unless: {run: pnpm lint}
  - at: {reply: true}
    after: {edit: "api/**"}
    unless: {edit: CHANGELOG.md}
  - at: {run: git commit}
    unless: {prompt: true, has: 'commit|ship'}
---
Five rules of five kinds.
"""


def calls(words: Words, project: Path) -> list[tuple[str, dict[str, str]]]:
    """A pool of calls, of which half are commands, and the rest reads and changes."""
    pool: list[tuple[str, dict[str, str]]] = []
    for number in range(200):
        file = str(project / ("api" if number % 20 == 0 else "src") / f"{words.words[number]}.py")
        code = "\n".join(words.text(8) for _ in range(12)) + ("\nprint(total)" if number % 40 == 0 else "")
        commit = f"git add -A && git commit -m \"$(cat <<'EOF'\n{words.text(40)}\nEOF\n)\""
        last = [commit, "git push", "pnpm lint", "git status --short"][number % 4]
        search = f"grep -rn {words.words[number]} src | head"
        lines = [search, f"sed -n 1,80p {file}", "cd api && pytest -q", "ls", last]
        pool += [("Bash", {"command": line}) for line in lines]
        pool += [("Read", {"file_path": file})] * 2
        pool += [("Edit", {"file_path": file, "old_string": code[:200], "new_string": code})] * 2
        pool.append(("Write", {"file_path": file, "content": code * 5}))
    return pool


def write_transcripts(folder: Path, project: Path) -> int:
    """Returns the bytes written. With its result a call takes about 9 KB, as in real sessions."""
    words = Words(11)
    pool, outputs = calls(words, project), [words.text(1100) for _ in range(200)]
    written = 0
    for session in range(SESSIONS):
        messages: list[tuple[str, Any]] = []
        for turn in range(TURNS):
            messages.append(("user", words.text(30)))
            for number, (tool, fields) in enumerate(words.random.choices(pool, k=CALLS)):
                call = f"toolu_{session}_{turn}_{number}"
                result = {"tool_use_id": call, "type": "tool_result", "content": words.random.choice(outputs)}
                messages.append(("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": fields}]))
                messages.append(("user", [{**result, "is_error": words.random.random() < 0.07}]))
            messages.append(("assistant", [{"type": "text", "text": words.text(130)}]))
        stamp = f"2026-{session // 28 + 1:02}-{session % 28 + 1:02}T10:00:00.000Z"
        lines = (record(*message, f"{session}-{index}", stamp, project) for index, message in enumerate(messages))
        written += (folder / f"session-{session}.jsonl").write_text("".join(lines))
    return written


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch, "home"), Path(scratch, "project")
        subprocess.run(["git", "init", "-q", project], check=True)
        folder = transcript_folder(home, project)
        memkit(home, project, "init")
        (project / "memory" / "rules.md").write_text(NOTE)
        size = write_transcripts(folder, project)

        program = [str(BIN / "memkit"), "-C", str(project)]
        found = json.loads(memkit(home, project, "why", "--past", "rules.md", "--json"))
        (replay,) = medians(home, [[*program, "why", "--past", "rules.md"]], [], 5)
        note = ["note", "Lint first", "--why", "CI is slow"]
        with_check = [*note, "--check", "{at: {run: git push}, unless: {run: pnpm lint}}"]
        memkit(home, project, *with_check)
        undo = shlex.join([*program, "undo"])
        plain, tried = medians(home, [[*program, *note], [*program, *with_check]], [undo], 9)
    print(f"{found['calls']:,} calls in {found['turns']:,} turns, {size / 1e6:.0f} MB of transcripts")
    print(f"why --past, with five checks: {replay / 1000:.2f} s")
    print(f"saving a note: {plain:.0f} ms, and with a check that is tried: {tried:.0f} ms")


if __name__ == "__main__":
    main()

"""Times the hook with checks, beside the floor and a Python hook that matches the same patterns."""

import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from common import BIN, ROOT, Words, environment, medians
from hook import ROUNDS, make_pack

HOOK = str(BIN / "memkit-recall")
Json = dict[str, Any]


def make_checks(count: int) -> list[Json]:
    """Five common rules, and then ten forms of check in turn, each time with other words."""
    checks: list[Json] = [
        {"at": {"run": "git commit", "has": r"#\d+"}},
        {"at": {"run": "git push"}, "unless": {"run": "pnpm lint"}},
        {"at": {"edit": "*.ts", "has": r":\s*any\b|\bas any\b"}},
        {"at": {"run": "git commit"}, "unless": {"prompt": True, "has": "commit|ship"}},
        {"at": {"reply": True}, "after": {"edit": "api/**"}, "unless": {"edit": "CHANGELOG.md"}},
    ]
    for word in (f"{word}x" for word in Words(count).words[:count]):
        forms: list[Json] = [
            {"at": {"edit": "*.ts", "has": rf"\b{word}\("}},
            {"at": {"edit": "src/**", "has": rf"from ['\"]{word}(/\w+)?['\"]"}},
            {"at": {"edit": "*.py", "has": rf"^import {word}"}},
            {"at": {"run": "git commit", "has": rf"\b({word}|un{word})s?\b"}},
            {"at": {"run": f"{word} deploy"}, "unless": {"run": f"{word} test"}},
            {"at": {"run": f"pnpm add {word}"}, "guard": "ask"},
            {"at": {"tool": f"mcp__{word}__*"}, "unless": {"read": f"docs/{word}.md"}},
            {"at": {"create": f"{word}/**", "lacks": "SPDX"}},
            {"at": {"reply": True, "has": rf"should (now )?{word}"}},
            {"at": {"reply": True}, "after": {"edit": f"{word}/**"}, "unless": {"run": f"make {word}"}},
        ]
        checks.append(forms[len(checks) % len(forms)])
    return checks[:count]


def make_events(project: Path) -> dict[str, Json]:
    words = Words(1)
    code = "".join(f"const {words.words[n]}: string = find('{words.text(5)}');\n" for n in range(40))
    commit = f"git add -A && git commit -F - <<'EOF'\n{words.text(8)}\n\n{words.text(60)}\nEOF"

    def call(tool: str, **fields: str) -> Json:
        return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": fields}

    def edit(text: str) -> Json:
        return call("Edit", file_path=str(project / "src/a.ts"), old_string="a", new_string=text)

    return {
        "commit": call("Bash", command=commit),
        "edit": edit(code),
        "stopped": edit(code + "let rest: any;\n"),
        "end": {"hook_event_name": "Stop", "last_assistant_message": words.text(200)},
        "huge": edit(code * (10_000_000 // len(code)) + "let rest: any; // é\n"),
    }


def measure(scratch: Path, notes: int, rules: int) -> dict[str, float]:
    home, project = scratch / "home", scratch / "project"
    home.mkdir()
    make_pack(project, notes - rules)
    for number, check in enumerate(make_checks(rules)):
        text = f"---\nname: Rule {number}\nchecks: {json.dumps([check])}\n---\n{Words(number, 100).text(30)}.\n"
        (project / "memory" / f"rule-{number}.md").write_text(text)

    def fed(name: str, *command: str) -> list[str]:
        return ["sh", "-c", f"exec {shlex.join(command)} <{scratch / name}"]

    def answer(name: str, *command: str) -> str:
        return subprocess.run(fed(name, *command), env=environment(home), capture_output=True, text=True).stdout

    events = {**make_events(project), "prompt": {"hook_event_name": "UserPromptSubmit", "prompt": "commit it"}}
    for name, event in events.items():
        (scratch / name).write_text(json.dumps({"session_id": "bench", "cwd": str(project), **event}))
    # Each run is the first call after the prompt, so that a stop is no call sent again.
    restart = f"sh -c 'rm -rf {home}/.local/state/memkit/sessions/*; {HOOK} <{scratch}/prompt'"
    python = (sys.executable, "-S", str(ROOT / "bench" / "pattern_hook.py"))
    time.sleep(2.1)
    for name in ("commit", "edit", "stopped", "huge"):
        subprocess.run(shlex.split(restart), env=environment(home), capture_output=True, check=True)
        for program in ((HOOK,), python):
            assert ('"deny"' in answer(name, *program)) == (name in ("stopped", "huge")), f"{name}, {program}"

    cases = {
        "shell": ["sh", "-c", f"exit <{scratch}/edit"],
        "floor": fed("edit", "find", str(project / "memory"), "-type", "f", "-printf", "%s %T@\\n"),
        **{name: fed(name, HOOK) for name in ("commit", "edit", "stopped", "end")},
        **{f"python {name}": fed(name, *python) for name in ("commit", "edit", "stopped")},
    }
    rounds = [medians(home, list(cases.values()), [restart], 20) for _ in range(ROUNDS)]
    times = {name: statistics.median(one[at] for one in rounds) for at, name in enumerate(cases)}
    times["huge"] = medians(home, [fed("huge", HOOK)], [restart], 5)[0]
    return {name: value - times["shell"] for name, value in times.items()}


def main() -> None:
    results = []
    for notes, rules in ((1_000, 100), (21, 20)):
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measure(Path(scratch), notes, rules))
    many, few = results
    print("| | 100 checks among 1,000 notes, against the floor | 20 checks; the Python hook against it |")
    print("|---|---|---|")
    for label, name in [
        ("a commit with a message", "commit"),
        ("an edit of 40 lines", "edit"),
        ("an edit that is stopped", "stopped"),
        ("the end of a turn", "end"),
    ]:
        python = f"; {few[f'python {name}'] / few[name]:.1f} ×" if name != "end" else ""
        print(f"| {label} | {many[name]:.1f} ms, {many[name] / many['floor']:.2f} × | {few[name]:.1f} ms{python} |")
    print(f"| an edit of 10 MB | {many['huge']:.0f} ms | {few['huge']:.0f} ms |")


if __name__ == "__main__":
    main()

"""What Windows would do with no `sh`, as far as PowerShell on this machine can show it."""

import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MIGRATE = "run the migration on production"


def powershell(command):
    return [("PowerShell", {"command": command})]


def hook_line(settings):
    return json.loads(settings.read_text())["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]


def answer_without_sh(place, line, path):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(place.project), "prompt": MIGRATE}
    line = f"$env:PATH = '{path}'; {line}"
    return place.run("pwsh", "-NoProfile", "-NonInteractive", "-Command", line, stdin=json.dumps(event))


@pytest.fixture
def place(place):
    place.env["CLAUDE_CODE_USE_POWERSHELL_TOOL"] = "1"
    return place


def test_claude_saves_as_the_snippet_says_without_being_asked(place):
    place.run("memkit", "init")
    note = (
        '---\nname: Use pnpm\ncues: [add a package]\n---\nIt\'s "pnpm", not `npm` or $npm.\n\n**Why:** the lock file.'
    )
    cues = '{"memory/use-pnpm.md": ["bump a version"]}'
    commands = [
        f"memkit note @'\n{note}\n'@",
        "memkit log @'\nFed the kestrel.\n'@",
        f"memkit cue --from @'\n{cues}\n'@",
    ]
    (turn,) = place.talk("write that down", script=[powershell(command) for command in [*commands, "memkit tidy"]])
    assert [denied["tool_input"]["command"] for denied in turn.result["permission_denials"]] == ["memkit tidy"]

    (turn,) = place.talk("bump a version")
    assert 'It\'s "pnpm", not `npm` or $npm.' in turn.saw and "Fed the kestrel" in turn.saw


def test_a_preview_of_the_handoff_needs_no_permission(place):
    place.run("memkit", "init")
    document = "@'\n## Summary\nFed the kestrel.\n## Next\nWalk the otter.\n'@"
    preview, write = (f"memkit close {flag} {document}" for flag in ("--dry-run", "--yes"))
    (turn,) = place.talk("wrap up", script=[powershell(preview), powershell(write)])
    assert [denied["tool_input"]["command"] for denied in turn.result["permission_denials"]] == [write]
    assert "Walk the otter" in turn.requests[1]


def test_a_guard_stops_the_command_and_not_a_mention(place):
    script = [powershell("memkit log @'\nIt's never\ngit push -f\n'@"), powershell("if ($true) { git push -f }")]
    (turn,) = place.with_example().talk("have a look around", script=script, flags=["--allowedTools=PowerShell"])
    assert "Logged" in turn.requests[1] and "stopped this call once" in turn.requests[2]


def test_the_committed_hook_runs_and_is_harmless_without_memkit(place):
    line = hook_line(place.with_example("--shared").project / ".claude/settings.json")
    assert "Take a snapshot" in answer_without_sh(place, line, place.bin)
    assert answer_without_sh(place, line, os.devnull) == ""


def test_the_plugins_hook_finds_the_plugins_program(place):
    line = hook_line(ROOT / "plugin/hooks/hooks.json")
    place.with_example("--plugin").env["CLAUDE_PLUGIN_ROOT"] = str(place.home / "the plugin")
    assert answer_without_sh(place, line, os.devnull) == ""
    shutil.copytree(place.bin, place.home / "the plugin/bin")
    assert "Take a snapshot" in answer_without_sh(place, line, os.devnull)

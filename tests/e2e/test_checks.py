"""Checks on a command's text, on the order of steps and at the end of a turn, in each real client."""

import json

import pytest
from client import in_terminal
from other_clients import CLIENTS

HELD_BACK = "memkit held back the end of this turn"
PROMPT = "add the okapi endpoint"
RULES = {
    "No ticket numbers in names": "{at: {run: touch, has: 'T-[0-9]+'}}",
    "Lint before shipping": "{at: {run: mkdir}, unless: {run: sh lint.sh}}",
    "Log each change to the API": "{at: {reply: true}, after: {edit: 'api.*'}, unless: {edit: CHANGELOG.md}}",
}
# The linter fails, and the call that is sent again goes through.
COMMANDS = ["touch T-13", "touch T-13", "touch clean", "touch T-12", "sh lint.sh", "mkdir shipped"]
END = ("end", "")


def with_rules(place, *agents):
    place.run("memkit", "init", *(f"--agent={agent}" for agent in agents))
    (place.project / "lint.sh").write_text("exit 3\n")
    for name, check in RULES.items():
        note = f"---\nname: {name}\nchecks:\n  - {check}\n---\n{name}.\n\n**Why:** the wombat audit."
        place.run("memkit", "note", "-", stdin=note)


def made(place):
    return [name for name in ("T-12", "clean", "T-13", "shipped") if (place.project / name).exists()]


def assert_one_prompt(place):
    assert json.loads(place.run("memkit", "stats", "--json"))["prompts"] == 1
    assert "held back" not in place.run("memkit", "learn")
    assert json.loads(place.run("memkit", "search", "--sessions", "wombat", "--json")) == []


def test_claude_code_in_a_terminal(place):
    with_rules(place, "claude")
    script = [[("Bash", {"command": command})] for command in COMMANDS]
    script += [[("Write", {"file_path": str(place.project / "api.py"), "content": "new"})], ["Done."], ["Still done."]]
    requests = in_terminal(place.env, place.project, PROMPT, script, ["--allowedTools=Bash,Write"])
    assert made(place) == ["clean", "T-13"] and "No ticket numbers" in requests[1]
    assert len(requests) == len(script)
    assert requests[-1].count(HELD_BACK) == 1 and "Log each change" in requests[-1]
    assert_one_prompt(place)


def test_claude_code_keeps_its_printed_result(place):
    with_rules(place, "claude")
    write = ("Write", {"file_path": str(place.project / "api.py"), "content": "new"})
    script = [[("Bash", {"command": "touch T-12"})], [write], ["Done."]]
    (turn,) = place.talk(PROMPT, script=script, flags=["--allowedTools=Bash,Write"])
    assert made(place) == [] and turn.result["result"] == "Done." and HELD_BACK not in turn.saw


@pytest.mark.parametrize("agent", CLIENTS)
def test_the_others(place, agent):
    # With Claude Code's set-up too, which Copilot also runs.
    with_rules(place, "claude", agent)
    steps = [*(("shell", command) for command in COMMANDS), ("write", "api.py"), END, END]
    requests = place.requests_of(agent, PROMPT, *steps, attended=True)
    assert made(place) == ["clean", "T-13"]
    assert len(requests) == len(steps)
    assert requests[-1].count(HELD_BACK) == 1
    assert_one_prompt(place)


def test_codex_keeps_its_printed_result(place):
    with_rules(place, "codex")
    assert len(place.requests_of("codex", PROMPT, ("write", "api.py"))) == 2

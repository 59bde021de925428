"""What memory costs in calls and permission prompts, in Claude Code and in its sandbox."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from client import APPROVING

ROOT = Path(__file__).resolve().parents[2]
FLAGS = [APPROVING, "--permission-mode=default"]
CLOSING = "## State\nThe importer works.\n\n## Summary\nFed the kestrel.\n\n## Next\nWalk the otter."
# What the user says, and what the note has besides.
CORRECTIONS = {
    "Use pnpm, never npm": "cues: [add a package]",
    "No print calls in Python": "checks:\n- at:\n    edit: '*.py'\n    has: '\\bprint\\('\n  guard: deny",
    "Lint before you push": "checks:\n- {at: {run: git push}, unless: {run: make lint}}",
    "Prices are whole cents": "paths: ['src/billing/**']",
    "My database is on 5433": "cues: [connect to postgres]",
}


def piped(command, text):
    return [("Bash", {"command": f"memkit {command} <<'EOF'\n{text}\nEOF"})]


def note(words, flags=""):
    return piped(f"note -{flags}", f"---\nname: {words}\n{CORRECTIONS[words]}\n---\n{words}.")


@pytest.mark.parametrize("sharing", [[], ["--team"], ["--local"], ["--shared"]], ids=str)
def test_five_corrections_and_a_close_take_seven_calls_and_one_approval(place, sharing):
    (place.project / "src/billing").mkdir(parents=True)
    place.run("memkit", "init", *sharing)
    steps = [note(words, " --private" if words.startswith("My") else "") for words in CORRECTIONS]
    steps += [piped("close --dry-run -", CLOSING), piped("close --yes -", CLOSING)]
    script = [reply for step in steps for reply in (step, ["Done."])]
    turns = place.talk(*CORRECTIONS, "wrap up", "yes", script=script, flags=FLAGS)

    assert "memkit close --dry-run -" in turns[0].saw
    # No reply asks for a further call, and no hook for a further reply.
    assert all("Saved" in turn.requests[1] and "memkit cue" not in turn.requests[1] for turn in turns[:5])
    assert [(turn.calls, len(turn.requests)) for turn in turns] == [(1, 2)] * 7
    assert [call for turn in turns for call in turn.asked] == [steps[-1][0][1]]
    assert len(json.loads(place.run("memkit", "list", "--kind", "note", "--json"))) == 5
    assert "Walk the otter" in place.run("memkit", "wake")
    place.run("memkit", "doctor")


@pytest.mark.parametrize("prefix", ["memkit-", "memkit:"])
def test_no_skill_asks_for_permission(place, prefix):
    is_plugin = prefix == "memkit:"
    place.run("memkit", "init", *["--plugin"] * is_plugin)
    skills = sorted(folder.name for folder in (ROOT / "plugin/skills").iterdir())
    script = [[("Skill", {"skill": prefix + name})] for name in skills]
    (turn,) = place.talk("hi", script=script, flags=FLAGS + [f"--plugin-dir={ROOT / 'plugin'}"] * is_plugin)
    assert (turn.calls, turn.asked) == (4, [])
    assert all("Base directory for this skill" in request for request in turn.requests[1:])


def test_the_examples_in_the_snippet_and_the_skills_need_no_permission(place):
    """The client asks about a heredoc that has a quote inside braces, whatever the rules allow."""
    place.run("memkit", "init")
    files = [place.project / "CLAUDE.md", *place.project.glob(".claude/skills/*/SKILL.md")]
    text = "".join(file.read_text() for file in files)
    script = [[("Bash", {"command": command})] for command in re.findall(r"```sh\n(.*?)\n```", text, re.S)]
    script += [piped("note -", f"---\n{keys}---\nA rule.") for keys in re.findall(r"```yaml\n(.*?)```", text, re.S)]
    (turn,) = place.talk("hi", script=script, flags=FLAGS)
    assert (turn.calls, turn.asked) == (5, [])


def test_no_order_of_arguments_writes_a_handoff_unasked(place):
    place.run("memkit", "init")
    orders = ["--dry-run --yes -", "--dry-run - -y", "--yes --dry-run -", "- --yes", "--state --dry-run --yes -"]
    (turn,) = place.talk("hi", script=[piped(f"close {order}", CLOSING) for order in orders])
    assert len(turn.result["permission_denials"]) == 3
    assert "otter" not in (place.project / "WAKE-UP.md").read_text()


@pytest.fixture
def sandboxed(place):
    if not shutil.which("bwrap") or subprocess.run(["bwrap", "--ro-bind", "/", "/", "true"]).returncode:
        pytest.skip("this machine can't run Claude Code's sandbox")
    (place.home / ".claude").mkdir()
    sandbox = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
    (place.home / ".claude/settings.json").write_text(json.dumps({"sandbox": sandbox}))
    return place


@pytest.mark.parametrize("sharing", [[], ["--team"], ["--local"]], ids=str)
def test_in_the_sandbox_everything_is_saved_and_can_be_undone(sandboxed, sharing):
    sandboxed.run("memkit", "init", *sharing)
    script = [note("Use pnpm, never npm"), note("My database is on 5433", " --private"), piped("log -", "Rang owls.")]
    (turn,) = sandboxed.talk("hi", script=[*script, piped("close --yes -", CLOSING)], flags=FLAGS)
    assert not any("warning" in request or "error" in request for request in turn.requests[1:]), turn.requests[1:]
    history = sandboxed.run("memkit", "undo", "--list")
    assert all(words in history for words in ("Use pnpm", "My database", "Rang owls", "Fed the kestrel"))


def test_in_the_sandbox_other_memories_stay_read_only(sandboxed):
    other = sandboxed.project / "../other"
    sandboxed.run("git", "init", "-q", str(other))
    sandboxed.run("memkit", "-C", str(other), "init", "--local")
    sandboxed.run("memkit", "--global", "note", "Be brief")
    sandboxed.run("memkit", "init")
    script = [piped(f"{where} note -", "Ring the owls.") for where in (f"-C {other}", "--global")]
    (turn,) = sandboxed.talk("hi", script=script, flags=FLAGS)
    assert ["Read-only file system" in request for request in turn.requests[1:]] == [True, True]


def test_in_the_sandbox_a_worktree_saves_for_the_whole_clone(sandboxed):
    git = ["git", "-c", "user.name=Sam", "-c", "user.email=sam@example.com"]
    sandboxed.run("memkit", "init")
    sandboxed.run(*git, "add", ".")
    sandboxed.run(*git, "commit", "-qm", "Start")
    sandboxed.run(*git, "worktree", "add", "-q", "../fix")
    script = [note("Use pnpm, never npm"), note("My database is on 5433", " --private")]
    (turn,) = sandboxed.talk("hi", script=script, flags=FLAGS, folder="../fix")
    assert not any("warning" in request or "error" in request for request in turn.requests[1:]), turn.requests[1:]
    assert "5433" in sandboxed.run("memkit", "list")

"""The same jobs in each of the other real clients."""

import json
import shutil

import pytest
from other_clients import CLIENTS, LAST_WORDS

MIGRATE = "run the migration on production"
each_client = pytest.mark.parametrize("agent", CLIENTS)


@each_client
def test_briefing_recall_notes_guards_and_saving(place, agent):
    # With Claude Code's set-up too, which Copilot also runs.
    place.with_example("--agent", "claude", "--agent", agent)
    (place.project / "keys").mkdir()
    place.run("memkit", "note", "Keys are made by CI", "--why", "audits", "--path", "keys/**", "--guard", "deny")
    place.run("memkit", "note", "Sam releases", "--why", "his pager", "--command", "touch release", "--guard", "ask")
    place.run("memkit", "note", "Listing is slow", "--why", "it is on NFS", "--command", "ls")
    place.run("memkit", "note", "Stamps need care", "--why", "cron", "--command", "touch stamp", "--guard", "once")
    steps = [
        ("shell", "ls"),
        ("write", "keys/a.pem"),
        ("shell", "touch release"),
        ("shell", "touch stamp first"),
        ("shell", "touch stamp second"),
        ("shell", "memkit note 'My port is 5433' --why 'another client' --private"),
        ("shell", "memkit log 'A slip' && memkit undo"),
    ]
    saw = place.talk_to(agent, MIGRATE, *steps)
    for once in ("abandoned-basket", "Take a snapshot before running", "it is on NFS", "Keep the diary"):
        assert saw.count(once) == 1, once
    assert "&lt;memory" not in saw and "audits" in saw and "his pager" in saw
    made = [(place.project / name).exists() for name in ("keys/a.pem", "release", "first", "second")]
    assert made == [False, False, False, True]
    assert "My port is 5433" in place.run("memkit", "list")
    assert "A slip" not in (place.project / "DIARY.md").read_text()

    saw = place.talk_to(agent, MIGRATE, resume=True)
    assert saw.count("abandoned-basket") == 1 and saw.count("Take a snapshot before running") == 1
    assert "hasn't run" not in place.run("memkit", "doctor")


@each_client
def test_a_missing_program_blocks_nothing(place, agent):
    place.with_example("--agent", "claude", "--agent", agent)
    shutil.rmtree(place.bin)
    place.talk_to(agent, MIGRATE, ("shell", "touch made"))
    assert (place.project / "made").exists()


@each_client
def test_work_is_carried_on_and_found_again(place, agent):
    place.with_example("--agent", "claude", "--agent", agent)
    write = ("Write", {"file_path": str(place.project / "vat.py"), "content": "RATE = 20"})
    place.talk("add VAT to the kestrel export", script=[[write], ["Refunds are next."]], flags=["--allowedTools=Write"])

    saw = place.talk_to(agent, "now the okapi report", ("write", "okapi.py"))
    assert "Asked: add VAT to the kestrel export\nLast reply: Refunds are next.\nChanged: vat.py" in saw
    if agent == "opencode":
        return
    (turn,) = place.talk("hi")
    assert f"Asked: now the okapi report\nLast reply: {LAST_WORDS}\nChanged: okapi.py" in turn.saw
    (found,) = json.loads(place.run("memkit", "search", "--sessions", "okapi", "--json"))
    assert f"&& {agent} " in found["resume"]
    assert json.loads(place.run("memkit", "search", "--sessions", "abandoned", "--json")) == []

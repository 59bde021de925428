"""The installed programs, through the real client and the official MCP SDK. `just e2e` runs these."""

import asyncio
import json
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

ROOT = Path(__file__).resolve().parents[2]
MIGRATE = "run the migration on production"


def bash(command):
    return ("Bash", {"command": command})


def test_briefing_recall_and_silence(place):
    first, asked, chat, _, after = place.with_example().talk("hi", MIGRATE, "yes, go ahead", "/compact", MIGRATE)
    assert first.saw.count("abandoned-basket") == 1
    assert first.saw.count("(staging-listens-on-6543.md)") == 1
    assert "memkit-close-session" in first.saw
    assert "Take a snapshot before running" in asked.saw
    assert "<memory>" not in chat.saw
    assert "abandoned-basket" in after.saw and "Take a snapshot before running" in after.saw


def test_a_launch_from_a_sub_folder_gets_the_index(place):
    (place.with_example().project / "src").mkdir(exist_ok=True)
    (turn,) = place.talk("hi", folder="src")
    assert turn.saw.count("(staging-listens-on-6543.md)") == 1


def test_what_claude_writes_reaches_the_next_session(place):
    place.run("memkit", "init")
    note = "---\nname: Use pnpm\ncues: [add a package]\n---\nNever `npm install`.\n\n**Why:** the lock file."
    script = [[bash(f"memkit note - <<'EOF'\n{note}\nEOF")], [bash("memkit log - <<'EOF'\nFed the kestrel.\nEOF")]]
    (turn,) = place.talk("write that down", script=[*script, [bash("memkit tidy")]])
    assert [denied["tool_input"]["command"] for denied in turn.result["permission_denials"]] == ["memkit tidy"]
    place.run("memkit", "close", "--summary", "Moved to pnpm.", "--next", "Walk the otter.", "--yes")
    (turn,) = place.talk("add a package for dates")
    assert all(text in turn.saw for text in ("Never `npm install`", "Fed the kestrel", "Walk the otter"))


def test_promises_guards_and_forty_unrelated_calls(place):
    file = place.with_example().project / "src/billing/tax.py"
    file.parent.mkdir(parents=True)
    file.write_text("RATE = 20\n")
    push, unrelated = bash("git push -f"), [[bash(f"echo {number}")] for number in range(40)]
    script = [[("Read", {"file_path": str(file)})], [push, push], [push], *unrelated]
    (turn,) = place.talk("have a look around", script=script, flags=["--allowedTools=Bash"])
    _, read, both, retry, *rest = turn.requests
    assert "add the VAT column" in read
    assert both.count("stopped this call once") == 2
    assert "stopped this call" not in retry and "fatal" in retry
    assert len(rest) == 40 and not any("<memory>" in request or "hook" in request for request in rest)


@pytest.mark.parametrize("layout", ["seven", "seed"])
def test_each_layout_arrives_once_and_in_order(place, layout):
    answers = "project='A shop'\nname='Ada'\nshort_name='ada'\nowner='Sam'\nmandate='Keep the books.'"
    place.run("memkit", "init", "--layout", layout, *(["--answers", "-"] if layout == "seed" else []), stdin=answers)
    files = sorted(place.project.glob("0*.md")) or [place.project / "prompt_ada.md", place.project / "mem_ada.md"]
    for number, file in enumerate(files):
        file.write_text(f"{file.read_text()}\n- Marker{number}x\n")
    (turn,) = place.talk("hi")
    assert [turn.saw.count(f"Marker{number}x") for number in range(len(files))] == [1] * len(files)
    places = [turn.saw.index(f"Marker{number}x") for number in range(len(files))]
    assert places == sorted(places)


def test_unrecorded_work_is_recovered_and_can_be_searched(place):
    place.run("memkit", "init")
    writes = [("Write", {"file_path": str(place.project / f"f{n}.txt"), "content": "x"}) for n in range(3)]
    place.talk("rewrite the kestrel importer", script=[writes], flags=["--permission-mode=acceptEdits"])
    (turn,) = place.talk("hi")
    assert "Asked: rewrite the kestrel importer" in turn.saw and "f2.txt" in turn.saw
    assert len(json.loads(place.run("memkit", "search", "--sessions", "--json", "kestrel"))) == 1


def test_adopted_built_in_memory_is_loaded_once(place):
    (turn,) = place.with_example("--adopt-auto-memory").talk("hi")
    assert turn.saw.count("(staging-listens-on-6543.md)") == 1


def test_the_plugin_is_valid_and_acts_once_beside_the_settings(place):
    for folder in (ROOT, ROOT / "plugin"):
        place.claude("plugin", "validate", "--strict", str(folder))
    for flags in (["--plugin"], ["--no-hooks"], []):
        (turn,) = place.with_example(*flags).talk(MIGRATE, flags=[f"--plugin-dir={ROOT / 'plugin'}"])
        assert (turn.saw.count("Take a snapshot before running"), turn.saw.count("abandoned-basket")) == (1, 1)
        assert "memkit:remember" in turn.saw


def test_the_repository_is_a_marketplace(place):
    place.claude("plugin", "marketplace", "add", str(ROOT))
    place.claude("plugin", "install", "memkit@memkit")
    (turn,) = place.with_example().talk(MIGRATE)
    assert turn.saw.count("Take a snapshot before running") == 1
    assert "memkit-recall" not in (place.project / ".claude/settings.local.json").read_text()
    assert not list(place.home.glob(".claude/plugins/cache/**/Cargo.toml"))


def test_mcp_in_the_real_client(place):
    servers = {"mcpServers": {"memkit": {"command": "memkit", "args": ["mcp"]}}}
    (place.with_example("--no-hooks").project / ".mcp.json").write_text(json.dumps(servers))
    script = [[("ToolSearch", {"query": "select:mcp__memkit__search"})], [("mcp__memkit__search", {"query": "pooler"})]]
    (turn,) = place.talk("hi", script=script, flags=["--allowedTools=mcp__memkit"])
    assert "behind a pooler on port 6543" in turn.requests[-1]


def test_mcp_in_the_python_sdk(place):
    server = StdioServerParameters(command=str(place.bin / "memkit"), args=["mcp"], env=place.env, cwd=place.project)

    async def talk():
        async with stdio_client(server) as (reader, writer), ClientSession(reader, writer) as client:
            await client.initialize()
            await client.call_tool("log", {"text": "Fed the kestrel."})
            return await client.list_tools(), await client.call_tool("wake", {})

    place.with_example()
    listed, briefing = asyncio.run(talk())
    assert len(listed.tools) == 9 and "Fed the kestrel" in briefing.content[0].text


def test_a_subagent_gets_the_standing_rules_and_the_notes_for_its_task(place):
    place.with_example().run("memkit", "note", "Feed the kestrel", "--why", "it is hungry", "--always")
    task = {"description": "Look", "prompt": MIGRATE, "subagent_type": "Explore", "run_in_background": False}
    (turn,) = place.talk("have a look around", script=[[("Agent", task)]])
    subagent = next(request for request in turn.requests if MIGRATE in request)
    assert (subagent.count("Take a snapshot before running"), subagent.count("it is hungry")) == (1, 1)


@pytest.mark.parametrize("command", ["sh fail.sh", "sh fail.sh 2>&1 | tail -5"])
def test_an_error_brings_its_note_before_the_next_step(place, command):
    (place.with_example().project / "fail.sh").write_text("echo 'sorry, too many clients already' >&2; exit 1")
    place.run("memkit", "note", "Raise the pool size", "--why", "or it says `too many clients already`")
    (turn,) = place.talk("have a look around", script=[[bash(command)]], flags=["--allowedTools=Bash"])
    assert "or it says" in turn.requests[1]


def test_a_note_written_by_hand_is_asked_when_it_applies(place):
    write = ("Write", {"file_path": str(place.with_example().project / "memory/lint.md"), "content": "Lint first."})
    (turn,) = place.talk("hi", script=[[write]], flags=["--permission-mode=acceptEdits"])
    assert "memkit cue memory/lint.md" in turn.requests[1]


def test_a_note_comes_again_after_a_blocked_prompt_and_after_a_rewind(place):
    block = {"type": "command", "command": "! grep -q STOP || exit 2"}
    settings = {"hooks": {"UserPromptSubmit": [{"hooks": [block]}]}}
    (place.with_example().project / ".claude/settings.json").write_text(json.dumps(settings))
    _, _, allowed, again = place.talk("hi", f"STOP {MIGRATE}", MIGRATE, MIGRATE)
    assert "Take a snapshot" in allowed.saw and "Take a snapshot" not in again.saw

    (transcript,) = place.home.glob(".claude/projects/*/*.jsonl")
    records = map(json.loads, transcript.read_text().splitlines())
    first_reply = next(record["uuid"] for record in records if record["type"] == "assistant")
    rewind = [f"--resume={transcript.stem}", f"--resume-session-at={first_reply}"]
    _, after = place.talk("thanks", MIGRATE, flags=rewind)
    assert "Take a snapshot" in after.saw

"""The whole loop through the real client: a correction, a pass in the background, and the next session."""

import os
import time
from contextlib import suppress
from pathlib import Path

import pytest
from client import SECONDS, mock_model, session
from conftest import ROOT, Place

CORRECTION = "why did you push without linting"
RULE = "Run the linter before every push"
NOTE = {"op": "new", "slug": "lint-first", "from": 1, "quote": CORRECTION, "name": RULE, "cues": ["open a PR"]}


def processes(place: Place) -> list[str]:
    """The commands that run with the home of `place`."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"HOME={place.home}".encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append((process / "cmdline").read_text())
    return found


def wait_until_none_is_left(place: Place) -> None:
    deadline = time.monotonic() + SECONDS
    while processes(place):
        assert time.monotonic() < deadline, processes(place)
        time.sleep(0.1)


def set_up(place: Place, *flags: str) -> None:
    """The tests' sessions are marked as headless, which a pass would otherwise leave out."""
    place.env["MEMKIT_LEARN_HEADLESS"] = "1"
    place.env["PATH"] = f"{os.environ['CLIENTS']}:{place.env['PATH']}"
    place.run("memkit", "init", "--learn", *flags)


@pytest.mark.parametrize("has_plugin", [False, True])
def test_claude_code_is_corrected_once(place: Place, has_plugin: bool) -> None:
    set_up(place, *["--plugin"] * has_plugin)
    flags = [f"--plugin-dir={ROOT / 'plugin'}"] * has_plugin
    with mock_model([["Sorry."], [("StructuredOutput", {"notes": [NOTE]})]]) as model:
        session(place.env, place.project, [CORRECTION], model, flags)
        wait_until_none_is_left(place)

    # The model is offered the client's own way to take JSON, and at most a placeholder that does nothing.
    _, offered = model.tools
    assert set(offered) - {"DeferredToolPlaceholder"} == {"StructuredOutput"}
    assert CORRECTION in model.seen[1] and "<memory>" not in model.seen[1]
    assert len(list(place.home.glob(".claude/projects/*/*.jsonl"))) == 1

    with mock_model([["Linting first."], [("StructuredOutput", {"notes": []})]]) as model:
        (turn,) = session(place.env, place.project, ["open a PR for this"], model, flags)
        wait_until_none_is_left(place)
    assert RULE in turn.saw
    _, digest = model.seen
    assert "user: open a PR" in digest and f"user: {CORRECTION}" not in digest


def test_a_file_that_a_message_mentions_is_not_sent(place: Place) -> None:
    """The client would attach it, even with no tools, unless the pass turns that off."""
    set_up(place)
    mentioned = place.home / "plans.txt"
    mentioned.write_text("the kestrel plan")
    with mock_model([["Sorry."], [("StructuredOutput", {"notes": []})]]) as model:
        session(place.env, place.project, [f"look at @{mentioned} first"], model, [])
        wait_until_none_is_left(place)
    assert f"@{mentioned}" in model.seen[1] and "kestrel" not in model.seen[1]

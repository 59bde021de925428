"""Runs a client as a person does, in a terminal, where the end of a turn can be held back."""

import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from collections.abc import Callable
from pathlib import Path

SECONDS = 90
# How long the client goes on after the expected end, in which a loop would show.
GRACE_SECONDS = 2
WHERE_IS_THE_CURSOR, AT_THE_TOP = b"\x1b[6n", b"\x1b[1;1R"
ESCAPES = re.compile(r"\x1b\[[0-9;?<>]*[A-Za-z]")


def run(command: list[str], folder: Path, env: dict[str, str], *, until: Callable[[], bool]) -> None:
    """`command` must hold the first prompt, as nothing is typed."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 160))
    env, screen = {**env, "TERM": "xterm-256color"}, bytearray()

    def watch(seconds: float, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and client.poll() is None and not is_done():
            if select.select([ours], [], [], 0.05)[0]:
                printed = os.read(ours, 1 << 16)
                screen.extend(printed)
                os.write(ours, AT_THE_TOP * printed.count(WHERE_IS_THE_CURSOR))

    with subprocess.Popen(
        command, cwd=folder, env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    ) as client:
        try:
            watch(SECONDS, until)
            assert until(), " ".join(ESCAPES.sub(" ", screen.decode(errors="replace")).split())
            watch(GRACE_SECONDS, lambda: False)
        finally:
            if client.poll() is None:
                os.killpg(client.pid, signal.SIGKILL)
            os.close(ours)
            os.close(theirs)

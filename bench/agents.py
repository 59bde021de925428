"""Times each agent's events beside the floor, and a prompt beside 1 GB of other projects' Codex sessions."""

import json
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from common import BIN, environment, medians, memkit
from hook import make_pack

ROUNDS = 5
NOTES = 1000
# For each agent: its names for a prompt, for the event that brings a call's notes, and for its shell.
AGENTS = {
    "claude": ("UserPromptSubmit", "PreToolUse", "Bash"),
    "codex": ("UserPromptSubmit", "PreToolUse", "Bash"),
    "gemini": ("BeforeAgent", "AfterTool", "run_shell_command"),
    "opencode": ("UserPromptSubmit", "PostToolUse", "bash"),
    "copilot": ("UserPromptSubmit", "PreToolUse", "Bash"),
    "cursor": ("beforeSubmitPrompt", "postToolUse", "Shell"),
}
SESSIONS, SESSION_BYTES, DAYS = 5000, 200_000, 250


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch, self.home, self.project = scratch, scratch / "home", scratch / "project"
        self.home.mkdir()
        self.prompt = make_pack(self.project, NOTES)
        memkit(self.home, self.project, "init", *(f"--agent={agent}" for agent in AGENTS))
        self.forget = f"find {self.home}/.local/state/memkit/sessions -type f -delete"
        time.sleep(2.1)

    def hook(self, agent: str, event: str, **fields: object) -> list[str]:
        payload = self.scratch / f"{len(list(self.scratch.iterdir()))}.json"
        place = {"session_id": "bench", "cwd": str(self.project), "workspace_roots": [str(self.project)]}
        payload.write_text(json.dumps({"hook_event_name": event, **place, **fields}))
        command = ["sh", "-c", f"exec {BIN}/memkit-recall --agent {agent} <{payload}"]
        said = subprocess.run(command, env=environment(self.home), capture_output=True, check=True).stdout
        assert b"entry source" in said, f"the hook said nothing to {agent}'s {event}"
        subprocess.run(shlex.split(self.forget), check=True)
        return command

    def against_floor(self, commands: list[list[str]]) -> list[float]:
        floor = ["sh", "-c", f"exec find {self.project}/memory -type f -printf '%s %T@\\n'"]
        all_commands = [["sh", "-c", "exit"], floor, *commands]
        rounds = [medians(self.home, all_commands, [self.forget], 20) for _ in range(ROUNDS)]
        shell, floor_time, *times = (statistics.median(column) for column in zip(*rounds, strict=True))
        return [(one - shell) / (floor_time - shell) for one in times]

    def add_foreign_sessions(self) -> None:
        first = {"type": "session_meta", "payload": {"cwd": "/elsewhere", "base_instructions": "x" * 20_000}}
        text = json.dumps(first) + "\n" + ("y" * 999 + "\n") * ((SESSION_BYTES - 20_000) // 1000)
        for number in range(SESSIONS):
            month, day = divmod(number % DAYS, 25)
            folder = self.home / f".codex/sessions/2026/{month + 1:02}/{day + 1:02}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"rollout-2026-01-01T00-00-00-{number}.jsonl").write_text(text)
        time.sleep(2.1)
        memkit(self.home, self.project, "search", "--sessions", "anything")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        print(f"| Against the floor, at {NOTES:,} notes | A start | A prompt | A command |\n|---|---|---|---|")
        for agent, (prompt, call, shell) in AGENTS.items():
            commands = [
                bench.hook(agent, "SessionStart"),
                bench.hook(agent, prompt, prompt=bench.prompt),
                bench.hook(agent, call, tool_name=shell, tool_input={"command": "tool0 run"}),
            ]
            print(f"| {agent} |", " | ".join(f"{ratio:.2f} ×" for ratio in bench.against_floor(commands)), "|")

        prompts = (bench.prompt, f"last time, {bench.prompt}")
        commands = [bench.hook("codex", "UserPromptSubmit", prompt=prompt) for prompt in prompts]
        before = bench.against_floor(commands)
        bench.add_foreign_sessions()
        print("\n| Against the floor | No other sessions | 1 GB of other projects' |\n|---|---|---|")
        labels = ("a prompt", "a prompt that looks back")
        for label, without, beside in zip(labels, before, bench.against_floor(commands), strict=True):
            print(f"| {label} | {without:.2f} × | {beside:.2f} × |")


if __name__ == "__main__":
    main()

"""Runs the real Claude Code client against a mock model on loopback, and reports what reached it.

It needs no account. The client gets a throw-away home and an environment of its own.
"""

import json
import os
import subprocess
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import IO, Any

import terminal

# A reply is a list of blocks: text, or a tool's name with its input.
Reply = list[str | tuple[str, dict[str, Any]]]
SECONDS = 120
KEY = "made-up"
# With this flag the client asks for permission as it would ask a person, and always gets it.
APPROVING = "--permission-prompt-tool=stdio"


@dataclass
class Turn:
    """For each request of one prompt: what was new to the model since its last reply."""

    requests: list[str]
    result: dict[str, Any]
    calls: int
    # The input of each call for which the client asked permission.
    asked: list[dict[str, Any]]

    @property
    def saw(self) -> str:
        return "\n".join(self.requests)


@dataclass
class Model:
    """A running mock model. For each request so far: what was new in it, and the tools that it offered."""

    url: str = ""
    seen: list[str] = field(default_factory=list)
    tools: list[list[str]] = field(default_factory=list)


def stream(reply: Reply, model: str) -> Iterator[dict[str, Any]]:
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    for index, block in enumerate(reply):
        start: dict[str, Any]
        if isinstance(block, str):
            start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": block}
        else:
            start = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": block[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block[1])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = "end_turn" if all(isinstance(block, str) for block in reply) else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def flatten(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(flatten(block.get("content") or block.get("text")) for block in content)
    return str(content or "")


@contextmanager
def mock_model(script: list[Reply]) -> Iterator[Model]:
    """Answers from `script`, and then with "ok"."""
    model = Model()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path.split("?")[0] != "/v1/messages":
                return self.send_error(404)
            messages = body["messages"]
            last = max((at for at, message in enumerate(messages) if message["role"] == "assistant"), default=-1)
            model.seen.append(flatten(messages[last + 1 :]))
            model.tools.append([tool["name"] for tool in body.get("tools", [])])
            # A side request, such as for a title, offers no tools.
            reply: Reply = script.pop(0) if script and body.get("tools") else ["<summary>ok</summary>"]
            data = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in stream(reply, body["model"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(data.encode())

        def log_message(self, *_: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield model
        finally:
            server.shutdown()


def variables(model: Model) -> dict[str, str]:
    """What makes the client talk to `model`, and to nothing else."""
    off = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"]
    return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": model.url, **dict.fromkeys(off, "1")}


def in_terminal(env: dict[str, str], folder: Path, prompt: str, script: list[Reply], flags: list[str]) -> list[str]:
    """Returns what was new in each request of the conversation, once the model has got through `script`."""
    file = Path(env["HOME"], ".claude.json")
    settled = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [KEY]}}
    file.write_text(json.dumps(json.loads(file.read_text()) | settled))
    left = list(script)
    with mock_model(left) as model:
        command = [f"{os.environ['CLIENTS']}/claude", "--permission-mode=default", *flags, "--", prompt]
        terminal.run(command, folder, env | variables(model), until=lambda: not left)
    return [seen for seen, tools in zip(model.seen, model.tools, strict=True) if tools]


def follow_turn(output: IO[str], answers: IO[str]) -> tuple[dict[str, Any], int, list[dict[str, Any]]]:
    """Returns the turn's result, the number of its tool calls, and those that needed permission."""
    calls = 0
    asked: list[dict[str, Any]] = []
    for event in (json.loads(line) for line in output if line.startswith("{")):
        if event["type"] == "result":
            return event, calls, asked
        if event["type"] == "assistant":
            calls += sum(block["type"] == "tool_use" for block in event["message"]["content"])
        if event["type"] == "control_request":
            asked.append(event["request"]["input"])
            allow = {"behavior": "allow", "updatedInput": asked[-1]}
            response = {"subtype": "success", "request_id": event["request_id"], "response": allow}
            print(json.dumps({"type": "control_response", "response": response}), file=answers, flush=True)
    raise EOFError("the client ended in the middle of a turn")


def session(env: dict[str, str], folder: Path, prompts: list[str], model: Model, flags: list[str]) -> list[Turn]:
    """Sends the prompts to one client process. `env` must have a HOME and a PATH."""
    command = [
        f"{os.environ['CLIENTS']}/claude",
        "-p",
        "--verbose",
        "--input-format=stream-json",
        "--output-format=stream-json",
    ]
    env, pipe, turns = env | variables(model), subprocess.PIPE, []
    with subprocess.Popen([*command, *flags], cwd=folder, env=env, stdin=pipe, stdout=pipe, text=True) as client:
        assert client.stdin and client.stdout
        watchdog = threading.Timer(SECONDS, client.kill)
        watchdog.start()
        try:
            for prompt in prompts:
                first, message = len(model.seen), {"type": "user", "message": {"role": "user", "content": prompt}}
                print(json.dumps(message), file=client.stdin, flush=True)
                result, calls, asked = follow_turn(client.stdout, client.stdin)
                turns.append(Turn(model.seen[first:], result, calls, asked))
            client.communicate()
        finally:
            watchdog.cancel()
    return turns

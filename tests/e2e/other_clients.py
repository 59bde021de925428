"""Runs the real Codex, Gemini, OpenCode and Copilot clients against a mock model on loopback.

None needs an account. Each run is one process with one prompt, in the throw-away home that it is given.
"""

import json
import os
import subprocess
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import terminal

Json = dict[str, Any]
# What the model does next: ("shell", LINE), ("write", PATH), or ("end", "") to end its turn.
Step = tuple[str, str]
# A client's own tool, and its input.
Call = tuple[str, Json | str]
SECONDS = 180
LAST_WORDS = "That is as far as I got."


def texts(value: Any) -> Iterator[str]:
    """Every string in a request, whatever its format."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts(inner)


def as_responses(call: Call | None, request: str) -> list[Json]:
    name = uuid.uuid4().hex
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORDS}]}
    if call:
        # The default model has one tool, and calls the others from JavaScript.
        assert '"name": "exec"' in request
        script = f"text(await tools.{call[0]}({json.dumps(call[1])}))"
        item = {"type": "custom_tool_call", "name": "exec", "call_id": f"call_{name}", "input": script}
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": name}},
    ]


def as_completions(call: Call | None, _request: str) -> list[Json]:
    delta: Json = {"role": "assistant", "content": "" if call else LAST_WORDS}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta["tool_calls"] = [{"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}]
    choices: list[Json] = [{"delta": delta}, {"delta": {}, "finish_reason": "tool_calls" if call else "stop"}]
    common = {"id": uuid.uuid4().hex, "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    return [{**common, "choices": [{"index": 0, **choice}]} for choice in choices]


def as_gemini(call: Call | None, _request: str) -> list[Json]:
    part: Json = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": LAST_WORDS}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


@dataclass
class Launch:
    """How one client is started, and how its model speaks."""

    arguments: list[str]
    # What they gain to go on with the latest session.
    resuming: list[str]
    variables: dict[str, str]
    events: Callable[[Call | None, str], list[Json]]
    shell: Callable[[str], Call]
    write: Callable[[Path], Call]
    # The arguments for a terminal, up to the first prompt. None where a run without one will do.
    interactive: list[str] | None = None


def codex(url: str, home: Path, project: Path) -> Launch:
    # Commands run in a login shell, which may reset the PATH.
    (home / ".bash_profile").write_text('PATH="$TEST_PATH"\n')
    settings = [
        'model_provider="mock"',
        f'model_providers.mock={{name="mock",base_url="{url}/v1",env_key="MOCK_KEY"}}',
        f'projects={{{json.dumps(str(project))}={{trust_level="trusted"}}}}',
        # The test's home is among the temporary files, which a user's is not.
        "sandbox_workspace_write.exclude_slash_tmp=true",
        "sandbox_workspace_write.exclude_tmpdir_env_var=true",
        *(f"features.{name}=false" for name in ("apps", "remote_plugin", "daemon_auto_start")),
        "analytics.enabled=false",
        "check_for_update_on_startup=false",
    ]
    flags = ["--dangerously-bypass-hook-trust", *(f"--config={setting}" for setting in settings)]
    return Launch(
        ["exec", *flags],
        ["resume", "--last"],
        {"MOCK_KEY": "made-up"},
        as_responses,
        lambda line: ("exec_command", {"cmd": line}),
        lambda path: ("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch\n"),
        [*flags, "--no-daemon"],
    )


def gemini(url: str, home: Path, _project: Path) -> Launch:
    file = home / ".gemini" / "settings.json"
    file.parent.mkdir(exist_ok=True)
    own = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | own))
    return Launch(
        ["--approval-mode=yolo", "--model=gemini-2.5-pro"],
        ["--resume=latest"],
        {"GEMINI_API_KEY": "made-up", "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        as_gemini,
        lambda line: ("run_shell_command", {"command": line}),
        lambda path: ("write_file", {"file_path": str(path), "content": "new\n"}),
    )


def opencode(url: str, _home: Path, _project: Path) -> Launch:
    options = {"baseURL": f"{url}/v1", "apiKey": "made-up"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
    config = json.dumps({"provider": {"mock": provider}, "model": "mock/mock", "enabled_providers": ["mock"]})
    off = {f"OPENCODE_DISABLE_{name}": "1" for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS")}
    return Launch(
        ["run"],
        ["--continue"],
        {"OPENCODE_CONFIG_CONTENT": config, "npm_config_offline": "true", **off},
        as_completions,
        lambda line: ("bash", {"command": line, "description": "A command"}),
        lambda path: ("write", {"filePath": str(path), "content": "new\n"}),
        ["--prompt"],
    )


def copilot(url: str, _home: Path, _project: Path) -> Launch:
    provider = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_PROVIDER_API_KEY": "made-up"}
    return Launch(
        ["--model=mock"],
        ["--continue"],
        {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_ALLOW_ALL": "true", **provider},
        as_completions,
        lambda line: ("bash", {"command": line, "description": "A command"}),
        lambda path: ("create", {"path": str(path), "file_text": "new\n"}),
    )


CLIENTS = {launch.__name__: launch for launch in (codex, gemini, opencode, copilot)}


@contextmanager
def mock_model(agent: str, home: Path, project: Path, left: list[Step]) -> Iterator[tuple[Launch, list[str]]]:
    """Takes the steps from `left`, and then ends each turn. Yields too the text of each request so far."""
    requests = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request, call = json.dumps(body), None
            # A side request, such as for a title, offers no tools or asks for JSON.
            if (body.get("tools") or '"name": "exec"' in request) and "format" not in body.get("text", {}):
                requests.append("\n".join(texts(body)))
                kind, what = left.pop(0) if left else ("end", "")
                if kind != "end":
                    call = launch.shell(what) if kind == "shell" else launch.write(project / what)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write("".join(f"data: {json.dumps(one)}\n\n" for one in launch.events(call, request)).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        launch = CLIENTS[agent](f"http://127.0.0.1:{server.server_port}", home, project)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield launch, requests
        finally:
            server.shutdown()


def run(
    agent: str, env: dict[str, str], project: Path, prompt: str, steps: list[Step], *, resume: bool, attended: bool
) -> list[str]:
    """Returns all the text of each request to the model. The last holds the whole conversation."""
    left, program = list(steps), str(Path(os.environ["CLIENTS"], agent))
    with mock_model(agent, Path(env["HOME"]), project, left) as (launch, requests):
        env = {**env, **launch.variables, "TEST_PATH": env["PATH"], "SHELL": "/bin/bash"}
        if attended and launch.interactive:
            terminal.run([program, *launch.interactive, prompt], project, env, until=lambda: not left)
            return requests
        command = [program, *launch.arguments, *launch.resuming * resume]
        command += ["-"] if agent == "codex" else []
        done = subprocess.run(
            command, cwd=project, env=env, input=prompt, text=True, capture_output=True, timeout=SECONDS
        )
    assert done.returncode == 0 and not left, done.stdout + done.stderr
    return requests

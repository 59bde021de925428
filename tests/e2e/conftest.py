"""The place in which each test of a client runs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import other_clients
import pytest
from client import mock_model, session

ROOT = Path(__file__).resolve().parents[2]


class Place:
    """A home, a repository, and the programs in a folder whose name has a space."""

    def __init__(self, scratch):
        self.home, self.project, self.bin = scratch / "home", scratch / "shop", scratch / "my tools"
        for folder in (self.home, self.project, self.bin):
            folder.mkdir()
        for program in ("memkit", "memkit-recall"):
            shutil.copy(Path(os.environ["MEMKIT_BIN"], program), self.bin)
        self.env = {"HOME": str(self.home), "PATH": f"{self.bin}:{os.environ['PATH']}", "LANG": "C.UTF-8"}
        trusted = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        (self.home / ".claude.json").write_text(json.dumps(trusted))
        self.run("git", "init", "-q")

    def run(self, *command, stdin=""):
        done = subprocess.run(command, cwd=self.project, env=self.env, input=stdin, text=True, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def claude(self, *arguments):
        return self.run(f"{os.environ['CLIENTS']}/claude", *arguments)

    def with_example(self, *flags):
        shutil.copytree(ROOT / "example", self.project, dirs_exist_ok=True)
        self.run("memkit", "init", *flags)
        return self

    def talk(self, *prompts, script=(), flags=(), folder=""):
        with mock_model(list(script)) as model:
            return session(self.env, self.project / folder, list(prompts), model, list(flags))

    def talk_to(self, agent, prompt, *steps, resume=False):
        return self.requests_of(agent, prompt, *steps, resume=resume)[-1]

    def requests_of(self, agent, prompt, *steps, resume=False, attended=False):
        return other_clients.run(agent, self.env, self.project, prompt, list(steps), resume=resume, attended=attended)


@pytest.fixture
def place(tmp_path):
    return Place(tmp_path.resolve())

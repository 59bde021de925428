"""Scores `search --sessions` on LoCoMo, written out as transcripts.

Usage: locomo.py FILE [MODEL]. With a model, the programs must be built with `--features meaning`.
"""

import datetime
import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from common import memkit, record, transcript_folder


def write_sessions(conversation: dict[str, Any], folder: Path, project: Path) -> None:
    for name, turns in conversation.items():
        if not re.fullmatch(r"session_\d+", name):
            continue
        when = datetime.datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
        lines = []
        for turn in turns:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            kind = "user" if turn["speaker"] == conversation["speaker_a"] else "assistant"
            content = [{"type": "text", "text": f"{turn['speaker']}: {turn['text']}{photo}"}]
            lines.append(record(kind, content, turn["dia_id"], f"{when.isoformat()}Z", project))
        (folder / f"{name}.jsonl").write_text("".join(lines))


def main() -> None:
    scores: dict[str, list[float]] = {"top 5": [], "top 10": [], "first result": []}
    seconds: list[float] = []
    firsts: list[int] = []
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        for number, item in enumerate(json.loads(Path(sys.argv[1]).read_text())):
            project = Path(scratch, f"project{number}")
            project.mkdir()
            write_sessions(item["conversation"], transcript_folder(home, project), project)
            if sys.argv[2:]:
                memkit(home, project, "meaning", "on", "--model", sys.argv[2])
            firsts.append(len(seconds))
            for question in item["qa"]:
                evidence = {f"session/session_{n}" for n in re.findall(r"D:?(\d+)", " ".join(question["evidence"]))}
                if not evidence:
                    continue
                started = time.monotonic()
                found = memkit(home, project, "search", "--sessions", "--json", "-n", "10", "--", question["question"])
                seconds.append(time.monotonic() - started)
                sources = [entry["source"] for entry in json.loads(found)]
                scores["top 5"].append(len(evidence & set(sources[:5])) / len(evidence))
                scores["top 10"].append(len(evidence & set(sources)) / len(evidence))
                scores["first result"].append(bool(evidence & set(sources[:1])))
    print(f"{len(seconds)} questions:", ", ".join(f"{name} {statistics.mean(s):.3f}" for name, s in scores.items()))
    first = statistics.median(seconds[at] for at in firsts)
    print(f"a search: {statistics.median(seconds) * 1000:.0f} ms; a project's first: {first:.2f} s")


if __name__ == "__main__":
    main()

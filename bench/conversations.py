"""Scores recall over labelled conversations, as found and tended, and with each project left out.

Usage: conversations.py FOLDER. Each of its sub-folders holds memory/, turns.jsonl and upkeep.json.

"Left out" chooses the strictness on the other projects, as the lowest that meets both goals for quiet there, and
scores the one project with it. "By a pass" gives upkeep.json to `learn --apply`, which takes no `always`.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import copy_pack, memkit

QUIET_GOALS = {"as found": 0.90, "tended": 0.94}
# The index stays imported, since the measure of tokens leaves it out.
WHOLE_INDEX = "index_tokens = 1000000\n"
STRICTNESSES = [0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.5]
Reports = dict[tuple[str, str, float], Any]


def set_up(pack: Path, scratch: Path) -> tuple[Path, Path]:
    """A home, and a project with the pack's notes."""
    home, project = scratch / "home", scratch / "project"
    copy_pack(pack, project)
    (project / ".memkit.toml").write_text(WHOLE_INDEX)
    memkit(home, project, "init", "--no-hooks", "--memory", "memory")
    return home, project


def score(pack: Path) -> Reports:
    """The reports of `eval`, by state, project and strictness."""
    reports = {}
    with tempfile.TemporaryDirectory() as scratch:
        home, project = set_up(pack, Path(scratch))
        for state in QUIET_GOALS:
            if state == "tended":
                memkit(home, project, "cue", "--from", "upkeep.json")
            for strictness in STRICTNESSES:
                (project / ".memkit.toml").write_text(f'memory = "memory"\nstrictness = {strictness}\n{WHOLE_INDEX}')
                reports[state, pack.name, strictness] = json.loads(
                    memkit(home, project, "eval", "turns.jsonl", "--json")
                )
    return reports


def score_by_pass(pack: Path) -> Any:
    """The report of `eval` with the notes as found, and upkeep.json in the private file of learning passes."""
    with tempfile.TemporaryDirectory() as scratch:
        home, project = set_up(pack, Path(scratch))
        upkeep = json.loads((pack / "upkeep.json").read_text())
        answer = {"tend": {f"memory/{name}": when for name, when in upkeep.items()}}
        (project / "answer.json").write_text(json.dumps(answer))
        memkit(home, project, "learn", "--apply", "answer.json")
        return json.loads(memkit(home, project, "eval", "turns.jsonl", "--json"))


def share(measure: str, reports: list[Any]) -> float:
    counts = [report["counts"][measure] for report in reports]
    return float(sum(count[0] for count in counts) / max(1, sum(count[1] for count in counts)))


def row(name: str, reports: list[Any]) -> str:
    shares = [f"{share(measure, reports):.3f}" for measure in ("hit", "quiet", "precision")]
    tokens = sum(report["tokens"] * report["prompts"] for report in reports) / sum(one["prompts"] for one in reports)
    return f"| {name} | {' | '.join(shares)} | {tokens:.0f} |"


def chosen_on(names: list[str], reports: Reports) -> float:
    def is_quiet(state: str, strictness: float) -> bool:
        return share("quiet", [reports[state, name, strictness] for name in names]) >= QUIET_GOALS[state]

    return next((one for one in STRICTNESSES if all(is_quiet(state, one) for state in QUIET_GOALS)), STRICTNESSES[-1])


def main() -> None:
    packs = sorted(file.parent for file in Path(sys.argv[1]).glob("*/turns.jsonl"))
    names = [pack.name for pack in packs]
    reports = {key: report for pack in packs for key, report in score(pack).items()}
    chosen = {name: chosen_on([other for other in names if other != name], reports) for name in names}

    print("| | delivered | quiet | precision | tokens |\n|---|---|---|---|---|")
    for state in QUIET_GOALS:
        print(row(f"**{state}**", [reports[state, name, 1.0] for name in names]))
        print(row("each left out", [reports[state, name, chosen[name]] for name in names]))
        print(*(row(name, [reports[state, name, 1.0]]) for name in names), sep="\n")
    print(row("**tended by a pass**", [score_by_pass(pack) for pack in packs]))
    print("\nThe strictness chosen without each:", chosen)


if __name__ == "__main__":
    main()

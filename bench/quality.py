"""Scores recall over labelled packs, as they are and with their cues.

Usage: quality.py FOLDER. Each of its sub-folders holds memory/, prompts.jsonl and cues.json.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import copy_pack, memkit

OWN = ["direct", "paraphrase", "noisy", "none"]
COLUMNS = [("hit", OWN), ("quiet", OWN), ("precision", OWN), ("quiet", ["far noisy"]), ("quiet", ["far direct"])]


def labels(pack: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (pack / "prompts.jsonl").read_text().splitlines()]


def score(pack: Path, others: list[Path], cued: bool) -> Any:
    """The counts by kind. The other packs' prompts are added as ones that should get silence."""
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch, "home"), Path(scratch, "project")
        copy_pack(pack, project)
        if cued:
            memkit(home, project, "cue", "--from", "cues.json")
        far = [{"prompt": p["prompt"], "kind": f"far {p['kind']}", "relevant": []} for o in others for p in labels(o)]
        (project / "all.jsonl").write_text("\n".join(map(json.dumps, labels(pack) + far)))
        return json.loads(memkit(home, project, "eval", "all.jsonl", "--json"))["by_kind"]


def row(name: str, reports: list[Any]) -> str:
    cells = []
    for measure, kinds in COLUMNS:
        counts = [report[kind]["counts"][measure] for report in reports for kind in kinds if kind in report]
        cells.append(f"{sum(count[0] for count in counts) / max(1, sum(count[1] for count in counts)):.3f}")
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    packs = sorted(file.parent for file in Path(sys.argv[1]).glob("*/prompts.jsonl"))
    print("| | hit | quiet | precision | far | far, direct |\n|---|---|---|---|---|---|")
    for name, cued in [("as they are", False), ("with cues", True)]:
        reports = [score(pack, [other for other in packs if other != pack], cued) for pack in packs]
        print(row(f"**{name}**", reports), *(row(p.name, [r]) for p, r in zip(packs, reports, strict=True)), sep="\n")


if __name__ == "__main__":
    main()

"""Indexes and searches 1 GB of made-up transcripts, beside `grep -rci` over the same files."""

import json
import tempfile
import time
from pathlib import Path

from common import BIN, Words, medians, peak_megabytes, record, transcript_folder

BYTES = 1_000_000_000
EXCHANGES = 60


def write_transcripts(folder: Path, project: Path) -> tuple[int, float, str]:
    """Returns the bytes written, the share of them that is speech, and a query."""
    words = Words(7)
    outputs = [words.text(900) for _ in range(200)]
    written = spoken = session = 0
    while written < BYTES:
        lines, stamp = [], f"2026-{session % 12 + 1:02}-{session % 28 + 1:02}T10:00:00.000Z"
        for turn in range(EXCHANGES):
            asked, reply, output = words.text(30), words.text(130), words.random.choice(outputs)
            call = {"type": "tool_use", "id": f"t{turn}", "name": "Bash", "input": {"command": words.text(6)}}
            result = {"tool_use_id": f"t{turn}", "type": "tool_result", "content": output}
            request = {"role": "user", "content": [{"type": "text", "text": asked + output}]}
            lines += [
                record("user", asked, f"{session}-{turn}-a", stamp, project),
                json.dumps({"type": "api-request-blob", "message": request}, separators=(",", ":")) + "\n",
                record("assistant", [call], f"{session}-{turn}-b", stamp, project),
                record("user", [result], f"{session}-{turn}-c", stamp, project),
                record("assistant", [{"type": "text", "text": reply}], f"{session}-{turn}-d", stamp, project),
            ]
            spoken += len(asked) + len(reply)
        written += (folder / f"session-{session}.jsonl").write_text("".join(lines))
        session += 1
    return written, spoken / written, " ".join(words.words[rank] for rank in (40, 400, 4000))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch, "home"), Path(scratch, "project")
        project.mkdir()
        folder = transcript_folder(home, project)
        size, spoken, query = write_transcripts(folder, project)
        search = [str(BIN / "memkit"), "-C", str(project), "search", "--sessions", query]
        started = time.monotonic()
        megabytes = peak_megabytes(home, search)
        seconds = time.monotonic() - started
        ours, grep = medians(home, [search, ["grep", "-rci", query.split()[-1], str(folder)]], [], 9)
    print(f"{size / 1e9:.2f} GB of transcripts, {spoken:.0%} of it speech")
    print(f"first index: {size / 1e6 / seconds:.0f} MB/s, in {megabytes:.0f} MB of memory")
    print(f"a search: {ours:.0f} ms, {grep / ours:.1f} × faster than grep -rci ({grep:.0f} ms)")


if __name__ == "__main__":
    main()

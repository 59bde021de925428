"""The hook that anybody would write first: read every note, and count shared words."""

import json
import re
import sys
from pathlib import Path


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


event = json.load(sys.stdin)
prompt = words(event["prompt"])
notes = [path.read_text() for path in Path(event["cwd"], "memory").rglob("*.md")]
print("\n".join(sorted(notes, key=lambda note: -len(prompt & words(note)))[:3])[:2400])

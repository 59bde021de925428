"""A Python hook that matches the text of a call against each note's `at`. It knows no order."""

import json
import re
import sys
from fnmatch import fnmatch
from pathlib import Path

event = json.load(sys.stdin)
call = event["tool_input"]
text = call.get("command") or call["new_string"]
for note in Path(event["cwd"], "memory").glob("rule-*.md"):
    content = note.read_text()
    at = json.loads(content.split("checks: ")[1].splitlines()[0])[0]["at"]
    is_run = at.get("run", "\0") in call.get("command", "")
    is_edit = fnmatch(call.get("file_path", ""), at.get("edit", "\0"))
    if (is_run or is_edit) and "has" in at and re.search(at["has"], text, re.IGNORECASE | re.MULTILINE):
        print(json.dumps({"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": content}}))
        break

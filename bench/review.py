"""Times `memkit review` on 1,000 notes, and Chromium on its page against an empty one."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from common import Words, environment, memkit


def seconds_to_open(home: Path, page: Path) -> float:
    """The median time from the browser's start to a picture of the page."""
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--screenshot={home / 'page.png'}"]
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run(["chromium", *options, page.as_uri()], env=environment(home), capture_output=True, check=True)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, words = Path(scratch), Words(1)
        project = home / "project"
        (project / ".git").mkdir(parents=True)
        memkit(home, project, "init", "--no-hooks")
        for number in range(1000):
            text = f"---\nname: {words.text(5)}\n---\n{words.text(150)}\n\n**Why:** {words.text(80)}\n"
            (project / "memory" / f"n{number}.md").write_text(text)

        started = time.perf_counter()
        page = Path(memkit(home, project, "review").strip())
        print(f"Writing the page: {time.perf_counter() - started:.2f} s, {page.stat().st_size / 1e6:.1f} MB")
        (home / "empty.html").write_text("<p>Empty")
        empty, full = seconds_to_open(home, home / "empty.html"), seconds_to_open(home, page)
        print(f"Opening it: {full - empty:.2f} s more than an empty page, {full / empty:.1f} ×")


if __name__ == "__main__":
    main()

"""What each crate adds to the two programs, by the sizes of their symbols. It needs `nm`.

A generic function counts for the crate that defines it, and an inlined one for its caller.
"""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from common import BIN, ROOT

PROGRAMS = ["memkit", "memkit-recall"]
TARGET = ROOT / "target" / "symbols"
SMALLEST_SHOWN = 20_000
STANDARD = {"std", "core", "alloc", "hashbrown", "gimli", "addr2line", "rustc_demangle", "miniz_oxide"}
# Crates whose names start alike are one project's.
FAMILIES = ["memkit", "clap", "toml", "tokio", "futures", "tracing", "schemars", "serde_core"]


def crate_of(symbol: str) -> str:
    """The first crate in the name that isn't the standard library, as in `<Vec<T> as serde::Serialize>`."""
    crates: list[str] = re.findall(r"(?<![\w:])([a-z][a-z0-9_]*)::", symbol)
    crate = next((crate for crate in crates if crate not in STANDARD), "the standard library")
    return next((family for family in FAMILIES if crate.startswith(family)), crate).removesuffix("_core")


def sizes(program: Path) -> Counter[str]:
    symbols = subprocess.check_output(["nm", "--print-size", "--demangle", "--defined-only", program], text=True)
    # Identical functions are merged, and keep a name each.
    by_address = {
        fields[0]: fields for line in symbols.splitlines() if len(fields := line.split(maxsplit=3)) == 4 and fields[3]
    }
    found: Counter[str] = Counter()
    for _, size, kind, name in by_address.values():
        if kind in "tTrRdD":
            found[crate_of(name)] += int(size, 16)
    return found


def main() -> None:
    build = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", str(TARGET)]
    subprocess.run(build, cwd=ROOT, env={**os.environ, "CARGO_PROFILE_RELEASE_STRIP": "false"}, check=True)
    columns = [sizes(TARGET / "release" / program) for program in PROGRAMS]
    totals = [(BIN / program).stat().st_size for program in PROGRAMS]

    both = columns[0] + columns[1]
    large = [crate for crate, size in both.most_common() if size >= SMALLEST_SHOWN]
    rows = {crate: [column[crate] for column in columns] for crate in large}
    rows[f"{len(both) - len(large)} smaller crates"] = [
        column.total() - sum(column[crate] for crate in large) for column in columns
    ]
    rows["Texts, relocations and unwind tables"] = [
        total - one.total() for total, one in zip(totals, columns, strict=True)
    ]
    rows["All"] = totals

    print(f"| KB | {' | '.join(PROGRAMS)} |\n|---|---|---|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{size / 1000:,.0f}' for size in row)} |")


if __name__ == "__main__":
    main()

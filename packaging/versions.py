"""Checks that every version number is that of the tag, or without a tag, that of Cargo.toml."""

import argparse
import json
import re
import sys
import tomllib

from project import MANIFEST, ROOT, VERSION


def text_of(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


def versions(tag: str | None) -> dict[str, str]:
    """By where each stands. The npm packages take theirs from Cargo.toml when they are packed."""
    found = {"Cargo.toml": VERSION}
    for name, dependency in MANIFEST["workspace"]["dependencies"].items():
        if name.startswith("memkit-"):
            found[f"Cargo.toml, {name}"] = dependency["version"].removeprefix("=")
    for package in tomllib.loads(text_of("Cargo.lock"))["package"]:
        if "source" not in package:
            found[f"Cargo.lock, {package['name']}"] = package["version"]
    plugin = "plugin/.claude-plugin/plugin.json"
    found[plugin] = json.loads(text_of(plugin))["version"]
    headings = re.findall(r"^## (\S+)", text_of("CHANGELOG.md"), re.MULTILINE)
    # Changes gather under "Unreleased" until there is a tag.
    released = (heading for heading in headings if tag or heading != "Unreleased")
    found["CHANGELOG.md"] = next(released, "no version")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tag", nargs="?", help="such as v1.2.3")
    given = parser.parse_args().tag
    tag = given or f"v{VERSION}"
    wrong = [f"{place} has {version}, not {tag}" for place, version in versions(given).items() if f"v{version}" != tag]
    if wrong:
        sys.exit("\n".join(wrong))
    print(f"Every version is {tag}.")


if __name__ == "__main__":
    main()

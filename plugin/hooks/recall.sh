#!/bin/sh
# The plugin's hook under sh: hands the event to memkit-recall, or says once how to get it.
# The plugin of a release holds the programs. The one in the repository doesn't.
# hooks.json has a half for PowerShell too; crates/kit/src/setup/agent/hook_line.rs explains that form.

root=${0%/*}/..
if [ "$OS" = Windows_NT ] && [ -f "$root/bin/memkit-recall.exe" ]; then
    exec "$root/bin/memkit-recall.exe"
fi
for program in "$root/programs/$(uname -sm)/memkit-recall" memkit-recall "${CARGO_HOME:-$HOME/.cargo}/bin/memkit-recall"; do
    if command -v "$program" >/dev/null 2>&1; then
        exec "$program"
    fi
done

cat >/dev/null
data=${CLAUDE_PLUGIN_DATA:-${XDG_STATE_HOME:-$HOME/.local/state}/memkit}
# Only one of several hooks can create the folder, so only one speaks.
if mkdir -p "$data" 2>/dev/null && mkdir "$data/told-how-to-install" 2>/dev/null; then
    echo '{"systemMessage": "This copy of the memkit plugin has no programs for this machine. Install memkit-plugin.zip of a release in its place, or install the programs as the README of memkit says."}'
fi
exit 0

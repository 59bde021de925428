#!/bin/sh
# The plugin's hook: hands the event to memkit-recall, or says once how to get it.

for program in memkit-recall "${CARGO_HOME:-$HOME/.cargo}/bin/memkit-recall"; do
    if command -v "$program" >/dev/null 2>&1; then
        exec "$program"
    fi
done

cat >/dev/null
data=${CLAUDE_PLUGIN_DATA:-${XDG_STATE_HOME:-$HOME/.local/state}/memkit}
# Only one of several hooks can create the folder, so only one speaks.
if mkdir -p "$data" 2>/dev/null && mkdir "$data/told-how-to-install" 2>/dev/null; then
    echo '{"systemMessage": "The memkit plugin needs its programs: in a clone of the memkit repository, run: cargo install --locked --path ."}'
fi
exit 0

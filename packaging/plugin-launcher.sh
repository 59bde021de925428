#!/bin/sh
# The plugin's `memkit`: runs the program for this platform.

bin=$(dirname "$(readlink -f "$0")")
for program in "$bin/../programs/$(uname -sm)/memkit" "$bin/memkit.exe"; do
    if [ -x "$program" ]; then
        exec "$program" "$@"
    fi
done
echo "memkit: the plugin has no program for $(uname -sm); build one, as memkit's README says" >&2
exit 1

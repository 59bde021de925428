#!/usr/bin/env sh
# npm's `memkit-recall`, for a committed hook, which finds it on the PATH. Node would take longer to start than the
# hook takes to answer. npm installs one platform's package, inside this one or beside it.

package=$(dirname "$(readlink -f "$0")")
for program in "$package"/node_modules/@memkit/*/bin/memkit-recall* "$package"/../@memkit/*/bin/memkit-recall*; do
    if [ -x "$program" ]; then
        exec "$program" "$@"
    fi
done
cat >/dev/null

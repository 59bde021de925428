# List the recipes
default:
    @just --list

# Run the tests
test:
    cargo test

# Run the tests that need the agents' real clients
e2e *arguments:
    tests/e2e/run {{ arguments }}

# Run everything that CI runs
ci:
    .ci/run

# Build this machine's archive, plugin and npm packages into target/dist
dist:
    python3 packaging/build.py
    python3 packaging/pack.py

# Run the benchmarks (needs hyperfine, GNU time and Chromium). With `data`, run `quality` too
bench data="" clones="":
    cargo build --release --locked
    python3 bench/hook.py
    python3 bench/checks.py
    python3 bench/agents.py
    python3 bench/growth.py
    python3 bench/sources.py
    python3 bench/review.py
    python3 bench/sessions.py
    python3 bench/past.py
    python3 bench/size.py
    if [ -n "{{ data }}" ]; then just quality "{{ data }}" "{{ clones }}"; fi

# Score recall on a folder with conversations/, packs/ and locomo/. With `clones`, replay its said-twice/ too
quality data clones="":
    cargo build --release --locked
    python3 bench/quality.py "{{ data }}/packs"
    python3 bench/conversations.py "{{ data }}/conversations"
    for file in "{{ data }}"/locomo/*.json; do python3 bench/locomo.py "$file"; done
    if [ -n "{{ clones }}" ]; then python3 "{{ data }}/said-twice/replay.py" --bin target/release --clones "{{ clones }}"; fi

# Fuzz one of the targets in fuzz/ (needs cargo-fuzz)
fuzz target seconds="600":
    mkdir -p fuzz/corpus/{{ target }}
    cargo fuzz run --sanitizer none {{ target }} fuzz/corpus/{{ target }} example -- -dict=fuzz/words.dict -max_len=65536 -len_control=20 -timeout=2 -max_total_time={{ seconds }}

# List the recipes
default:
    @just --list

# Run the tests
test:
    cargo test

# Run the tests that need the real Claude Code client
e2e *arguments:
    tests/e2e/run {{ arguments }}

# Run everything that CI runs
ci:
    .ci/run

# Run the benchmarks (needs hyperfine, GNU time and Chromium). With `data`, a folder with conversations/, packs/ and locomo/, score quality too
bench data="../shared/data":
    cargo build --release --locked
    python3 bench/hook.py
    python3 bench/agents.py
    python3 bench/growth.py
    python3 bench/sources.py
    python3 bench/review.py
    python3 bench/sessions.py
    if [ -d "{{ data }}/packs" ]; then python3 bench/quality.py "{{ data }}/packs"; fi
    if [ -d "{{ data }}/conversations" ]; then python3 bench/conversations.py "{{ data }}/conversations"; fi
    for file in "{{ data }}"/locomo/*.json; do if [ -f "$file" ]; then python3 bench/locomo.py "$file"; fi; done

# Fuzz one of the targets in fuzz/ (needs cargo-fuzz)
fuzz target seconds="600":
    mkdir -p fuzz/corpus/{{ target }}
    cargo fuzz run --sanitizer none {{ target }} fuzz/corpus/{{ target }} example -- -dict=fuzz/words.dict -max_len=65536 -len_control=20 -timeout=2 -max_total_time={{ seconds }}

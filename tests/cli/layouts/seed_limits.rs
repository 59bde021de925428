//! The line limits of the seed file. Over each, `close` moves the oldest entries of one kind to the
//! archive: summaries over 400 lines, minor decisions over 500, done flags over 750 and superseded
//! decisions over 900. Over 1,000 it refuses. The seed and the open flags don't count.

use insta::assert_snapshot;

use crate::support::sandbox::{Layout, SEED_FILE, Sandbox, numbered_lines, text_under};
use crate::support::scene::Scene;

/// Each entry has a word of its own, such as `minor2`. The higher the number, the newer it is.
/// A list that gets emptied has no blank line above it, which would leave with its last entry.
const ENTRIES: &str = "\
# Memory of Ada

## Current State

- **Next action:** Rest.
- **Last session (2026-01-02):** Baked.

## Decision Log

### Major

- 2026-01-01: major1 **Why:** y (status: final; weight: major)
- 2026-01-02: reversed1 **Why:** y (status: final; weight: major) (superseded by: major1)
- 2026-01-03: reversed2 **Why:** y (status: final; weight: major) (superseded by: major1)

### Minor
- 2026-01-02: minor2 **Why:** y (status: final)
- 2026-01-01: minor1 **Why:** y (status: final)

## Flags

- [ ] open1 <!-- added 2025-01-01 -->
- [x] done1 (done: 2026-01-05) <!-- added 2026-01-01 -->
- [x] done2 (done: 2026-01-06) <!-- added 2026-01-02 -->

## Full

### 2026-01-02 10:00
Baked.
<!-- session closed -->

## Comp
- 2026-01-02: summary2
- 2026-01-01: summary1

## Suppliers

";

const SEED: &str = "\n## seed\n\n- I count twice.\n\n    And ## keep this.\n";

/// The words of the entries that may move, in the order in which they do.
const MOVABLE: [&str; 9] = [
    "summary1",
    "summary2",
    "summary3",
    "minor1",
    "minor2",
    "done1",
    "done2",
    "reversed1",
    "reversed2",
];

/// Adds two lines: the summary, and the id of the narrative.
const CLOSE: &str = "close --summary summary3 --next Rest. --yes";

fn counted_lines(content: &str) -> usize {
    let above_seed = content.lines().take_while(|line| *line != "## seed");
    above_seed.filter(|line| !line.starts_with("- [ ]")).count()
}

/// A pack of `entries`, with as many suppliers as make `lines` lines that count.
fn pack_of(entries: &str, lines: usize) -> Sandbox {
    let suppliers = "- A mill\n".repeat(lines - counted_lines(&format!("{entries}{SEED}")));
    let sandbox = Sandbox::with_layout(Layout::Seed);
    sandbox.write(SEED_FILE, format!("{entries}{suppliers}{SEED}"));
    sandbox
}

fn archived(sandbox: &Sandbox) -> Vec<&'static str> {
    let archive = text_under(&sandbox.root.join("memory/archive"));
    MOVABLE.into_iter().filter(|word| archive.contains(word)).collect()
}

/// Closes a session that takes the file to `lines`, and expects `moved` in the archive.
#[track_caller]
fn check(lines: usize, moved: &[&str]) {
    let sandbox = pack_of(ENTRIES, lines - 2);
    sandbox.ok(CLOSE);

    let content = sandbox.read(SEED_FILE);
    assert_eq!(archived(&sandbox), moved);
    assert_eq!(counted_lines(&content), lines - moved.len());
    assert!(content.ends_with(SEED));
    assert!(content.contains("2026-01-01: major1") && content.contains("- [ ] open1"));
}

#[test]
fn over_400_lines_the_oldest_summaries_move() {
    check(400, &[]);
    check(401, &["summary1"]);
    check(402, &["summary1", "summary2"]);
}

/// What a lower limit moves goes first. With three summaries, it takes 504 lines to be over 500.
#[test]
fn over_500_lines_the_oldest_minor_decisions_move() {
    check(503, &["summary1", "summary2", "summary3"]);
    check(504, &["summary1", "summary2", "summary3", "minor1"]);
}

#[test]
fn over_750_lines_the_oldest_done_flags_move() {
    check(755, &["summary1", "summary2", "summary3", "minor1", "minor2"]);
    check(756, &["summary1", "summary2", "summary3", "minor1", "minor2", "done1"]);
}

#[test]
fn over_900_lines_the_oldest_superseded_decisions_move() {
    let earlier = ["summary1", "summary2", "summary3", "minor1", "minor2", "done1", "done2"];
    check(907, &earlier);
    check(908, &[&earlier[..], &["reversed1"]].concat());
}

#[test]
fn at_1000_lines_only_major_decisions_open_flags_and_the_seed_are_left() {
    let mut scene = Scene::brief(pack_of(ENTRIES, 1000 + MOVABLE.len() - 2));
    assert_snapshot!(scene.changes_of(CLOSE));
}

#[test]
fn over_1000_lines_nothing_is_written() {
    let mut scene = Scene::brief(pack_of(ENTRIES, 1001 + MOVABLE.len() - 2));
    assert_snapshot!(scene.memkit(CLOSE));
}

#[test]
fn open_flags_do_not_count() {
    let flags = numbered_lines(1000, |number| format!("- [ ] Call supplier {number}"));
    let sandbox = pack_of(&ENTRIES.replace("## Flags\n\n", &format!("## Flags\n\n{flags}")), 100);
    sandbox.ok(CLOSE);
    assert_eq!(archived(&sandbox), [""; 0]);
}

/// What the session `number` closes with: one entry of each kind, and the last flag finished.
fn close_document(number: usize) -> String {
    let finished = match number.checked_sub(1) {
        Some(last) => format!("## Finished\n- flag{last}x\n"),
        None => String::new(),
    };
    format!(
        "## Summary\nsum{number}x\n## Next\nGo on.\n## Narrative\nstory{number}x\n\
         ## Decisions\n- small{number}x. Why: y\n- big{number}x. Why: y (major)\n\
         ## New items\n- flag{number}x\n{finished}"
    )
}

#[test]
fn many_closes_stay_within_the_limit_and_lose_nothing() {
    const CLOSES: usize = 24;
    let sandbox = pack_of(ENTRIES, 725);
    for number in 0..CLOSES {
        sandbox.piped("close - --yes", &close_document(number)).ok();
        let content = sandbox.read(SEED_FILE);
        assert!(counted_lines(&content) <= 750, "close {number}");
        assert!(content.ends_with(SEED) && content.contains("- [ ] open1"), "close {number}");
    }

    let content = sandbox.read(SEED_FILE);
    assert!((0..CLOSES).all(|number| content.contains(&format!("big{number}x"))));
    assert!(content.contains("story23x") && !content.contains("story22x"));
    for kind in ["sum", "story", "small", "flag"] {
        let words = (0..CLOSES).map(|number| format!("{kind}{number}x"));
        let moved: Vec<String> = words.filter(|word| !content.contains(word)).collect();
        let archive = sandbox.ok(&format!("search --archive --json -n 200 {}", moved.join(" ")));

        assert!(moved.len() > CLOSES / 2, "{kind}: only {moved:?} moved");
        assert!(moved.iter().all(|word| archive.contains(word)), "{kind}:\n{archive}");
    }
}

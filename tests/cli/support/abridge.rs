//! Shortens a [`Scene`]'s record by leaving out what another snapshot already holds.
//!
//! Only exact repeats go, so a change in behaviour still changes a snapshot.

use crate::support::scene::Scene;

/// Fewer repeated lines than this are easier to read than a pointer to them.
const SHORTEST_RUN: usize = 4;

/// What may stand before the lines of a file, in a record or in a diff.
const MARGINS: [&str; 5] = ["", "| ", "| -", "-", "+"];

/// The steps of `scene` whose outcome differs from that of the same step in `original`, which is
/// the snapshot called `name`.
pub(crate) fn differences(scene: &Scene, original: &Scene, name: &str) -> String {
    let (record, original) = (scene.to_string(), original.to_string());
    let (steps, original_steps) = (steps(&record), steps(&original));
    assert_eq!(steps.len(), original_steps.len(), "the scenes must play the same steps");

    let mut abridged = format!("# The steps that are left out go as in {name}.\n\n");
    for (step, original) in steps.iter().zip(&original_steps) {
        if step != original {
            abridged += &format!("{}\n", step[0]);
            abridged += &elide(&step[1..], &[(name, &original[1..])]);
        }
    }
    abridged
}

/// All steps of `scene`, without the passages that it has shown in an earlier step, or that are
/// anywhere in `original`, which is the snapshot called `name`.
pub(crate) fn without_repeats(scene: &Scene, original: &Scene, name: &str) -> String {
    let (record, original) = (scene.to_string(), original.to_string());
    let original: Vec<&str> = original.lines().collect();

    let mut abridged = String::new();
    let mut earlier = Vec::new();
    for step in steps(&record) {
        abridged += &format!("{}\n", step[0]);
        abridged += &elide(&step[1..], &[(name, &original), ("an earlier step", &earlier)]);
        earlier.extend(step);
    }
    abridged
}

/// The lines of each step. The first is its command or event.
fn steps(record: &str) -> Vec<Vec<&str>> {
    let lines: Vec<&str> = record.lines().collect();
    let starts_step = |line: &str| line.starts_with("$ memkit ") || line.starts_with("hook {");
    lines.chunk_by(|_, next| !starts_step(next)).map(<[_]>::to_vec).collect()
}

/// Replaces each run of `lines` that one of the named `sources` has too with a pointer to it.
fn elide(mut lines: &[&str], sources: &[(&str, &[&str])]) -> String {
    let mut text = String::new();
    while let Some(line) = lines.first() {
        let (mut length, mut shown) = (1, (*line).to_owned());
        for (name, source) in sources {
            for margin in MARGINS {
                let run = longest_run(lines, source, margin);
                if run >= SHORTEST_RUN && run > length {
                    (length, shown) = (run, format!("{margin}[… {run} lines as in {name}]"));
                }
            }
        }
        text += &format!("{shown}\n");
        lines = &lines[length..];
    }
    text
}

/// How many of the first `lines` stand together in `source`, as they are or as a file's lines
/// behind `margin`. Empty lines at the end don't count, since they part the steps.
fn longest_run(lines: &[&str], source: &[&str], margin: &str) -> usize {
    let same = |line: &str, original: &str| match original.strip_prefix('|') {
        Some("") if line == margin.trim_end() => true,
        Some(quoted) if line.strip_prefix(margin) == Some(quoted.get(1..).unwrap_or("")) => true,
        _ => margin.is_empty() && line == original,
    };
    let run_from = |start| {
        let pairs = lines.iter().zip(&source[start..]);
        pairs.take_while(|(line, original)| same(line, original)).count()
    };
    let run = (0..source.len()).map(run_from).max().unwrap_or(0);
    lines[..run].iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)
}

//! Finds the one entry that an `ID` on the command line means.

use anyhow::{Result, bail};
use memkit_core::{Entry, text};
use memkit_rank::fold;

/// The entry that `id` names: by its path, by `path:line`, or by words that only it holds.
/// `noun` and `listing` say in an error what was looked for, and which command lists those.
pub fn select<'a>(entries: &'a [Entry], id: &str, noun: &str, listing: &str) -> Result<&'a Entry> {
    let id = id.trim().trim_start_matches("./");
    let (path, line) = id
        .rsplit_once(':')
        .and_then(|(path, line)| Some((path, Some(line.parse::<usize>().ok()?))))
        .unwrap_or((id, None));
    let words = text::spaced_words(&fold(id));
    let spaced = |text: &str| text::spaced_words(&fold(text));
    let holds_all = |text: String| {
        words.split_whitespace().all(|word| {
            text.contains(&format!(" {word}")) || !word.is_ascii() && text.contains(word)
        })
    };
    let file = format!("{}.md", path.trim_end_matches(".md"));
    let tests: [&dyn Fn(&Entry) -> bool; 6] = [
        &|entry| entry.source == path,
        &|entry| {
            entry
                .source
                .strip_suffix(&file)
                .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
        },
        &|entry| spaced(&entry.title) == words,
        &|entry| spaced(&entry.title).contains(&words),
        &|entry| holds_all(spaced(&entry.title)),
        &|entry| holds_all(spaced(&format!("{} {} {}", entry.title, entry.summary, entry.body))),
    ];
    // What looks like a path is never taken for words.
    let is_path = !id.contains(' ') && path.ends_with(".md") || words.trim().is_empty();
    for (index, test) in tests.into_iter().enumerate().take(if is_path { 2 } else { tests.len() }) {
        let mut found: Vec<&Entry> = entries.iter().filter(|entry| test(entry)).collect();
        if let Some(line) = line.filter(|_| index < 2) {
            let holds = |entry: &&Entry| {
                entry.line <= line
                    && (entry.line == 1
                        || line
                            <= entry.line
                                + entry.body.lines().count()
                                + usize::from(entry.kind == memkit_core::Kind::Diary)
                                - 1.min(entry.body.len()))
            };
            found = found
                .into_iter()
                .filter(holds)
                .max_by_key(|entry| entry.line)
                .into_iter()
                .collect();
        }
        match found[..] {
            [] => {}
            [entry] => return Ok(entry),
            _ => {
                let some: Vec<String> = found
                    .iter()
                    .take(5)
                    .map(|entry| format!("{} ({})", entry.id(), text::clip(&entry.title, 50)))
                    .collect();
                bail!(
                    "`{id}` matches {}; add words, or name one: {}",
                    text::count(found.len(), noun),
                    some.join(", ")
                );
            }
        }
    }
    bail!("no {noun} matches `{id}`; `{listing}` shows them all")
}

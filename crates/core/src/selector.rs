//! How a person names an entry in a command, and which entry that is.

use std::fmt;

use anyhow::{Result, bail};

use crate::entry::Entry;
use crate::id::SESSION_PREFIX;
use crate::text;

/// An error names this many of the entries that match.
const CANDIDATES_SHOWN: usize = 5;

/// An `ID` as it was typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    typed: String,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// `memory/use-pnpm.md` or `DIARY.md:12`. It is never taken for words.
    Path,
    /// `session/99378f58` or `session/99378f58:40`. The id may be cut short.
    Session { id: String, line: Option<usize> },
    /// `VAT column`. It is tried as a file's name first, so `use-pnpm` finds `use-pnpm.md`.
    Words,
}

/// What an error calls the entries that were looked through.
#[derive(Clone, Copy, Debug)]
pub struct Sought {
    /// Such as "open item".
    pub noun: &'static str,
    /// The command that lists them.
    pub listing: &'static str,
}

/// The ways in which a selector can match, the surest first. The first with any match decides.
#[derive(Clone, Copy)]
enum Test {
    Path,
    FileName,
    WholeTitle,
    PhraseInTitle,
    WordsInTitle,
    WordsAnywhere,
}

const BY_PLACE: [Test; 2] = [Test::Path, Test::FileName];
const BY_WORDS: [Test; 4] =
    [Test::WholeTitle, Test::PhraseInTitle, Test::WordsInTitle, Test::WordsAnywhere];

/// A selector taken apart once, for trying on every entry.
struct Matcher<'a> {
    path: &'a str,
    line: Option<usize>,
    /// `path` with `.md`.
    file: String,
    /// As [`spaced`] gives them.
    words: String,
}

impl Selector {
    pub fn new(typed: &str) -> Self {
        let trimmed = typed.trim().trim_start_matches("./");
        let form = if let Some(session) = typed.strip_prefix(SESSION_PREFIX) {
            let (id, line) = session.split_once(':').unwrap_or((session, ""));
            Form::Session { id: id.to_owned(), line: line.parse().ok() }
        } else if is_path(trimmed) {
            Form::Path
        } else {
            Form::Words
        };
        Self { typed: trimmed.to_owned(), form }
    }

    /// The one of `entries` that this names. It is an error if none matches, or several do.
    pub fn select<'a>(&self, entries: &'a [Entry], sought: Sought) -> Result<&'a Entry> {
        let found = self.matches(entries);
        match found[..] {
            [entry] => Ok(entry),
            [] => bail!("no {} matches `{self}`; `{}` shows them all", sought.noun, sought.listing),
            _ => {
                let candidates: Vec<String> = found
                    .iter()
                    .take(CANDIDATES_SHOWN)
                    .map(|entry| format!("{} ({})", entry.id, text::clip(&entry.title, 50)))
                    .collect();
                bail!(
                    "`{self}` matches {}; add words, or name one: {}",
                    text::count(found.len(), sought.noun),
                    candidates.join(", ")
                )
            }
        }
    }

    /// The entries that pass the surest test that any passes.
    pub fn matches<'a>(&self, entries: &'a [Entry]) -> Vec<&'a Entry> {
        let matcher = Matcher::new(&self.typed);
        let passing = |test| entries.iter().filter(|entry| matcher.passes(test, entry)).collect();

        for test in BY_PLACE {
            let mut found: Vec<&Entry> = passing(test);
            if let Some(line) = matcher.line {
                // An `index.md` can be a note and hold index lines too. The line is the closer fit.
                found.retain(|entry| entry.id.extent.contains(line));
                found = found.into_iter().max_by_key(|entry| entry.id.line()).into_iter().collect();
            }
            if !found.is_empty() {
                return found;
            }
        }

        if self.form == Form::Path {
            return Vec::new();
        }
        BY_WORDS.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.typed
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.typed)
    }
}

impl<'a> Matcher<'a> {
    fn new(typed: &'a str) -> Self {
        let (path, line) = split_line(typed);
        let file = format!("{}.md", path.trim_end_matches(".md"));
        Self { path, line, file, words: spaced(typed) }
    }

    fn passes(&self, test: Test, entry: &Entry) -> bool {
        match test {
            Test::Path => entry.id.path == self.path,
            Test::FileName => {
                let folder = entry.id.path.strip_suffix(&self.file);
                folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
            }
            Test::WholeTitle => spaced(&entry.title) == self.words,
            Test::PhraseInTitle => spaced(&entry.title).contains(&self.words),
            Test::WordsInTitle => self.all_words_are_in(&entry.title),
            Test::WordsAnywhere => {
                self.all_words_are_in(&format!("{} {} {}", entry.title, entry.summary, entry.body))
            }
        }
    }

    /// `migrat` is in "Migrations". In a script with no spaces, a word may start anywhere.
    fn all_words_are_in(&self, text: &str) -> bool {
        let text = spaced(text);
        self.words.split_whitespace().all(|word| {
            text.contains(&format!(" {word}")) || !word.is_ascii() && text.contains(word)
        })
    }
}

fn is_path(typed: &str) -> bool {
    let (path, _) = split_line(typed);
    let has_words = !spaced(typed).trim().is_empty();
    path.ends_with(".md") && !typed.contains(' ') || !has_words
}

/// `DIARY.md:12` is a path and a line. `Rule: no tabs` has no line.
fn split_line(typed: &str) -> (&str, Option<usize>) {
    if let Some((path, line)) = typed.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        return (path, Some(line));
    }
    (typed, None)
}

fn spaced(words: &str) -> String {
    text::spaced_words(&text::fold(words))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::{EntryId, Extent};

    fn entry(path: &str, extent: Extent, title: &str, body: &str) -> Entry {
        let id = EntryId::new(path, extent);
        Entry { id, title: title.into(), body: body.into(), ..Entry::default() }
    }

    #[test]
    fn an_entry_is_named_by_its_place_or_its_words() {
        let entries = [
            entry("memory/use-pnpm.md", Extent::File, "Use pnpm", "npm rewrites the lock file"),
            entry("memory/cafe.md", Extent::File, "Café hours", "数据库迁移"),
            entry("WAITING.md", Extent::line(1), "Export", ""),
            entry("WAITING.md", Extent::Lines { first: 3, last: 4 }, "Export the logo", ""),
        ];
        for (typed, expected) in [
            ("./memory/use-pnpm.md", &["Use pnpm"][..]),
            ("use-pnpm.md", &["Use pnpm"]),
            ("use-pnpm", &["Use pnpm"]),
            ("use-pnpm.md:7", &["Use pnpm"]),
            ("pnpm.md", &[]),
            ("WAITING.md", &["Export", "Export the logo"]),
            ("WAITING.md:1", &["Export"]),
            ("WAITING.md:2", &[]),
            ("WAITING.md:4", &["Export the logo"]),
            ("WAITING.md:99", &[]),
            ("export", &["Export"]),
            ("logo export", &["Export the logo"]),
            ("CAFE hours", &["Café hours"]),
            ("lock file", &["Use pnpm"]),
            ("迁移", &["Café hours"]),
            ("???", &[]),
        ] {
            let found = Selector::new(typed).matches(&entries);
            let titles: Vec<&str> = found.iter().map(|entry| entry.title.as_str()).collect();
            assert_eq!(titles, expected, "{typed}");
        }
    }

    #[test]
    fn the_form_is_told_by_the_look() {
        let session = |line| Form::Session { id: "9937".into(), line };
        for (typed, expected) in [
            ("DIARY.md:12", Form::Path),
            ("session/9937", session(None)),
            ("session/9937:40", session(Some(40))),
            ("update README.md", Form::Words),
        ] {
            assert_eq!(Selector::new(typed).form, expected, "{typed}");
        }
    }
}

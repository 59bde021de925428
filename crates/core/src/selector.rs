//! How a person names an entry in a command, and which entry that is.

use std::fmt;

use anyhow::{Result, bail};

use crate::entry::{Entry, Kind, Status};
use crate::id::SESSION_PREFIX;
use crate::mark::Mark;
use crate::message::Hint;
use crate::text::is_unspaced;
use crate::{placeholder, short_id, text};

/// An error names this many of the entries that match.
const MAX_CANDIDATES: usize = 5;

/// An `ID` as it was typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    typed: String,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// `memory/use-pnpm.md`, `DIARY.md:12` or `DIARY.md@5c01e7a2`. Failing a file, it matches
    /// titles that contain it.
    Path,
    /// `session/99378f58` or `session/99378f58:40`. The id may be cut short.
    Session { id: String, line: Option<usize> },
    /// `VAT column`. It is tried as a file's name first, so `use-pnpm` finds `use-pnpm.md`, and
    /// then as a note's short id.
    Words,
}

/// What an error calls the entries that were looked through.
#[derive(Clone, Copy, Debug)]
pub struct SelectorTarget {
    /// Such as "open item".
    pub noun: &'static str,
    /// The entries' kind, if they all have the same.
    pub kind: Option<Kind>,
}

/// The ways in which a selector can match, the surest first. The first with any match decides.
#[derive(Clone, Copy)]
enum Test {
    Path,
    FileName,
    ShortId,
    WholeTitle,
    PhraseInTitle,
    WordsInTitle,
    WordsAnywhere,
}

const BY_PLACE: [Test; 3] = [Test::Path, Test::FileName, Test::ShortId];
const BY_WORDS: [Test; 4] =
    [Test::WholeTitle, Test::PhraseInTitle, Test::WordsInTitle, Test::WordsAnywhere];

/// How closely words must fit.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// For reading: `migrat` finds "Migrations", in any part of an entry.
    Loose,
    /// For changing: whole words, in what the entry states. `ticket 47` is not "ticket 4711", and a
    /// decision is not named by what its reason mentions.
    Exact,
}

/// The inflections that an entry's word may add to the typed word and still match.
const ENDINGS: [&str; 6] = ["", "s", "es", "d", "ed", "ing"];

/// A selector taken apart once, for trying on every entry.
struct Matcher<'a> {
    path: &'a str,
    line: Option<usize>,
    /// `path` with `.md`.
    file: String,
    /// The typed words, normalized by [`spaced`].
    words: String,
    fit: Fit,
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

    /// The entry that this names, for reading. Fails if none matches, or several do.
    pub fn select<'a>(&self, entries: &'a [Entry], target: SelectorTarget) -> Result<&'a Entry> {
        let mut found = self.matches(entries, Fit::Loose);
        if found.is_empty() && self.form == Form::Path {
            // `README.md`, for a note "Never edit README.md".
            found = entries.iter().filter(|entry| entry.title.contains(&self.typed)).collect();
        }
        self.exactly_one(&found, target)
    }

    /// The entry that this names, for changing. If `is_eligible` rejects the best match, this fails
    /// rather than falling back to the next best.
    pub fn select_exactly<'a>(
        &self,
        entries: &'a [Entry],
        target: SelectorTarget,
        is_eligible: impl Fn(&Entry) -> bool,
    ) -> Result<&'a Entry> {
        if self.typed == placeholder::ID {
            usage!("`{self}` is a placeholder; put the entry's path or words in its place");
        }
        let named = self.matches(entries, Fit::Exact);
        let eligible: Vec<&Entry> =
            named.iter().copied().filter(|entry| is_eligible(entry)).collect();
        if self.form == Form::Path && named.len() > 1 {
            return self.exactly_one(&named, target);
        }
        if !eligible.is_empty() {
            return self.exactly_one(&eligible, target);
        }

        let loose = Matcher::new(&self.typed, Fit::Loose);
        let mut near: Vec<&Entry> = entries.iter().filter(|entry| is_eligible(entry)).collect();
        near.retain(|entry| self.form == Form::Words && loose.passes(Test::WordsAnywhere, entry));
        let advice = match near[..] {
            [] => message!("{}", Hint::List(target.kind)),
            _ => message!("if you mean one of these, name it: {}", candidates(&near)),
        };
        let Some(obsolete) = named.first() else {
            fail!("no {} matches `{self}`; {}", target.noun, advice)
        };
        let title = text::truncate(&obsolete.title, 60);
        fail!("`{title}` is {} already; {}", obsolete.status, advice)
    }

    /// Whether this matches any of `entries` as [`Self::select_exactly`] does.
    pub fn names_any(&self, entries: &[Entry]) -> bool {
        !self.matches(entries, Fit::Exact).is_empty()
    }

    /// Whether this matches some entries as [`Self::select_exactly`] does, and all are obsolete.
    pub fn names_only_obsolete(&self, entries: &[Entry]) -> bool {
        let named = self.matches(entries, Fit::Exact);
        !named.is_empty() && named.iter().all(|entry| entry.is_obsolete())
    }

    /// Whether this is the short id of `entry`.
    pub fn is_short_id_of(&self, entry: &Entry) -> bool {
        is_short_id(&self.typed, entry)
    }

    /// The typed text without its `:line` or `@mark` suffix.
    pub fn path(&self) -> &str {
        Mark::split(&self.typed).map_or(split_line(&self.typed).0, |(path, _)| path)
    }

    /// The selector as an argument in a shell.
    pub fn quoted(&self) -> String {
        let lead = if self.typed.starts_with('-') { "./" } else { "" };
        shlex::try_quote(&format!("{lead}{self}")).unwrap_or_default().into_owned()
    }

    fn exactly_one<'a>(&self, found: &[&'a Entry], target: SelectorTarget) -> Result<&'a Entry> {
        match found {
            [entry] => Ok(entry),
            [] => fail!("no {} matches `{self}`; {}", target.noun, Hint::List(target.kind)),
            _ => bail!(
                "`{self}` matches {}; add words, or name one: {}",
                text::count(found.len(), target.noun),
                candidates(found)
            ),
        }
    }

    /// The entries that pass the surest test that any passes.
    fn matches<'a>(&self, entries: &'a [Entry], fit: Fit) -> Vec<&'a Entry> {
        if let Some((path, mark)) = Mark::split(&self.typed) {
            let in_file = entries.iter().filter(|entry| entry.id.path == path);
            let mut found: Vec<&Entry> = in_file.filter(|entry| mark.fits(entry)).collect();
            // Of equal diary entries, any one will do.
            found.dedup_by_key(|entry| entry.fingerprint());
            return found;
        }
        let matcher = Matcher::new(&self.typed, fit);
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
    fn new(typed: &'a str, fit: Fit) -> Self {
        let (path, line) = split_line(typed);
        let file = format!("{}.md", path.trim_end_matches(".md"));
        Self { path, line, file, words: spaced(typed), fit }
    }

    fn passes(&self, test: Test, entry: &Entry) -> bool {
        match test {
            Test::Path => entry.id.path == self.path,
            Test::FileName => {
                let folder = entry.id.path.strip_suffix(&self.file);
                folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
            }
            Test::ShortId => is_short_id(self.path, entry),
            Test::WholeTitle => spaced(&entry.title) == self.words,
            Test::PhraseInTitle => spaced(self.part_of(&entry.title)).contains(&self.words),
            Test::WordsInTitle => self.all_words_are_in(self.part_of(&entry.title)),
            Test::WordsAnywhere => {
                // An item's summary is its heading, which all the items under it share.
                let has_own_summary = self.fit == Fit::Loose || entry.id.is_whole_file();
                let summary = if has_own_summary { &entry.summary } else { "" };
                let parts = [&entry.title, summary, &entry.body].map(|part| self.part_of(part));
                self.all_words_are_in(&parts.join(" "))
            }
        }
    }

    fn part_of<'t>(&self, text: &'t str) -> &'t str {
        if self.fit == Fit::Exact { crate::reason::claim(text) } else { text }
    }

    fn all_words_are_in(&self, text: &str) -> bool {
        let text = spaced(text);
        self.words.split_whitespace().all(|word| self.is_in(word, &text))
    }

    fn is_in(&self, word: &str, text: &str) -> bool {
        if word.starts_with(is_unspaced) && word.ends_with(is_unspaced) {
            return text.contains(word);
        }
        text.match_indices(word).any(|(at, _)| {
            let is_break = |c: char| c == ' ' || is_unspaced(c);
            let ending = text[at + word.len()..].split(is_break).next().unwrap_or("");
            let is_inflected = word.ends_with(char::is_alphabetic) && ENDINGS.contains(&ending);
            text[..at].ends_with(is_break)
                && (self.fit == Fit::Loose || ending.is_empty() || is_inflected)
        })
    }
}

fn is_short_id(typed: &str, entry: &Entry) -> bool {
    short_id::is_well_formed(typed) && entry.id.is_whole_file() && entry.short_id() == typed
}

fn candidates(entries: &[&Entry]) -> String {
    let first = entries.iter().take(MAX_CANDIDATES);
    let named = first.map(|entry| match entry.status {
        // An agent may read this.
        Status::NeedsYes => format!("{} (waits for the user's yes)", entry.id),
        _ => format!("{} ({})", entry.id, text::truncate(&entry.title, 50)),
    });
    named.collect::<Vec<_>>().join(", ")
}

fn is_path(typed: &str) -> bool {
    let (path, _) = split_line(typed);
    let has_words = !spaced(typed).trim().is_empty();
    path.ends_with(".md") && !typed.contains(' ') || !has_words || Mark::split(typed).is_some()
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

/// Normalizes words for comparison. A version stays one word, so that `1.2` is not `1.2.3`.
fn spaced(words: &str) -> String {
    let mut joined = String::new();
    for part in text::fold(words).split('.') {
        let is_version = joined.ends_with(char::is_numeric) && part.starts_with(char::is_numeric);
        joined += if is_version { "dot" } else { " " };
        joined += part;
    }
    text::spaced_words(&joined)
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
            let found = Selector::new(typed).matches(&entries, Fit::Loose);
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

//! The pack's file that says when the entries of documents apply, since those are only read.
//!
//! A line names a file, and perhaps a heading in it: `- docs/a.md > Setup (cues: …)`. So it holds
//! however the text and its place in the file change.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use memkit_core::secrets::Allowlist;
use memkit_core::{Entry, Kind, ListKey, When, text};

use super::item::{Item, Weight};
use super::list;
use crate::syntax::lines::{self, Gap};

pub const FILE: &str = "_source-cues.md";
pub(crate) const BLANK: &str = "# When the sources apply\n\n<!-- A line for each file or heading \
    under `sources` in .memkit.toml. `memkit cue` and `memkit edit` write them. -->\n";
const STEP: &str = " > ";
/// A shorter name with a word changed is another name.
const FEWEST_WORDS: usize = 5;

#[derive(Default)]
pub struct Cues {
    /// The lines, by the file that they name.
    by_path: HashMap<String, Vec<Entry>>,
}

impl Cues {
    /// `path` is that of this file.
    pub fn parse(path: &str, text: &str) -> Self {
        let mut cues = Self::default();
        let cleared = Allowlist::by(text);
        for Item { mut entry, .. } in lines_of(path, text) {
            entry.mask_secrets(&cleared);
            let named = entry.body.split(STEP).next().unwrap_or("").to_owned();
            cues.by_path.entry(named).or_default().push(entry);
        }
        cues
    }

    /// Adds to `items`, which are all those of one document, what is said of them.
    pub fn apply(&self, items: &mut [Item]) {
        let own = items.first().and_then(|first| self.by_path.get(&first.entry.id.path));
        for line in own.into_iter().flatten() {
            let named = find(&line.body, items.iter().map(|item| &item.entry));
            // A short file that has grown is named by its path alone.
            if let Some(at) = named.or((!line.body.contains(STEP)).then_some(0)) {
                add(&mut items[at].entry.when, line);
            }
        }
    }

    /// The lines that name none of `entries`.
    pub fn orphans<'a>(&'a self, entries: &[Entry]) -> Vec<&'a Entry> {
        let mut orphans = Vec::new();
        for (path, lines) in &self.by_path {
            let own: Vec<&Entry> = entries.iter().filter(|entry| entry.id.path == *path).collect();
            let is_used = |line: &Entry| {
                !own.is_empty() && line.body == *path
                    || find(&line.body, own.iter().copied()).is_some()
            };
            orphans.extend(lines.iter().filter(|line| !is_used(line)));
        }
        orphans.sort_by_key(|line| line.id.line());
        orphans
    }
}

/// The file's `text`, such that the entry `old` reads as `new`. `siblings` are all the entries of
/// its document.
pub(crate) fn changed(text: &str, old: &Entry, new: &Entry, siblings: &[Entry]) -> Result<String> {
    let first_named = |name: &str| find(name, siblings.iter()).map(|at| &siblings[at].id);
    let mut own = lines_of("", text);
    own.retain(|line| first_named(&line.entry.body) == Some(&old.id));
    let mut said = When::default();
    for line in &own {
        add(&mut said, &line.entry);
    }

    let [short, long] = names_of(old);
    let is_unique = siblings.iter().filter(|entry| names(&short, entry)).count() == 1;
    let name = if is_unique { short } else { long };
    ensure!(
        first_named(&name) == Some(&old.id),
        "{} has the same heading as a section above it, and cues go by that; rename one of them",
        old.id
    );
    let when = with_change(said, &old.when, &new.when).with_context(|| {
        format!("{} says that itself, and memkit only reads it; change it by hand", old.id)
    })?;
    let line = Entry { body: name, when, ..Entry::default() };
    let rest = lines::remove(text, own.iter().map(|line| line.span.clone()));
    if line.when.is_empty() {
        return Ok(rest);
    }
    let follows_line =
        rest.trim_end().lines().next_back().is_some_and(|last| last.starts_with("- "));
    let gap = if follows_line { Gap::None } else { Gap::Blank };
    Ok(lines::insert(&rest, rest.len(), &list::render(&line, Weight::Minor), gap))
}

/// What the line `said` must say for its entry to go from `old` to `new`. `None` if `new` lacks
/// something that isn't the line's to take away, but the document's own.
fn with_change(mut said: When, old: &When, new: &When) -> Option<When> {
    for key in ListKey::all() {
        let (before, after) = (&old[key], &new[key]);
        if before.iter().any(|value| !after.contains(value) && !said[key].contains(value)) {
            return None;
        }
        said[key].retain(|value| after.contains(value));
        said[key].extend(after.iter().filter(|value| !before.contains(value)).cloned());
    }
    if old.always != new.always {
        if said.always != old.always {
            return None;
        }
        said.always = new.always;
    }
    if old.guard != new.guard {
        if said.guard != old.guard {
            return None;
        }
        said.guard = new.guard;
    }
    if old.expires != new.expires {
        said.expires = new.expires;
    }
    Some(said)
}

/// The place among `entries` of the one that `name` stands for. A lesson in a list is named by its
/// own words, so it may have been reworded a little.
fn find<'a>(name: &str, entries: impl Iterator<Item = &'a Entry> + Clone) -> Option<usize> {
    if let Some(at) = entries.clone().position(|entry| names(name, entry)) {
        return Some(at);
    }
    let words = text::spaced_words(name.rsplit(STEP).next()?);
    let words: Vec<String> = words.split_whitespace().map(|word| format!(" {word} ")).collect();
    if words.len() < FEWEST_WORDS {
        return None;
    }
    let mut similar = entries.enumerate().filter(|(_, entry)| {
        let title = text::spaced_words(&entry.title);
        words.iter().filter(|word| title.contains(*word)).count() * 4 >= words.len() * 3
    });
    let (at, _) = similar.next()?;
    similar.next().is_none().then_some(at)
}

fn lines_of(path: &str, text: &str) -> Vec<Item> {
    list::parse(path, &lines::scan(text), Kind::Note).items
}

/// What a line may call `entry`: by its heading, or by all the headings down to that.
fn names_of(entry: &Entry) -> [String; 2] {
    let Entry { id, title, group, .. } = entry;
    if id.is_whole_file() {
        return [id.path.clone(), id.path.clone()];
    }
    let above = if group.is_empty() { String::new() } else { format!("{STEP}{group}") };
    [format!("{}{STEP}{title}", id.path), format!("{}{above}{STEP}{title}", id.path)]
}

/// A file that has become short is one entry, and has all that was said of its sections.
fn names(name: &str, entry: &Entry) -> bool {
    if entry.id.is_whole_file() {
        let rest = name.strip_prefix(&entry.id.path);
        return rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(STEP));
    }
    name.ends_with(&entry.title) && names_of(entry).iter().any(|known| known == name)
}

/// Adds what `line` says. Its last day takes the place of the document's own.
fn add(when: &mut When, line: &Entry) {
    when.expires = line.when.expires.or(when.expires);
    when.merge(line.when.clone());
}

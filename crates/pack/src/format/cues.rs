//! `_source-cues.md`: the cues and triggers for documents, which memkit never writes to.
//!
//! A line names a file, and perhaps a heading in it: `- docs/a.md > Setup (cues: …)`. So it still
//! matches after the section is edited or moved.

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
const SEPARATOR: &str = " > ";
/// A name needs this many words to match a reworded title.
const MIN_FUZZY_WORDS: usize = 5;

#[derive(Default)]
pub struct Cues {
    /// The lines, by the file that they name.
    by_path: HashMap<String, Vec<Entry>>,
}

impl Cues {
    /// Parses the cues file at `path`.
    pub fn parse(path: &str, text: &str) -> Self {
        let mut cues = Self::default();
        let allowlist = Allowlist::of_file(text);
        for Item { mut entry, .. } in lines_of(path, text) {
            entry.mask_secrets(&allowlist);
            let named = entry.body.split(SEPARATOR).next().unwrap_or("").to_owned();
            cues.by_path.entry(named).or_default().push(entry);
        }
        cues
    }

    /// Adds the stored cues and triggers to `items`, which are all the items of one document.
    pub fn apply(&self, items: &mut [Item]) {
        let matching = items.first().and_then(|first| self.by_path.get(&first.entry.id.path));
        for line in matching.into_iter().flatten() {
            let named = find(&line.body, items.iter().map(|item| &item.entry));
            // A short file that has grown is named by its path alone.
            if let Some(at) = named.or((!line.body.contains(SEPARATOR)).then_some(0)) {
                add(&mut items[at].entry.when, line);
            }
        }
    }

    /// The lines that name none of `entries`.
    pub fn orphans<'a>(&'a self, entries: &[Entry]) -> Vec<&'a Entry> {
        let mut orphans = Vec::new();
        for (path, lines) in &self.by_path {
            let matching: Vec<&Entry> =
                entries.iter().filter(|entry| entry.id.path == *path).collect();
            let is_used = |line: &Entry| {
                !matching.is_empty() && line.body == *path
                    || find(&line.body, matching.iter().copied()).is_some()
            };
            orphans.extend(lines.iter().filter(|line| !is_used(line)));
        }
        orphans.sort_by_key(|line| line.id.line());
        orphans
    }
}

/// The cues file's `text`, changed so that the entry `old` reads as `new`. `siblings` are all the
/// entries of its document.
pub(crate) fn changed(text: &str, old: &Entry, new: &Entry, siblings: &[Entry]) -> Result<String> {
    let first_named = |name: &str| find(name, siblings.iter()).map(|at| &siblings[at].id);
    let mut matching = lines_of("", text);
    matching.retain(|line| first_named(&line.entry.body) == Some(&old.id));
    let mut stored = When::default();
    for line in &matching {
        add(&mut stored, &line.entry);
    }

    let [short, long] = names_of(old);
    let is_unique = siblings.iter().filter(|entry| refers_to(&short, entry)).count() == 1;
    let name = if is_unique { short } else { long };
    ensure!(
        first_named(&name) == Some(&old.id),
        "{} has the same heading as a section above it, and cues go by that; rename one of them",
        old.id
    );
    let when = with_change(stored, &old.when, &new.when).with_context(|| {
        format!("{} says that itself, and memkit only reads it; change it by hand", old.id)
    })?;
    let line = Entry { body: name, when, ..Entry::default() };
    let rest = lines::remove(text, matching.iter().map(|line| line.span.clone()));
    if line.when.is_empty() {
        return Ok(rest);
    }
    let follows_line =
        rest.trim_end().lines().next_back().is_some_and(|last| last.starts_with("- "));
    let gap = if follows_line { Gap::None } else { Gap::Blank };
    Ok(lines::insert(&rest, rest.len(), &list::render(&line, Weight::Minor), gap))
}

/// Updates a line's `stored` values so that its entry goes from `old` to `new`. `None` if that
/// would take away something that the document itself states.
fn with_change(mut stored: When, old: &When, new: &When) -> Option<When> {
    for key in ListKey::all() {
        let (before, after) = (&old[key], &new[key]);
        if before.iter().any(|value| !after.contains(value) && !stored[key].contains(value)) {
            return None;
        }
        stored[key].retain(|value| after.contains(value));
        stored[key].extend(after.iter().filter(|value| !before.contains(value)).cloned());
    }
    if old.always != new.always {
        if stored.always != old.always {
            return None;
        }
        stored.always = new.always;
    }
    if old.guard != new.guard {
        if stored.guard != old.guard {
            return None;
        }
        stored.guard = new.guard;
    }
    if old.expires != new.expires {
        stored.expires = new.expires;
    }
    Some(stored)
}

/// The index of the entry that `name` refers to. A lesson in a list is named by its text, so a
/// unique close match counts too.
fn find<'a>(name: &str, entries: impl Iterator<Item = &'a Entry> + Clone) -> Option<usize> {
    if let Some(at) = entries.clone().position(|entry| refers_to(name, entry)) {
        return Some(at);
    }
    let words = text::spaced_words(name.rsplit(SEPARATOR).next()?);
    let words: Vec<String> = words.split_whitespace().map(|word| format!(" {word} ")).collect();
    if words.len() < MIN_FUZZY_WORDS {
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

/// The short and the long name of `entry`: with its own heading, and with all the headings above.
fn names_of(entry: &Entry) -> [String; 2] {
    let Entry { id, title, group, .. } = entry;
    if id.is_whole_file() {
        return [id.path.clone(), id.path.clone()];
    }
    let above = if group.is_empty() { String::new() } else { format!("{SEPARATOR}{group}") };
    [format!("{}{SEPARATOR}{title}", id.path), format!("{}{above}{SEPARATOR}{title}", id.path)]
}

/// Whether `name` refers to `entry`. A file that has shrunk to one entry also answers to the names
/// of its former sections.
fn refers_to(name: &str, entry: &Entry) -> bool {
    if entry.id.is_whole_file() {
        let rest = name.strip_prefix(&entry.id.path);
        return rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATOR));
    }
    name.ends_with(&entry.title) && names_of(entry).iter().any(|known| known == name)
}

/// Merges `line` into `when`. The line's expiry date overrides the document's.
fn add(when: &mut When, line: &Entry) {
    when.expires = line.when.expires.or(when.expires);
    when.merge(line.when.clone());
}

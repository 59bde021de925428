//! The pack's file that says when the entries of documents apply, since those are only read.
//!
//! A line names a file, and perhaps a heading in it: `- docs/a.md > Setup (cues: …)`. So it holds
//! however the text and its place in the file change.

use std::collections::HashMap;

use memkit_core::secrets::Cleared;
use memkit_core::{Entry, Kind, When};

use super::item::{Item, Weight};
use super::list;
use crate::syntax::lines::{self, Gap};

pub const FILE: &str = "_source-cues.md";
pub(crate) const BLANK: &str = "# When the sources apply\n\n<!-- A line for each file or heading \
    under `sources` in .memkit.toml. `memkit cue` and `memkit edit` write them. -->\n";
const STEP: &str = " > ";

#[derive(Default)]
pub struct Cues {
    /// The lines, by the file that they name.
    by_path: HashMap<String, Vec<Entry>>,
}

impl Cues {
    /// `path` is that of this file.
    pub fn parse(path: &str, text: &str) -> Self {
        let mut cues = Self::default();
        let cleared = Cleared::by(text);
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
            let named = items.iter().position(|item| names(&line.body, &item.entry));
            // A short file that has grown is named by its path alone.
            if let Some(at) = named.or((!line.body.contains(STEP)).then_some(0)) {
                add(&mut items[at].entry, line);
            }
        }
    }

    /// The lines that name none of `entries`.
    pub fn orphans<'a>(&'a self, entries: &[Entry]) -> Vec<&'a Entry> {
        let mut orphans = Vec::new();
        for (path, lines) in &self.by_path {
            let own: Vec<&Entry> = entries.iter().filter(|entry| entry.id.path == *path).collect();
            let is_used = |line: &Entry| {
                own.iter().any(|entry| line.body == *path || names(&line.body, entry))
            };
            orphans.extend(lines.iter().filter(|line| !is_used(line)));
        }
        orphans.sort_by_key(|line| line.id.line());
        orphans
    }
}

/// The file's `text`, such that the entry `old` reads as `new`. `siblings` are all the entries of
/// its document. `None` if `new` lacks what the document itself says.
pub(crate) fn changed(text: &str, old: &Entry, new: &Entry, siblings: &[Entry]) -> Option<String> {
    let first_named =
        |name: &str| siblings.iter().find(|entry| names(name, entry)).map(|entry| &entry.id);
    let mut own = lines_of("", text);
    own.retain(|line| first_named(&line.entry.body) == Some(&old.id));
    let mut said = Entry::default();
    for line in &own {
        add(&mut said, &line.entry);
    }

    let [short, long] = names_of(old);
    let is_unique = siblings.iter().filter(|entry| names(&short, entry)).count() == 1;
    let line = Entry { body: if is_unique { short } else { long }, ..with_change(said, old, new)? };
    let is_empty = !line.says_when() && line.not_for.is_empty() && line.expires.is_none();
    let rest = lines::remove(text, own.iter().map(|line| line.span.clone()));
    if is_empty {
        return Some(rest);
    }
    let follows_line =
        rest.trim_end().lines().next_back().is_some_and(|last| last.starts_with("- "));
    let gap = if follows_line { Gap::None } else { Gap::Blank };
    Some(lines::insert(&rest, rest.len(), &list::render(&line, Weight::Minor), gap))
}

/// `said`, with what `new` has and `old` hadn't, and without what it has lost.
fn with_change(mut said: Entry, old: &Entry, new: &Entry) -> Option<Entry> {
    let (own, was, now) = (&mut said.triggers, &old.triggers, &new.triggers);
    for (own, was, now) in [
        (&mut said.cues, &old.cues, &new.cues),
        (&mut said.not_for, &old.not_for, &new.not_for),
        (&mut own.keywords, &was.keywords, &now.keywords),
        (&mut own.paths, &was.paths, &now.paths),
        (&mut own.commands, &was.commands, &now.commands),
    ] {
        was.iter().all(|value| now.contains(value) || own.contains(value)).then_some(())?;
        own.retain(|value| now.contains(value));
        own.extend(now.iter().filter(|value| !was.contains(value)).cloned());
    }
    if was.always && !now.always && !own.always || was.guard != now.guard && was.guard != own.guard
    {
        return None;
    }
    own.always = now.always && (own.always || !was.always);
    own.guard = if was.guard == now.guard { own.guard } else { now.guard };
    said.expires = if old.expires == new.expires { said.expires } else { new.expires };
    Some(said)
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
    let is_in_file = || {
        name.strip_prefix(&entry.id.path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(STEP))
    };
    if entry.id.is_whole_file() {
        is_in_file()
    } else {
        name.ends_with(&entry.title) && names_of(entry).iter().any(|own| own == name)
    }
}

fn add(entry: &mut Entry, line: &Entry) {
    When { cues: line.cues.clone(), triggers: line.triggers.clone() }.add_to(entry);
    entry.not_for.extend_from_slice(&line.not_for);
    entry.expires = line.expires.or(entry.expires);
}

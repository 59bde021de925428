//! `_source-cues.md`: the cues and triggers for documents, which memkit never writes to.
//!
//! A line names a file, and perhaps a heading in it: `- docs/a.md > Setup (cues: …)`. So it still
//! matches after the section is edited or moved. A guard or a check whose heading is gone is a
//! stray, and another entry of the file carries it, so that no edit of a heading lifts one.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use memkit_core::secrets::Allowlist;
use memkit_core::{Entry, Kind, ListKey, When, text};

use super::item::{Item, Weight};
use super::list;
use crate::syntax::lines::{self, Gap};

pub const FILE: &str = "_source-cues.md";
pub(crate) const BLANK: &str = "# When the sources apply\n\n<!-- A line for each file or heading \
    under `sources` in .memkit.toml. `memkit cue` and `memkit edit` write them. -->\n";
pub(super) const SEPARATOR: &str = " > ";
/// The lists that say what a guard stops.
const GUARDED: [ListKey; 2] = [ListKey::Commands, ListKey::Paths];
/// A name needs this many words to match a reworded title.
const MIN_FUZZY_WORDS: usize = 5;

#[derive(Default)]
pub struct Cues {
    /// The lines, by the file that they name.
    pub(super) by_path: HashMap<String, Vec<Entry>>,
}

/// The index of the entry that a line applies to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Named(usize),
    /// The entry that carries a stray guard.
    Carrier(usize),
}

impl Cues {
    /// Parses the cues file at `path`.
    pub fn parse(path: &str, text: &str) -> Self {
        let mut cues = Self::default();
        let allowlist = Allowlist::of_file(text);
        for Item { mut entry, .. } in lines_of(path, text) {
            entry.mask_secrets(&allowlist);
            cues.by_path.entry(path_in(&entry).to_owned()).or_default().push(entry);
        }
        cues
    }

    /// Adds the stored cues and triggers to `items`, which are all the items of one document.
    pub fn apply(&self, items: &mut [Item]) {
        let Some(lines) = items.first().and_then(|first| self.by_path.get(&first.entry.id.path))
        else {
            return;
        };
        let entries: Vec<&Entry> = items.iter().map(|item| &item.entry).collect();
        for (line, owner) in lines.iter().zip(owners(&Vec::from_iter(lines), &entries)) {
            match owner {
                Some(Owner::Named(at)) => add(&mut items[at].entry.when, line),
                Some(Owner::Carrier(at)) => add_stray(&mut items[at].entry.when, &line.when),
                None => {}
            }
        }
    }

    /// Every line, in the order of the file.
    pub fn lines(&self) -> Vec<&Entry> {
        let mut lines = Vec::from_iter(self.by_path.values().flatten());
        lines.sort_by_key(|line| line.id.line());
        lines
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
    let (matching, strays) = lines_for(text, old, siblings);
    let mut stored = When::default();
    for line in &matching {
        add(&mut stored, &line.entry);
    }

    let Some(name) = name_of(old, siblings) else {
        bail!(
            "{} has the same heading as a section above it, and cues go by that; rename one of \
            them",
            old.id
        );
    };
    let mut before = old.when.clone();
    let mut removed: Vec<_> = matching.iter().map(|line| line.span.clone()).collect();
    let mut added = Vec::new();
    for Item { entry: mut stray, span, .. } in strays {
        let changed = stray_with_change(&stray.when, &old.when, &new.when);
        // What the stray's line takes care of is no change for the entry's own line.
        for key in GUARDED {
            let is_taken_away =
                |it: &String| stray.when[key].contains(it) && !changed[key].contains(it);
            before[key].retain(|value| !is_taken_away(value));
        }
        before.checks.retain(|it| !stray.when.checks.contains(it) || changed.checks.contains(it));
        if stored.guard.is_none() && stray.when.guard.is_some() {
            before.guard = new.when.guard;
        }
        if changed != stray.when {
            stray.when = changed;
            removed.push(span);
            added.push(Entry { body: stray.body, when: stray.when, ..Entry::default() });
        }
    }
    let when = with_change(stored, &before, &new.when).with_context(|| {
        format!("{} says that itself, and memkit only reads it; change it by hand", old.id)
    })?;
    added.extend(lines_with(name, when));
    removed.sort_by_key(|span| span.start);
    let rest = lines::remove(text, removed);
    Ok(added
        .iter()
        .filter(|line| !line.when.is_empty())
        .fold(rest, |text, line| append(&text, line)))
}

/// Checks get a line of their own: 0.2.0 takes them for a part of the name, and skips the line.
fn lines_with(name: String, mut when: When) -> Vec<Entry> {
    let checks = std::mem::take(&mut when.checks);
    let expires = when.expires;
    let mut lines = vec![Entry { body: name.clone(), when, ..Entry::default() }];
    if !checks.is_empty() {
        let when = When { checks, expires, ..When::default() };
        lines.push(Entry { body: name, when, ..Entry::default() });
    }
    lines
}

/// What a line calls `entry`, unless that would name another of its `siblings`.
pub(super) fn name_of(entry: &Entry, siblings: &[Entry]) -> Option<String> {
    let [short, long] = names_of(entry);
    let is_unique = siblings.iter().filter(|other| refers_to(&short, other)).count() == 1;
    let name = if is_unique { short } else { long };
    (siblings[find(&name, siblings.iter())?].id == entry.id).then_some(name)
}

/// The file that `line` is for.
pub(super) fn path_in(line: &Entry) -> &str {
    line.body.split(SEPARATOR).next().unwrap_or("")
}

/// The index of the entry that `line` names, among the `entries` of its file.
pub(super) fn named(line: &Entry, entries: &[&Entry]) -> Option<usize> {
    // A short file that has grown is named by its path alone.
    find(&line.body, entries.iter().copied()).or((!line.body.contains(SEPARATOR)).then_some(0))
}

pub(super) fn append(text: &str, line: &Entry) -> String {
    let follows_line =
        text.trim_end().lines().next_back().is_some_and(|last| last.starts_with("- "));
    let gap = if follows_line { Gap::None } else { Gap::Blank };
    lines::insert(text, text.len(), &list::render(line, Weight::Minor), gap)
}

/// The lines of `text` that name `entry`, and the strays that it carries.
fn lines_for(text: &str, entry: &Entry, siblings: &[Entry]) -> (Vec<Item>, Vec<Item>) {
    let mut lines = lines_of("", text);
    lines.retain(|line| path_in(&line.entry) == entry.id.path);
    let entries: Vec<&Entry> = lines.iter().map(|line| &line.entry).collect();
    let owners = owners(&entries, &Vec::from_iter(siblings));
    let (mut named, mut strays) = (Vec::new(), Vec::new());
    for (line, owner) in lines.into_iter().zip(owners) {
        match owner {
            Some(Owner::Named(at)) if siblings[at].id == entry.id => named.push(line),
            Some(Owner::Carrier(at)) if siblings[at].id == entry.id => strays.push(line),
            _ => {}
        }
    }
    (named, strays)
}

/// The owner of each of one document's `lines` among its `entries`.
fn owners(lines: &[&Entry], entries: &[&Entry]) -> Vec<Option<Owner>> {
    let named: Vec<Option<usize>> = lines.iter().map(|line| named(line, entries)).collect();
    // An entry has one guard and one expiry date, so a stray keeps clear of other lines' if it can.
    let is_in_way = |when: &When| {
        when.guard.is_some()
            || when.expires.is_some()
            || GUARDED.iter().any(|&key| !when[key].is_empty())
    };
    let is_taken =
        |at| lines.iter().zip(&named).any(|(line, own)| *own == Some(at) && is_in_way(&line.when));
    let current = || (0..entries.len()).filter(|&at| !entries[at].is_obsolete());
    let mut free = current().filter(|&at| !is_taken(at));
    let with_same_guard = |stray: &Entry| {
        let is_alike =
            |line: &Entry| (line.when.guard, line.when.expires) == (stray.when.guard, None);
        lines.iter().zip(&named).find_map(|(line, own)| own.filter(|_| is_alike(line)))
    };
    let owner = |(line, named): (&&Entry, &Option<usize>)| match *named {
        Some(at) => Some(Owner::Named(at)),
        // The date would end the carrier too.
        None if !line.when.can_stop() || line.when.expires.is_some() => None,
        // A check has its own guard, so any entry can carry it.
        None if line.when.guard.is_none() => {
            current().min_by_key(|&at| is_taken(at)).map(Owner::Carrier)
        }
        None => free.next().or_else(|| with_same_guard(line)).map(Owner::Carrier),
    };
    lines.iter().zip(&named).map(owner).collect()
}

/// A `stray` line's values, once the entry that carries it has gone from `old` to `new`.
fn stray_with_change(stray: &When, old: &When, new: &When) -> When {
    let mut changed = stray.clone();
    for key in GUARDED {
        changed[key].retain(|value| new[key].contains(value));
    }
    changed.checks.retain(|check| !old.checks.contains(check) || new.checks.contains(check));
    if old.guard != new.guard && stray.guard.is_some() {
        changed.guard = new.guard;
    }
    changed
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
    for dropped in old.checks.iter().filter(|check| !new.checks.contains(check)) {
        stored.checks.remove(stored.checks.iter().position(|check| check == dropped)?);
    }
    stored.add_checks(new.checks.iter().filter(|check| !old.checks.contains(check)).cloned());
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

pub(super) fn lines_of(path: &str, text: &str) -> Vec<Item> {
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
    when.guard = when.guard.max(line.when.guard);
    when.merge(line.when.clone());
}

/// Merges the guard and the checks of `stray` into `when`. Its cues are for a section that is gone.
fn add_stray(when: &mut When, stray: &When) {
    let mut guard = When { checks: stray.checks.clone(), ..When::default() };
    if stray.guard.is_some() {
        for key in GUARDED {
            guard[key].clone_from(&stray[key]);
        }
    }

    when.guard = when.guard.max(stray.guard);
    when.merge(guard);
}

//! `tended.md`: the cues, paths and commands that learning passes have given to entries with none.
//!
//! It is private, and its lines are those of the [cues file](super::cues). Only the store applies
//! them. A catalog never does, so no change to an entry can copy them into the entry's file.

use std::collections::{BTreeSet, HashMap};

use memkit_core::{Entry, ListKey, SourceId, When, hash};

use super::cues::{self, Cues};
use super::item::Item;
use crate::syntax::lines::{self, Class};

pub const FILE: &str = "tended.md";
/// Tells the user who has tended an entry, and where to change that.
pub const ORIGIN: &str = "by a learning pass, in tended.md among your private entries";
pub const BLANK: &str = "# When notes apply\n\n<!-- Learning passes write a line for each note \
    that doesn't say when it applies. Edit or delete any. Only cues, paths and commands count, and \
    only while the note has none of its own. -->\n";
/// All that a line may give to its entry.
pub const KEYS: [ListKey; 3] = [ListKey::Cues, ListKey::Paths, ListKey::Commands];

/// The text of the lines, by the file that they name. Parsing is slow, so it waits for
/// [`Self::apply`].
pub struct TendedLines(HashMap<String, String>);

impl TendedLines {
    pub fn split(text: &str) -> Self {
        let mut lines = lines::scan(text);
        lines.retain(|line| line.class == Class::Text);
        let mut by_path = HashMap::<String, String>::new();
        for item in lines.chunk_by(|_, next| next.text.starts_with([' ', '\t'])) {
            let item = String::from_iter(item.iter().flat_map(|line| [line.text, "\n"]));
            if let Some(path) = path_named_by(&item) {
                *by_path.entry(path).or_default() += &item;
            }
        }
        Self(by_path)
    }

    /// Gives the lines' values to those of `items` that are untended. They are all of one file's.
    pub fn apply(&self, items: &mut [Item]) {
        let Some(path) = items.first().map(|first| &first.entry.id.path) else { return };
        let Some(text) = self.0.get(path) else { return };
        let lines = Cues::parse(FILE, text).by_path.remove(path).unwrap_or_default();
        let entries: Vec<&Entry> = items.iter().map(|item| &item.entry).collect();
        let named: Vec<Option<usize>> = lines.iter().map(|it| cues::named(it, &entries)).collect();
        for (line, at) in lines.iter().zip(named) {
            let Some(Item { entry, linked_note: None, .. }) = at.map(|at| &mut items[at]) else {
                continue;
            };
            let keep = |when: When, key| when.with(key, line.when[key].clone());
            let when = KEYS.into_iter().fold(When::default(), keep);
            if !when.is_empty() && (entry.is_tended_by_pass || is_untended(entry)) {
                entry.when.merge(when);
                entry.is_tended_by_pass = true;
            }
        }
    }

    /// The files that have a line, as ids give them.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// A digest of the lines for the file at `path`, if it has any.
    pub fn digest_of(&self, path: &str) -> Option<u64> {
        self.0.get(path).map(hash)
    }
}

/// The file that the text of an `item` is for. As a pass writes most, that is its first word.
fn path_named_by(item: &str) -> Option<String> {
    if let Some((word, rest)) = item.strip_prefix("- ").and_then(|item| item.split_once(' '))
        && word.chars().all(|letter| letter.is_alphanumeric() || "/.-_".contains(letter))
        && (rest.starts_with("> ") || rest.starts_with("(cues: "))
    {
        return Some(word.to_owned());
    }
    Some(cues::path_in(&cues::lines_of(FILE, item).first()?.entry).to_owned())
}

/// Whether a pass may tend the entries of `source`. The others are shared by all projects.
pub fn covers(source: SourceId) -> bool {
    source.is_pack() || matches!(source, SourceId::AgentMemory | SourceId::Documents)
}

/// Whether `entry` is a fact in force that has no cue, no trigger and no guard.
pub fn is_untended(entry: &Entry) -> bool {
    entry.is_fact() && entry.is_in_force() && !entry.has_cues_or_triggers()
}

/// `text` with a line that gives `when` to `entry`, which is among its file's `siblings`. `None` if
/// no line can name it, since an entry above it has the same name.
pub fn with_line(text: &str, entry: &Entry, siblings: &[Entry], when: When) -> Option<String> {
    let line = Entry { body: cues::name_of(entry, siblings)?, when, ..Entry::default() };
    Some(cues::append(text, &line))
}

/// `text` without the lines for `entry`, which is among its file's `siblings`. Those from before it
/// was moved or archived go too, which are for a file that `is_gone`, or have its very title.
pub fn without_entry(
    text: &str,
    entry: &Entry,
    siblings: &[Entry],
    is_gone: impl Fn(&str) -> bool,
) -> String {
    let siblings = Vec::from_iter(siblings);
    let file_name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
    without(text, |line| {
        let path = cues::path_in(line);
        if path == entry.id.path {
            cues::named(line, &siblings).is_some_and(|at| siblings[at].id == entry.id)
        } else if entry.id.is_whole_file() {
            file_name(path) == file_name(&entry.id.path) && is_gone(path)
        } else {
            line.body.strip_suffix(&entry.title).is_some_and(|it| it.ends_with(cues::SEPARATOR))
        }
    })
}

/// `text` without the items that have one of the lines with these `numbers`.
pub fn without_lines(text: &str, numbers: &BTreeSet<usize>) -> String {
    without(text, |line| numbers.iter().any(|&number| line.id.extent.contains(number)))
}

fn without(text: &str, is_meant: impl Fn(&Entry) -> bool) -> String {
    let meant = cues::lines_of(FILE, text).into_iter().filter(|line| is_meant(&line.entry));
    lines::remove(text, meant.map(|line| line.span).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use memkit_core::Kind;

    use super::*;
    use crate::format::{Format, parse};

    fn tended(format: Format, content: &str, lines: &str) -> Vec<Entry> {
        let mut items = parse(format, "a.md", content).items;
        TendedLines::split(lines).apply(&mut items);
        items.into_iter().map(|item| item.entry).collect()
    }

    #[test]
    fn a_line_gives_only_cues_paths_and_commands() {
        let line = "- a.md (cues: ship it; keywords: k; paths: db/**; commands: make; not_for: x; \
            always: true; guard: deny; expires: 2020-01-01; checks: {at: {run: make}})\n";
        let expected = When::of(ListKey::Cues, vec!["ship it".into()])
            .with(ListKey::Paths, vec!["db/**".into()])
            .with(ListKey::Commands, vec!["make".into()]);
        assert_eq!(tended(Format::Note, "Lint first.\n", line)[0].when, expected);
    }

    #[test]
    fn a_line_is_read_as_people_write_it() {
        for (text, is_tended) in [
            ("* a.md (commands: make)\r\n", true),
            ("- \"a.md\" (cues: ship it)", true),
            ("# Mine\n\n- b.md (cues: x)\n- a.md\n  (cues: ship it)\n", true),
            ("<!--\n- a.md (cues: ship it)\n-->\n", false),
            ("- a.md\n", false),
        ] {
            let entry = &tended(Format::Note, "Lint first.\n", text)[0];
            assert_eq!(entry.is_tended_by_pass, is_tended, "{text}");
        }
    }

    #[test]
    fn what_a_note_says_itself_wins() {
        for (key, is_tended) in [
            ("cues: [own]", false),
            ("keywords: [own]", false),
            ("paths: [own]", false),
            ("always: true", false),
            ("guard: deny", false),
            ("checks: {at: {run: make}}", false),
            ("status: superseded", false),
            ("status: needs-yes", false),
            ("not_for: [own]", true),
            ("expires: 2999-01-01", true),
        ] {
            let note = format!("---\n{key}\n---\nLint first.\n");
            let entry = &tended(Format::Note, &note, "- a.md (cues: ship it)\n")[0];
            assert_eq!(entry.is_tended_by_pass, is_tended, "{key}");
            assert_eq!(entry.when[ListKey::Cues] == ["ship it"], is_tended, "{key}");
        }
    }

    #[test]
    fn any_item_gets_its_own_line_and_stays_the_same_entry() {
        let (format, list) = (
            Format::List(Kind::Decision),
            "# Shop\n\n- Use pnpm (not npm)\n- Pipe a > b; `c`\n\n# Mill\n\n- Use pnpm (not npm)\n",
        );
        let plain = tended(format, list, "");
        let when = When::of(ListKey::Cues, vec!["a, b; (c)".into(), "\"d\" <!-- e".into()])
            .with(ListKey::Paths, vec!["*.{js,ts}".into()]);
        assert_eq!(plain.len(), 3);
        for entry in &plain {
            let text = with_line(BLANK, entry, &plain, when.clone()).unwrap();
            let mut read = tended(format, list, &text);
            read.retain(|entry| entry.is_tended_by_pass);
            assert_eq!((read.len(), &read[0].id, &read[0].when), (1, &entry.id, &when), "{text}");
            assert_eq!(read[0].fingerprint(), entry.fingerprint());
            assert_eq!(read[0].version(), entry.version());
            assert_eq!(without_entry(&text, entry, &plain, |_| true).trim(), BLANK.trim());
        }
    }
}

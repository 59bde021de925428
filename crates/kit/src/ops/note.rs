//! `note` and `decide`: writing a standing fact, and superseding the one that it replaces.

use anyhow::Result;
use memkit_core::{
    Entry, EntryId, Guard, Hint, Kind, LastingIds, Link, ListKey, Message, Selector,
    SelectorTarget, Status, ToMessage, When, fail, message, placeholder, reason, text, usage,
};
use memkit_pack::branch_copies::Home;
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::{Editor, NewEntry};
use memkit_pack::format::Weight;
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::syntax::mentions;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Audience, Part, Slot};
use memkit_rank::similarity;
use memkit_store::{Scope, Search, Store};

use super::fact::Fact;
use super::undo;
use super::{due, lineage};
use crate::kit::Kit;

/// How alike two notes' texts, or their titles, must be for the reply to say so.
const MIN_TEXT_SIMILARITY: f32 = 0.45;
const MIN_TITLE_SIMILARITY: f32 = 0.75;
/// How many of the best matches are compared.
const MAX_COMPARED: usize = 5;
/// The reply suggests this many commands, and as many paths.
const MAX_SUGGESTED: usize = 2;

/// A new heading this similar to an existing one is taken for a typo.
const MIN_HEADING_SIMILARITY: f64 = 0.7;

#[derive(Debug)]
pub struct Saved {
    /// The file that has the entry.
    pub path: String,
    pub link: Link,
    /// What names it in a later command.
    id: Selector,
    /// The entry as it was written.
    pub entry: Entry,
    /// Whether the pack had it already, so that no second copy was written.
    pub was_there: bool,
    /// Where it is, if it was there on another branch.
    home: Option<Home>,
    pub replaced: Option<EntryId>,
    /// An older entry that says much the same, and that this one could replace.
    pub similar: Option<Selector>,
    /// For a note with no trigger, options for `cue` with the commands and paths that it names.
    pub suggested: Vec<String>,
    /// For a guard, how the user takes it back.
    undo: Option<Hint>,
}

pub fn note(kit: &Kit, transaction: &mut Transaction, fact: &Fact) -> Result<Saved> {
    let slot = kit.pack()?.slot(fact.part());
    let mut entry = fact.checked(kit.input, &slot, kit.env.today())?;
    if let Some(words) = &fact.expires {
        entry.when.expires = Some(due::day("expires", words, kit.env.now)?);
    }
    transaction
        .describe(if entry.kind == Kind::Decision { "decide" } else { "note" }, &entry.title);
    let catalog = kit.entries_with_copies(transaction, Wanted::Facts);
    let replaced = fact.replaces.as_ref().map(|old| replaceable(kit, &catalog, old)).transpose()?;
    let mut similar =
        if replaced.is_none() { find_similar(kit, transaction, &catalog, &entry) } else { None };
    let suggested = suggested_options(&entry);
    let new = for_slot(kit, transaction, entry, fact, &slot)?;

    let mut old = replaced.cloned();
    let mut siblings = catalog.entries.iter().filter(|one| kit.is_sibling(one));
    let copy = siblings.find(|one| is_copy(one, &new.entry) && Some(*one) != replaced);
    let (path, link, written) = if let Some(copy) = copy {
        Editor::open(transaction, &catalog, copy)?.add_when(new.entry.when.clone())?;
        similar = None;
        (copy.id.path.clone(), Link::to(copy), copy.clone())
    } else {
        let added = kit.append(transaction, fact.part(), &new)?;
        old = old.map(|old| added.moved(old));

        (added.path, added.link, added.entry)
    };
    if let Some(old) = &old {
        Editor::open(transaction, &catalog, old)?.supersede(&link)?;
        if kit.pack()?.avoids_conflicts() {
            lineage::inherit_all_cues(transaction, Some(&old.id))?;
        }
    }

    let mut entry = new.entry;
    entry.id.source = kit.source();
    if let Some(copy) = copy {
        entry.when[ListKey::Cues].extend_from_slice(&copy.when[ListKey::Cues]);
    }
    Ok(Saved {
        id: lasting_id(transaction, &path, &link, &written),
        undo: entry.when.guard.and_then(|_| undo::hint(kit)),
        path,
        link,
        entry,
        was_there: copy.is_some(),
        home: copy.and_then(Home::of),
        replaced: replaced.map(|replaced| replaced.id.clone()),
        similar,
        suggested,
    })
}

/// The selector of the fact that was `written` to the file `path`.
fn lasting_id(transaction: &Transaction, path: &str, link: &Link, written: &Entry) -> Selector {
    if matches!(link, Link::File(_)) {
        return Selector::new(path);
    }
    let catalog = transaction.entries(Wanted::Facts);
    let in_file = catalog.entries_of(path);
    let item = in_file.iter().rfind(|item| item.body == written.body && !item.is_obsolete());
    item.map_or(Selector::new(&written.title), |item| LastingIds::among(in_file).of(item))
}

/// Whether `old` is in force and says all that `new` does, but for when it applies. A guard that it
/// has is the user's, and gains nothing from a repeat.
fn is_copy(old: &Entry, new: &Entry) -> bool {
    let is_same_note = || {
        old.title == new.title
            && old.note_type == new.note_type
            && old.summary.starts_with(&new.summary)
    };
    let guarded = |entry: &Entry| When { checks: Vec::new(), ..entry.when.triggers() };
    old.body == new.body
        && (old.kind, old.status, old.when.expires) == (new.kind, new.status, new.when.expires)
        && (!old.id.is_whole_file() || is_same_note())
        && (old.when.guard.is_none() || guarded(old) == guarded(new))
}

fn suggested_options(entry: &Entry) -> Vec<String> {
    if entry.when.has_triggers() {
        return Vec::new();
    }
    let text = format!("{}.\n{}", entry.title, entry.body);
    let mut options = Vec::new();
    let (commands, paths) = (mentions::commands(&text), mentions::paths(&text));
    for (option, named) in [("command", commands), ("path", paths)] {
        for value in named.iter().take(MAX_SUGGESTED) {
            options.push(format!("--{option} {}", shlex::try_quote(value).unwrap_or_default()));
        }
    }
    options
}

fn replaceable<'a>(kit: &Kit, catalog: &'a Catalog, old: &Selector) -> Result<&'a Entry> {
    let target = SelectorTarget { noun: "current note", kind: None };
    let entry = catalog.select(old, target, |entry| !entry.is_obsolete())?;
    // A superseded entry names its successor, which in time takes its words.
    match (entry.is_private(), kit.audience) {
        (true, Audience::Shared) => fail!(
            "{} is private; add {}, or first share it with {}",
            entry.id,
            Hint::Option("private"),
            Hint::Share(LastingIds::among(catalog.entries_of(&entry.id.path)).of(entry).quoted())
        ),
        (false, Audience::Private) => fail!(
            "{} is shared, so a private entry can't replace it; leave out {} or {}",
            entry.id,
            Hint::Option("replaces"),
            Hint::Option("private")
        ),
        _ => {}
    }

    Ok(entry)
}

/// A fact that says much the same as `new`, and that `--replaces` would take.
fn find_similar(
    kit: &Kit,
    transaction: &mut Transaction,
    catalog: &Catalog,
    new: &Entry,
) -> Option<Selector> {
    let text = with_title(new, &new.body);
    let found = Store::with(kit.env, kit.project, Scope::Live, |store| {
        store.search(&Search::recallable(&text, MAX_COMPARED))
    });

    let mut candidates = found.entries.iter().map(|ranked| &ranked.entry);
    let old = candidates.find(|old| {
        old.is_fact()
            && old.id.source == kit.source()
            && !old.when.can_stop()
            && is_similar(old, new)
            && catalog.files.contains_key(&old.id.path)
            && Editor::open(transaction, catalog, old).is_ok()
    })?;
    Some(LastingIds::among(catalog.entries_of(&old.id.path)).of(old))
}

/// A shared reason doesn't make two facts similar: their claims must be so too.
fn is_similar(old: &Entry, new: &Entry) -> bool {
    let is_alike_in = |part: fn(&Entry) -> &str| {
        let [old, new] = [old, new].map(|entry| with_title(entry, part(entry)));
        similarity::between(&old, &new) >= MIN_TEXT_SIMILARITY
    };
    is_alike_in(Entry::text) && is_alike_in(Entry::claim)
        || similarity::between(&old.title, &new.title) >= MIN_TITLE_SIMILARITY
}

fn with_title(entry: &Entry, text: &str) -> String {
    format!("{} {}", reason::claim(&entry.title), text::truncate(text, 4000))
}

pub(super) fn for_slot(
    kit: &Kit,
    transaction: &mut Transaction,
    mut entry: Entry,
    fact: &Fact,
    slot: &Slot,
) -> Result<NewEntry> {
    let mut other_keys = kit.input.clean("the front matter", &fact.other_keys)?;
    let heading = checked_heading(kit, transaction, fact, slot)?;
    if matches!(slot, Slot::NoteFiles(_)) {
        if fact.weight == Weight::Major {
            other_keys += "\nweight: major";
        }
        let other_keys =
            other_keys.trim_start().lines().map(|line| line.to_owned() + "\n").collect();
        return Ok(NewEntry { entry, other_keys, ..NewEntry::default() });
    }

    // An item has no front matter, so all of that goes into its text.
    if !entry.body.starts_with(&entry.title) {
        entry.body = format!("**{}:** {}", entry.title, entry.body);
    }
    let description = if fact.entry.summary.is_empty() { "" } else { &entry.summary };
    for more in [description, &text::one_line(&other_keys.replace('\n', "; "))] {
        if !entry.body.contains(more) {
            entry.body += &format!(" ({more})");
        }
    }
    Ok(NewEntry { entry, weight: fact.weight, heading, ..NewEntry::default() })
}

fn checked_heading(
    kit: &Kit,
    transaction: &mut Transaction,
    fact: &Fact,
    slot: &Slot,
) -> Result<Option<String>> {
    let Some(heading) = &fact.section else { return Ok(None) };
    let heading = kit.input.required("the section", &text::one_line(heading))?;
    let section = Section::named(&heading);
    let takes_notes = matches!(section, Section::Own | Section::HowWeWork | Section::Scope);
    if !takes_notes || !matches!(slot, Slot::Section(..)) || fact.part() == Part::Decisions {
        usage!(
            "--section is for a note in the seed layout, and takes How We Work, Scope or a section \
            of your own"
        );
    }

    let content = transaction.text(slot.path())?;
    let file = SeedFile::new(&content);
    let titles: Vec<&str> = file.sections().map(|one| one.lines[0].title()).collect();
    let is_alike = |title: &&&str| {
        let (title, heading) = (title.to_lowercase(), heading.to_lowercase());
        title.starts_with(&heading)
            || strsim::normalized_damerau_levenshtein(&title, &heading) >= MIN_HEADING_SIMILARITY
    };
    let is_new =
        section == Section::Own && !titles.iter().any(|own| own.eq_ignore_ascii_case(&heading));
    if is_new && let Some(meant) = titles.iter().find(is_alike) {
        usage!(
            "there is no section `{heading}`; if you don't mean `{meant}`, add its heading by hand"
        );
    }
    Ok(Some(heading))
}

impl Saved {
    /// What happened, without the advice on what to do next.
    pub fn facts(&self) -> Message {
        if let Some(home) = &self.home {
            return message!("Already saved {}, and it holds here too.", home.to_string());
        }
        let verb = if self.was_there { "Already saved" } else { "Saved" };
        let status = if self.entry.status == Status::Provisional { "as provisional: " } else { "" };
        let inside = if matches!(self.link, Link::Title(_)) { "in " } else { "" };
        let how = if self.entry.is_private() { "privately: " } else { "" };
        let mut facts = message!("{verb} {how}{status}{inside}{}.", self.path);

        if let Some(old) = &self.replaced {
            facts.push(format!(" It replaces {old}."));
        }
        if self.entry.when.always {
            facts.push(" It is a standing rule.");
        }
        if let Some(guard @ (Guard::Ask | Guard::Deny)) = self.entry.when.guard {
            let way_back = self
                .undo
                .as_ref()
                .map(|undo| message!(", who can take it back with {}", undo.clone()));
            facts.push(message!(
                " It is a guard ({guard}): tell the user{}.",
                way_back.unwrap_or_default()
            ));
        }
        facts
    }
}

impl ToMessage for Saved {
    fn to_message(&self) -> Message {
        let mut reply = self.facts();
        if self.home.is_some() {
            return reply;
        }
        if let Some(close) = &self.similar {
            let id = close.quoted();
            reply.push(format!(" Close to {close}: if this replaces it, "));
            reply.push(message!("run the same with {} {id}.", Hint::Option("replaces")));
        }

        let cue = |words: &str| Hint::Line(format!("cue {} {words}", self.id.quoted()));
        if !self.entry.has_cues_or_triggers() {
            let advice = "five things the user might type when it matters";
            reply.push(message!(" Add cues ({advice}): {}", cue(placeholder::CUES)));
        }
        if !self.suggested.is_empty() {
            reply.push(message!(
                "\nIf it applies at what it names, add that, with --guard once if it must be read \
                before the call: {}",
                cue(&self.suggested.join(" "))
            ));
        }
        reply
    }
}

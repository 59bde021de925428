//! What is wrong in the text of the notes: secrets, conflicts, missing reasons, repeats, and
//! successors that aren't there.

use memkit_core::{Entry, Kind, Link, NoteType, Problem, Status, reason, secrets, text};
use memkit_pack::Pack;
use memkit_pack::catalog::Catalog;
use memkit_pack::format::Format;
use memkit_pack::source::Maintainer;
use memkit_pack::syntax::lines;
use memkit_rank::similarity::{Duplicate, near_duplicates};
use memkit_store::Store;

use super::report::{Check, Report};
use crate::kit::Kit;

/// The similarity from which two notes are duplicates.
const MIN_SIMILARITY: f32 = 0.7;

pub(super) fn check(pack: &Pack, store: &Store, catalog: &Catalog, report: &mut Report) {
    check_files(pack, store, catalog, report);

    // A told rule is its title, and a learned one's body is quotes that several may share.
    let is_checked = |entry: &&Entry| entry.is_fact() && entry.is_in_force() && !entry.is_told();
    let facts: Vec<&Entry> = catalog.entries.iter().filter(is_checked).collect();
    for fact in &facts {
        check_reason(fact, report);
    }
    let texts = facts.iter().map(|fact| fact.text());
    for Duplicate { copy, original } in near_duplicates(texts, MIN_SIMILARITY) {
        let message = format!("is a near-duplicate of {}", facts[original].id);
        report.add(Check::Duplicate, Problem::at(&facts[copy].id, message, "merge them into one"));
    }
    for entry in catalog.entries.iter().filter(|entry| entry.status == Status::Superseded) {
        check_successor(pack, catalog, entry, report);
    }
}

/// The hook withholds expired notes, but the agent still sees their lines in the index.
pub(super) fn remark_on_expired(kit: &Kit, catalog: &Catalog, report: &mut Report) {
    let today = kit.env.today();
    let expired = catalog.entries.iter().filter(|one| one.is_expired(today) && !one.is_obsolete());
    if let count @ 1.. = expired.count() {
        report.remarks.push(format!(
            "A session may still load the line of {}; `{} tidy --yes` archives it.",
            text::count(count, "expired note"),
            kit.project.level().program()
        ));
    }
}

fn check_files(pack: &Pack, store: &Store, catalog: &Catalog, report: &mut Report) {
    // Files without entries, such as the handoff, aren't in the store.
    let mut others = Vec::new();
    for path in pack.reading_order() {
        let shown = pack.site().shown(&path);
        if catalog.files.contains_key(&shown) {
            continue;
        }
        match pack.site().read(&path) {
            Ok(content) => others.push((shown, content.unwrap_or_default())),
            Err(problem) => report.add(Check::Unreadable, problem),
        }
    }

    for file in store.files().iter().filter(|file| file.maintainer() != Maintainer::User) {
        check_text(&file.shown(), &file.text_or_empty(), report);
    }
    for (shown, content) in others {
        check_text(&shown, &content, report);
    }
}

fn check_text(file: &str, content: &str, report: &mut Report) {
    for secret in secrets::Allowlist::of_file(content).find(content) {
        let line = text::line_at(content, secret.range.start);
        let message = format!("holds a secret ({})", secret.kind);
        let remedy = "remove it, and replace the secret itself if the file was ever shared. If it \
            is none, the user can add a line `<!-- not-secret: THAT TEXT -->`";
        report.add(Check::Secret, Problem::new(file, line, message, remedy));
    }

    if let Some(marker) = lines::first_conflict(content) {
        let message = "has a merge conflict marker";
        let remedy = "keep what holds of each side, and remove the markers";
        report.add(Check::Conflict, Problem::new(file, marker, message, remedy));
    }
}

fn check_reason(fact: &Entry, report: &mut Report) {
    let noun = match (fact.kind, &fact.note_type) {
        (Kind::Decision, _) => "decision",
        (_, Some(NoteType::Feedback)) => "rule",
        _ => return,
    };
    if !reason::is_given(&fact.body) {
        let message = format!("is a {noun} with no why");
        let remedy = "if there is a reason, add it after `**Why:**`";
        report.suggest(Check::NoWhy, Problem::at(&fact.id, message, remedy));
    }
}

fn check_successor(pack: &Pack, catalog: &Catalog, entry: &Entry, report: &mut Report) {
    // A bare word may be a remark, and not a file's name.
    let names_file = entry.superseded_by.as_deref().is_some_and(|name| name.ends_with(".md"));
    if names_file
        && catalog.file_of(entry).format == Format::Note
        && let Some(Link::File(successor)) = Link::to_successor(entry)
        && !catalog.files.contains_key(&successor)
        && !pack.has_archived(&successor)
    {
        let message = format!("is superseded by {successor}, which doesn't exist");
        report.add(Check::DeadLink, Problem::at(&entry.id, message, "correct `superseded_by`"));
    }
}

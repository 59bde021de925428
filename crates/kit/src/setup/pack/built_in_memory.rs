//! `init --adopt-auto-memory`: copies the agent's own notes into the pack, and points it there. The
//! originals stay where they are. Notes about the user, and those marked private, become private.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use memkit_core::{NoteType, disk, limits, paths, private, secrets, text};
use memkit_pack::Pack;
use memkit_pack::format::{self, Format, index, note};
use memkit_pack::syntax::lines::{self, Class, Line};
use memkit_pack::transaction::Transaction;
use memkit_store::client;
use walkdir::WalkDir;

use crate::kit::Kit;
use crate::setup::agent::settings::SettingsFile;

const INDEX: &str = "MEMORY.md";

/// One of the agent's files, by its path from their folder.
struct Note {
    name: String,
    content: String,
}

/// `pack` is as it will be once `init` has written.
pub(crate) fn adopt(kit: &Kit, transaction: &mut Transaction, pack: &Pack) -> Result<()> {
    let wiring = kit.wiring();
    let key = wiring.memory_key.with_context(|| {
        format!("{} keeps no notes of its own; leave out --adopt-auto-memory", kit.agent.product())
    })?;
    ensure!(
        pack.keeps_index(),
        "{} would keep an index among the notes, and in a team that conflicts; leave out \
        --adopt-auto-memory",
        kit.agent.product()
    );
    let (Some(notes), Some(index)) = (&pack.notes, pack.index()) else {
        bail!("there is no notes folder; give --memory DIR");
    };

    let mut settings = SettingsFile::open(kit, transaction, &wiring.personal_settings)?;
    if !client::keeps_notes_in_pack(kit.agent, kit.env, kit.project) {
        if let Some(other) = settings.get(key) {
            bail!(
                "{} already points {key} at {other}; copy those notes into {} yourself, remove the \
                key, and run this again",
                settings.name,
                kit.shown(notes)
            );
        }
        for folder in client::usual_memory(kit.agent, kit.env, kit.project) {
            copy_folder(kit, transaction, pack, &folder, (notes, &index))?;
        }
    }
    settings.set(key, Some(notes.to_string_lossy().into()));
    settings.save(transaction)
}

/// Copies the notes in `folder` to the pack's `notes` and `index`, or to the private pack's.
fn copy_folder(
    kit: &Kit,
    transaction: &mut Transaction,
    pack: &Pack,
    folder: &Path,
    (notes, index): (&Path, &Path),
) -> Result<()> {
    let notes_there = read_notes(folder)?;
    let (their_index, mut shared): (Vec<&Note>, Vec<&Note>) =
        notes_there.iter().partition(|note| note.name == INDEX);
    let mut personal: Vec<&Note> = Vec::new();
    let is_private = |text: &str, personal: &[&Note]| {
        pack.is_seen_by_git()
            && (is_personal(kit, text) || personal.iter().any(|note| note.is_linked_in(text)))
    };
    while let Some(at) = shared.iter().position(|note| {
        is_private(&note.content, &personal) || pack.is_seen_by_git() && is_about_user(&note.name)
    }) {
        personal.push(shared.remove(at));
    }
    let mut is_under_user = false;
    let (private_lines, shared_lines): (Vec<&str>, Vec<&str>) =
        their_index.iter().flat_map(|index| index.content.lines()).partition(|line| {
            if line.starts_with('#') {
                is_under_user = pack.is_seen_by_git() && is_about_user(line);
            }
            is_under_user || is_private(line, &personal)
        });
    copy_notes(transaction, &shared, &shared_lines, notes, index)?;
    if let Some(private) =
        pack.private().filter(|_| !personal.is_empty() || !private_lines.is_empty())
    {
        let folder = private.slot_for_notes().path().to_owned();
        copy_notes(transaction, &personal, &private_lines, &folder, &folder.join(INDEX))?;
    }
    Ok(())
}

impl Note {
    fn is_linked_in(&self, text: &str) -> bool {
        text.contains(&format!("{})", self.name))
            || text.contains(&format!("[[{}]]", note::stem(&self.name)))
    }
}

/// Whether a heading or a file's name says that what follows is about the user.
fn is_about_user(name: &str) -> bool {
    let words = text::spaced_words(&name.replace('_', " "));
    [" user ", " personal ", " about me "].iter().any(|start| words.starts_with(start))
}

/// Whether `content` is about the user, is marked as private, or has a path in their home.
fn is_personal(kit: &Kit, content: &str) -> bool {
    let note = format::parse(Format::Note, "", content).items.pop();
    note.is_some_and(|note| note.entry.note_type == Some(NoteType::User))
        || !private::flagged_lines(content).is_empty()
        || !private::parts(content).is_empty()
        || content.contains(&(paths::slashed(&kit.env.home) + "/"))
}

fn read_notes(folder: &Path) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for file in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let is_markdown = file.path().extension().is_some_and(|own| own.eq_ignore_ascii_case("md"));
        if file.file_type().is_file() && is_markdown {
            let name = paths::shown(folder, file.path());
            notes.push(Note { name, content: read_without_secrets(file.path())? });
        }
    }
    Ok(notes)
}

/// Writes `notes` to the folder `to`, and adds `index_lines` to its `index`.
fn copy_notes(
    transaction: &mut Transaction,
    notes: &[&Note],
    index_lines: &[&str],
    to: &Path,
    index: &Path,
) -> Result<()> {
    // A note whose name is taken gets another, and its link in the index follows.
    let mut links = Vec::new();
    for Note { name, content } in notes {
        let target = to.join(name);
        if transaction.read(&target)?.as_ref() != Some(content) {
            let target = transaction.free_name(target.parent().unwrap_or(to), note::stem(name));
            transaction.write(&target, content.clone())?;
            links.push((format!("]({name})"), format!("]({})", paths::shown(to, &target))));
        }
    }
    let their_index =
        links.iter().fold(index_lines.join("\n"), |text, (old, new)| text.replace(old, new));
    let ours = transaction.text(index)?;
    transaction.write(index, with_lines_of(&their_index, ours))
}

/// Reads a note, and fails if it holds a secret, since it is about to go into git.
fn read_without_secrets(file: &Path) -> Result<String> {
    let shown = paths::slashed(file);
    let content = disk::read(file, &shown, limits::LIST_BYTES)?;
    if let Some(secret) = secrets::Allowlist::of_file(&content).find(&content).first() {
        bail!(
            "{shown}:{}: holds a secret ({}), so nothing was copied; remove it, then run this \
            again",
            text::line_at(&content, secret.range.start),
            secret.kind
        );
    }
    Ok(content)
}

/// The index `ours` with the lines of `theirs` that it lacks. Each heading comes along, since it
/// may reverse the meaning of its lines: `## Never do`.
fn with_lines_of(theirs: &str, mut ours: String) -> String {
    let all = lines::scan(theirs);
    let mut added = String::new();
    let sections = all.chunk_by(|_, next| !matches!(next.class, Class::Heading(_)));
    for (index, section) in sections.enumerate() {
        let is_heading = matches!(section[0].class, Class::Heading(_));
        let (heading, body) = section.split_at(usize::from(is_heading));
        let is_new =
            |line: &&Line| line.class == Class::Blank || !ours.lines().any(|own| own == line.text);
        let new: Vec<&str> = body.iter().filter(is_new).map(|line| line.text).collect();
        let new = new.join("\n");

        let is_title =
            index == 0 && section[0].class == Class::Heading(1) && is_about_memory(&section[0]);
        let heading = if is_title { None } else { heading.first() };
        match heading {
            None if !new.trim().is_empty() => ours = index::add(&ours, new.trim_matches('\n')),
            Some(heading) if !new.trim().is_empty() || !ours.contains(heading.text) => {
                added += &format!("{}\n{}\n\n", heading.text, new.trim_end());
            }
            _ => {}
        }
    }
    if added.is_empty() { ours } else { index::append(&ours, added.trim_end()) }
}

fn is_about_memory(title: &Line) -> bool {
    let words = text::spaced_words(title.title());
    [" memory ", " index ", " notes "].iter().any(|word| words.contains(word))
}

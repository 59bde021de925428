//! `init --adopt-auto-memory`: copies the agent's own notes into the pack, and points it there. The
//! originals stay where they are.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use memkit_core::{disk, limits, paths, secrets, text};
use memkit_pack::Pack;
use memkit_pack::format::{index, note};
use memkit_pack::syntax::lines::{self, Class, Line};
use memkit_pack::transaction::Transaction;
use memkit_store::client;
use walkdir::WalkDir;

use crate::kit::Kit;
use crate::setup::agent::settings::SettingsFile;

const INDEX: &str = "MEMORY.md";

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
            copy_folder(transaction, &folder, notes, &index)?;
        }
    }
    settings.set(key, Some(notes.to_string_lossy().into()));
    settings.save(transaction)
}

fn copy_folder(transaction: &mut Transaction, from: &Path, to: &Path, index: &Path) -> Result<()> {
    let mut their_index = String::new();
    // A note whose name is taken gets another, and its link in the index follows.
    let mut links = Vec::new();
    for file in WalkDir::new(from).sort_by_file_name().into_iter().flatten() {
        let is_markdown = file.path().extension().is_some_and(|own| own.eq_ignore_ascii_case("md"));
        if !file.file_type().is_file() || !is_markdown {
            continue;
        }

        let name = paths::shown(from, file.path());
        let content = read_without_secrets(file.path())?;
        let target = to.join(&name);
        if name == INDEX {
            their_index = content;
        } else if transaction.read(&target)?.as_ref() != Some(&content) {
            let target = transaction.free_name(target.parent().unwrap_or(to), note::stem(&name));
            transaction.write(&target, content)?;
            links.push((format!("]({name})"), format!("]({})", paths::shown(to, &target))));
        }
    }

    for (old, new) in links {
        their_index = their_index.replace(&old, &new);
    }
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

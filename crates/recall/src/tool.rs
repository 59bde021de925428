//! `PreToolUse`: entries whose `paths` or `commands` match the call, and notes that name its file.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use memkit_core::{Triggers, hash};
use memkit_rank::passage::Focus;
use memkit_store::{Context, LONGEST_FILE_NAME, Session, Store};
use serde::Deserialize;

use crate::globs::Target;
use crate::render::Block;
use crate::shell::{self, Commands};
use crate::{Answer, Outcome, Pick, Reason, guards, prompt, reminders};

pub(crate) const BUDGET: usize = 1200;
/// A file that more notes than this name is just part of the furniture.
const MOST_NAMING: usize = 4;
/// How many notes a session gets merely for naming a file.
const NAMED_PER_SESSION: usize = 3;
/// Names that many folders have, so that a note must give more of the path.
const COMMON_STEMS: [&str; 14] = [
    "index", "main", "mod", "lib", "__init__", "readme", "utils", "types", "config", "page",
    "route", "test", "app", "package",
];

#[derive(Debug, Default, Deserialize)]
pub struct Input {
    pub command: Option<String>,
    #[serde(alias = "notebook_path")]
    pub file_path: Option<PathBuf>,
    pub content: Option<String>,
    #[serde(flatten)]
    pub edit: Edit,
    #[serde(default)]
    pub edits: Vec<Edit>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Edit {
    pub old_string: Option<String>,
    pub new_string: Option<String>,
    pub replace_all: Option<bool>,
}

pub struct Call<'a> {
    pub tool: &'a str,
    pub input: &'a Input,
    /// What a relative path starts from.
    pub folder: &'a Path,
    pub id: &'a str,
    /// Empty for the main conversation.
    pub agent: &'a str,
    pub transcript: Option<PathBuf>,
    /// Whether the session's state will be there on the next call.
    pub remembered: bool,
}

impl Call<'_> {
    pub(crate) fn changes_file(&self) -> bool {
        matches!(self.tool, "Edit" | "MultiEdit" | "Write" | "NotebookEdit")
    }
}

pub fn answer(store: &Store, session: &mut Session, call: &Call) -> Answer {
    let target = call
        .input
        .file_path
        .as_ref()
        .map(|file| Target::new(store.env, store.project, &call.folder.join(file)));
    let line = call.input.command.as_deref().filter(|_| call.tool == "Bash").unwrap_or("");
    let commands = LazyCell::new(|| Commands::parse(line));
    let fires = |triggers: &Triggers| match &target {
        Some(target) => {
            triggers.paths.iter().find(|pattern| target.matches(pattern)).cloned().map(Reason::Path)
        }
        None => triggers
            .commands
            .iter()
            .find(|pattern| shell::may_match(pattern, line) && commands.matches(pattern))
            .cloned()
            .map(Reason::Command),
    };
    let mut fired = store.triggered(fires);
    // Of two copies of a note, the one with the stronger guard is kept.
    fired.sort_by_key(|(entry, _, replaces)| {
        std::cmp::Reverse(entry.triggers.guard.filter(|_| !replaces))
    });
    let mut picks = prompt::distinct(fired);
    let now = session.prompts;
    let context = session.contexts.entry(call.agent.to_owned()).or_default();
    let decision = target
        .as_ref()
        .and_then(|target| guards::seed(store.project, call, target))
        .or_else(|| guards::decide(context, &mut picks, call));
    let mut answer = Answer { decision, ..Answer::default() };
    let is_refused = matches!(answer.decision, Some(("deny", _)));
    if !is_refused {
        for pick in picks.iter_mut().filter(|pick| context.holds(&pick.entry, Some(now))) {
            pick.outcome = Outcome::AlreadyShown;
        }
        let mut block = Block::new(BUDGET);
        block.fill(&mut picks, &Focus::default());
        if let Some((pick, focus)) =
            target.as_ref().and_then(|target| naming(store, context, target, &picks, now))
        {
            let mut named = [pick];
            block.fill(&mut named, &focus);
            context.named_files.extend(
                target.as_ref().filter(|_| named[0].outcome == Outcome::Shown).map(file_key),
            );
            picks.extend(named);
        }
        answer.context = block.finish();
    }
    answer.picks = picks;
    answer.shown().for_each(|pick| context.mark_shown(&pick.entry, now));
    if let Some(target) = target.filter(|target| {
        call.changes_file()
            && !is_refused
            && !target.relative.is_empty()
            && !is_memory(store, &target.real)
    }) {
        reminders::count_change(store, session, &target.real);
    }
    answer
}

fn file_key(target: &Target) -> u64 {
    hash(target.real.as_os_str().as_encoded_bytes())
}

/// Whether `file` is one of the pack's own.
pub(crate) fn is_memory(store: &Store, file: &Path) -> bool {
    let project = store.project;
    project.memory.as_ref().is_some_and(|memory| file.starts_with(memory))
        || project.reading_order().iter().any(|own| own == file)
        || project.file(memkit_pack::Part::Diary) == file
}

/// The one note to show because its text names the file.
fn naming(
    store: &Store,
    context: &Context,
    target: &Target,
    fired: &[Pick],
    now: u32,
) -> Option<(Pick, Focus)> {
    let path = target.relative.first().filter(|_| {
        context.named_files.len() < NAMED_PER_SESSION
            && !context.named_files.contains(&file_key(target))
    })?;
    // The whole path first, then less and less of its start.
    // No note is filed under a longer name, and trying each tail of a huge path takes quadratic time.
    let tails = path
        .match_indices('/')
        .map(|(at, _)| &path[at + 1..])
        .filter(|tail| tail.len() < LONGEST_FILE_NAME);
    let shorter = tails.filter(|tail| {
        let is_common =
            COMMON_STEMS.contains(&tail.split('.').next().unwrap_or("").to_lowercase().as_str());
        !is_common && !store.project.root.join(tail).exists()
    });
    let mut named = Vec::new();
    for name in [path.as_str()].into_iter().chain(shorter) {
        let mut notes = store.naming(name, MOST_NAMING)?;
        notes.sort_by_key(|note| (note.body.len(), note.id.to_string()));
        named.extend(notes.into_iter().map(|note| (note, name)));
    }
    let is_new = |(note, _): &(memkit_core::Entry, &str)| {
        !context.holds(note, Some(now))
            && fired.iter().all(|pick| pick.entry.fingerprint() != note.fingerprint())
    };
    let distinct: std::collections::HashSet<_> =
        named.iter().map(|named| named.0.fingerprint()).collect();
    let (note, name) = named
        .into_iter()
        .find(is_new)
        .filter(|_| distinct.len() <= MOST_NAMING && !is_memory(store, &target.real))?;
    Some((Pick::new(note, Reason::NamesFile(name.to_owned()), false), Focus::on(name)))
}

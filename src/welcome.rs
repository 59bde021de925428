//! What `init` tells a user once it has written: what it found, and what to try.

use std::collections::{BTreeMap, HashSet};

use memkit_agent::wiring::Sandbox;
use memkit_agent::{Event, EventKind};
use memkit_core::{Entry, Kind, SourceId, text};
use memkit_kit::setup::{Hook, Options, agents, project_sandbox, sandbox, sources};
use memkit_pack::Level;
use memkit_pack::format::document::Genre;
use memkit_store::{Conversations, IndexBudget, Scope, Store, client};

use crate::context::Context;
use crate::output;

/// How many entries [`example_prompt`] tries.
const MAX_EXAMPLE_CANDIDATES: usize = 30;

/// Prints what `init` found. That builds the caches, so that no prompt has to wait for them.
pub(crate) fn print_findings(context: &Context) {
    let (entries, untended) = context.read(Scope::Live, |store| {
        (store.entries(None), memkit_recall::untended_notes(store, context.agent))
    });
    if let Some(found) = documents_found(&entries) {
        output::line(&format!("  found    {found}, to search too (`sources` in .memkit.toml)"));
    }
    if context.project.level() == Level::Project {
        index_conversations(context);
    }

    let mut remarks = suggestions(context, &entries);
    let related = context.project.own_folder.iter().flat_map(|own| own.related(&context.env));
    remarks.extend(related.map(|related| format!("{}.", related.problem())));
    let agent = context.agent.name();
    if let Some(notes) = untended {
        remarks.push(format!("{notes}. Have {agent} run the memkit-tend-memory skill."));
    }
    if !remarks.is_empty() {
        output::line(&format!("\n{}", remarks.join("\n")));
    }
}

/// Suggests what else memkit could read or adopt, a line for each.
fn suggestions(context: &Context, entries: &[Entry]) -> Vec<String> {
    let Context { env, project, .. } = context;
    let mut remarks = Vec::new();
    if let Some(listed) = &project.config.project_sources
        && !listed.is_empty()
    {
        let mut unlisted = sources::find(&context.kit(), project.pack_or_default());
        unlisted.retain(|path| {
            !entries.iter().any(|entry| entry.id.path.starts_with(path)) && !listed.contains(path)
        });
        if !unlisted.is_empty() {
            let unlisted = unlisted.join(", ");
            remarks.push(format!("To search these too, add them to `sources`: {unlisted}."));
        }
    }
    let names = sources::offered_names(&context.kit());
    if !names.is_empty() {
        let quoted = |name: &str| shlex::try_quote(name).unwrap_or_default().into_owned();
        let options: Vec<String> =
            names.iter().map(|(key, name)| format!("--{key} {}", quoted(name))).collect();
        remarks.push(format!(
            "To have memkit write to the files that you keep already: memkit init {}",
            options.join(" ")
        ));
    }
    let built_in = entries
        .iter()
        .filter(|entry| entry.id.source == SourceId::AgentMemory && entry.id.is_whole_file())
        .count();
    if built_in > 0 && !client::keeps_notes_in_pack(context.agent, env, project) {
        remarks.push(format!(
            "{} has {} here, which memkit searches too. To bring them into the repository: memkit \
            init --adopt-auto-memory",
            context.agent.product(),
            text::count(built_in, "built-in note")
        ));
    }
    remarks
}

/// Counts the entries from documents by genre: `24 decision records, 74 lessons`.
fn documents_found(entries: &[Entry]) -> Option<String> {
    let mut counts: BTreeMap<Genre, usize> = BTreeMap::new();
    let mut counted = HashSet::new();
    for entry in entries.iter().filter(|entry| entry.id.source == SourceId::Documents) {
        // In a folder of lessons, each file is one lesson, however many sections it has.
        let path = &entry.id.path;
        let is_one_lesson = Genre::of(path) == Genre::Lessons
            && Genre::named(path.rsplit('/').next().unwrap_or(path)) != Genre::Lessons;
        if is_one_lesson && !counted.insert(path) {
            continue;
        }
        let genre = match Genre::of(path) {
            _ if entry.kind == Kind::Decision => Genre::Decisions,
            // The README in a folder of decision records is not a record.
            Genre::Decisions if path.to_lowercase().ends_with("readme.md") => Genre::Other,
            genre => genre,
        };
        *counts.entry(genre).or_default() += 1;
    }
    let noun = |genre| match genre {
        Genre::Decisions => "decision record",
        Genre::Lessons => "lesson",
        Genre::Rules => "rule",
        Genre::Other => "section",
    };
    let parts: Vec<String> =
        counts.into_iter().map(|(genre, count)| text::count(count, noun(genre))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn index_conversations(Context { env, project, .. }: &Context) {
    let count = output::with_progress("Indexing past conversations", |progress| {
        Conversations::with(env, project, IndexBudget::All(progress), Conversations::count)
    });
    if count > 0 {
        let conversations = text::count(count, "past conversation");
        output::line(&format!("  indexed  {conversations}, for `memkit search --sessions`"));
    }
}

/// What is left to do in each agent, and which others could be set up.
pub(crate) fn print_agents(context: &Context, options: &Options) {
    let mut lines = Vec::new();
    let hooked = if options.hook == Hook::Omitted { &[][..] } else { &options.agents };
    for agent in hooked {
        let (product, wiring) = (agent.product(), context.kit().for_agent(*agent).wiring());
        lines.extend(wiring.manual_step.map(|manual_step| format!("{product}: {manual_step}")));
        let opened = project_sandbox::notice(&context.kit().for_agent(*agent));
        lines.extend(opened.map(|notice| format!("{product}: {notice}")));
        if let Some(Sandbox { file, list }) = wiring.sandbox {
            let folders = sandbox::folders(&context.env, &context.project);
            let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
            lines.push(format!(
                "{product}: For private notes and undo, `{}` in {} lets its sandbox write to {}.",
                list.key,
                file.display(),
                folders.join(" and ")
            ));
        }
    }

    let mut others = agents::detected(&context.kit());
    others.retain(|agent| !agents::is_among(*agent, &options.agents));
    if !others.is_empty() {
        let products: Vec<&str> = others.iter().map(|agent| agent.product()).collect();
        let flags: Vec<String> =
            others.iter().map(|agent| format!("--agent {}", agent.id())).collect();
        lines.push(format!(
            "Also seen: {}. To share this memory: {} init {}",
            products.join(", "),
            context.project.level().program(),
            flags.join(" ")
        ));
    }
    if !lines.is_empty() {
        output::line(&format!("\n{}", lines.join("\n")));
    }
}

pub(crate) fn print_next_steps(context: &Context, options: &Options) {
    let memkit = context.project.level().program();
    output::line("\nThe memory is made of notes, each one thing for the agent to remember. Try:");
    let Context { env, project, .. } = context;
    let example = Store::with(env, project, Scope::Live, |store| example_prompt(context, store));
    if let Some(prompt) = example {
        output::line(&format!(r#"  {memkit} why "{prompt}""#));
    } else {
        output::line(&format!(
            r#"  {memkit} note "Migrations need a backup" --why "we once lost a day of orders""#
        ));
        output::line(&format!(r#"  {memkit} why "is there a backup before this migration?""#));
    }
    let agent = context.agent.product();
    output::line(&format!(
        "Then start a new {agent} session. `{memkit} doctor` checks the set-up."
    ));
    if options.hook != Hook::Omitted && context.project.level() == Level::Project {
        let how = if options.leaves_to_plugin(&context.kit()) {
            "run /memkit:set-up"
        } else if context.agent.id() == memkit_agent::DEFAULT.id() {
            "run /memkit-set-up"
        } else {
            "ask for the memkit-set-up skill"
        };
        output::line(&format!(
            "In it, {how}: that trims long instruction files, and learns from past conversations."
        ));
    }
}

/// A prompt for the user to try: the title of one of their entries that the hook does recall for
/// it, without characters that are special to a shell.
fn example_prompt(context: &Context, store: &Store) -> Option<String> {
    let mut entries = store.entries(None);
    entries.retain(|entry| {
        entry.is_fact()
            && !entry.is_obsolete()
            && matches!(entry.id.source, SourceId::Project | SourceId::Documents)
    });
    entries.sort_by_key(|entry| {
        (entry.title.split_whitespace().count() < 4, entry.kind != Kind::Decision)
    });
    for entry in entries.iter().take(MAX_EXAMPLE_CANDIDATES) {
        let is_special = |letter: char| !letter.is_alphanumeric() && !"'.-/".contains(letter);
        let plain = entry.title.replace(is_special, " ");
        let is_numbering =
            |word: &&str| !word.starts_with(char::is_alphabetic) || word.starts_with("ADR");
        let words: Vec<&str> = plain.split_whitespace().skip_while(is_numbering).take(12).collect();
        let prompt = words.join(" ");
        let event = Event::new(EventKind::Prompt(prompt.clone()), context.project.root.clone());
        let answer = memkit_recall::preview(store, context.agent, &event);
        if answer.shown().any(|pick| pick.entry.id == entry.id) {
            return Some(prompt);
        }
    }
    None
}

//! `memkit show`.

use anyhow::Result;
use memkit_core::Entry;
use memkit_store::{Conversations, Scope};

use crate::context::Context;
use crate::output::{self, Format};

/// Print one entry whole, or the exchange around a hit in a conversation
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  memkit show memory/use-pnpm.md\n  memkit show DIARY.md:12\n  memkit show session/99378f58:40"
)]
pub(crate) struct Args {
    /// A path, path:line, or words that match just one entry
    #[arg(required = true)]
    id: Vec<String>,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn find(context: &Context, id: &str) -> Result<Entry> {
    if let Some(session) = id.strip_prefix("session/") {
        let (session, line) = session
            .split_once(':')
            .map_or((session, None), |(session, line)| (session, line.parse().ok()));
        return Conversations::exchange(&context.env, &context.project, session, line);
    }
    let select = |entries: Vec<Entry>| {
        memkit_core::Selector::new(id)
            .select(&entries, memkit_core::Sought { noun: "entry", listing: "memkit list" })
            .cloned()
    };
    let is_archived = context.project.root.join(id).starts_with(context.project.archive());
    match id.contains(".yaml") || id.contains(".yml") {
        true => select(super::list::observations(context)?),
        false => {
            select(context.read(if is_archived { Scope::Archive } else { Scope::Live }, |store| {
                store.entries(None)
            }))
        }
    }
}

pub(crate) fn describe(entry: &Entry) -> String {
    let triggers = &entry.triggers;
    let fields = [
        ("summary", entry.summary.clone()),
        ("cues", entry.cues.join("; ")),
        ("keywords", triggers.keywords.join("; ")),
        ("paths", triggers.paths.join("; ")),
        ("commands", triggers.commands.join("; ")),
        ("guard", triggers.guard.map(|guard| guard.to_string()).unwrap_or_default()),
        ("superseded by", entry.superseded_by.clone().unwrap_or_default()),
    ];
    let fields: String = fields
        .iter()
        .filter(|field| !field.1.is_empty())
        .map(|(name, value)| format!("{name}: {value}\n"))
        .collect();
    format!(
        "{}  {}  ({})\n{fields}\n{}\n",
        entry.id.to_string(),
        entry.title,
        output::about(entry),
        entry.body
    )
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let entry = find(context, &self.id.join(" "))?;
        if self.format.json {
            return output::json(&crate::json::EntryJson::from(&entry));
        }
        output::text(&describe(&entry));
        Ok(())
    }
}

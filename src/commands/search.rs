//! `memkit search`.

use anyhow::{Result, ensure};
use memkit_core::{Entry, Kind, text};
use memkit_store::{Conversations, Effort, Focus, Scope};
use serde::Serialize;

use crate::context::{self, Context};
use crate::output::{self, DIM, Format};

/// Search the memory, the archive or past conversations
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  memkit search staging port\n  memkit search --sessions \"the outage in May\""
)]
pub(crate) struct Args {
    /// Words to look for, or - for standard input
    #[arg(required = true)]
    query: Vec<String>,
    /// How many results
    #[arg(short = 'n', long, default_value_t = 10, value_name = "N")]
    limit: usize,
    #[command(flatten)]
    within: Within,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Within {
    /// Search the archive instead
    #[arg(long, conflicts_with = "sessions")]
    pub archive: bool,
    /// Search past conversations instead
    #[arg(long)]
    pub sessions: bool,
}

#[derive(Serialize)]
pub(crate) struct Found {
    #[serde(flatten, serialize_with = "crate::json::entry")]
    pub entry: Entry,
    score: f32,
    /// For a conversation, the command that resumes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    resume: Option<String>,
    #[serde(skip)]
    focus: Focus,
}

impl Found {
    /// The part of the text that matched.
    pub(crate) fn passage(&self, limit: usize) -> String {
        let whole = self.entry.text();
        let range = self.focus.best(whole, limit);
        format!(
            "{}{}{}",
            if range.start > 0 { "… " } else { "" },
            whole[range.clone()].trim(),
            if range.end < whole.len() { " …" } else { "" }
        )
    }
}

pub(crate) fn find(
    context: &Context,
    query: &str,
    most: usize,
    within: Within,
) -> Result<Vec<Found>> {
    let Context { env, project, .. } = context;
    let model = super::meaning::load(context);
    if within.sessions {
        ensure!(
            project.config.sessions,
            "reading transcripts is turned off; remove `sessions = false` from your config.toml"
        );
        let found = output::with_progress("Indexing conversations", |progress| {
            Conversations::with(env, project, Effort::All(progress), |all| {
                all.search(&memkit_store::Question {
                    text: query,
                    idle_words: "",
                    most,
                    current_session: None,
                    meaning: model.as_deref(),
                })
            })
        })?;
        return Ok(found
            .into_iter()
            .map(|found| Found {
                entry: found.entry,
                score: found.score,
                resume: Some(found.resume),
                focus: Focus::default(),
            })
            .collect());
    }
    let mut ranking =
        context.read(if within.archive { Scope::Archive } else { Scope::Live }, |store| {
            let closeness =
                model.as_deref().map(|model| store.closeness(query, model)).transpose()?;
            anyhow::Ok(store.search(&memkit_store::Search {
                text: query,
                most,
                among: memkit_store::Among::All,
                closeness: closeness.as_ref(),
            }))
        })?;
    if !within.archive {
        ranking.entries.extend(
            memkit_store::observations(env, project, query, most)
                .inspect_err(|problem| output::warn(&problem.to_string()))
                .unwrap_or_default(),
        );
        ranking.entries.sort_by(|one, other| other.score.total_cmp(&one.score));
    }
    Ok(ranking
        .entries
        .into_iter()
        .take(most)
        .map(|ranked| Found {
            entry: ranked.entry,
            score: ranked.score,
            resume: None,
            focus: ranking.focus.clone(),
        })
        .collect())
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let found =
            find(context, &context::text_or_stdin(self.query.join(" "))?, self.limit, self.within)?;
        if self.format.json {
            return output::json(&found);
        }
        for found in &found {
            output::heading(&found.entry);
            let passage = if found.entry.kind == Kind::Conversation {
                found.entry.body.clone()
            } else {
                found.passage(240)
            };
            output::line(&format!("    {}", text::one_line(&passage)));
            found
                .resume
                .iter()
                .for_each(|resume| output::styled(&[(DIM, &format!("    resume: {resume}"))]));
        }
        output::text(if found.is_empty() { "Nothing found.\n" } else { "" });
        Ok(())
    }
}

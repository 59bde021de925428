//! Reading the memory, for the commands and the MCP tools alike: `search`, `show` and `wake`.

use anyhow::Result;
use memkit_core::selector::Form;
use memkit_core::{Entry, Selector, SelectorTarget, paths};
use memkit_pack::Project;
use memkit_pack::handoff::Handoff;
use memkit_store::state::closes::Closes;
use memkit_store::{
    Conversations, Focus, IndexBudget, Purpose, Question, Ranked, Ranking, Scope, Search,
    SearchFilter, Store, other_handoffs,
};

use crate::context::Context;
use crate::{meaning, output};

/// A team has a handoff for each branch, and this many may be among the results.
const MAX_HANDOFFS: usize = 3;

/// Where a search looks.
#[derive(Clone, Copy)]
pub(crate) enum Within {
    Memory,
    Archive,
    Conversations,
}

pub(crate) struct Found {
    pub entry: Entry,
    pub score: f32,
    /// For a conversation, the command that resumes it.
    pub resume: Option<String>,
    focus: Focus,
}

/// The best `limit` results, the best first.
pub(crate) fn search(
    context: &Context,
    query: &str,
    limit: usize,
    within: Within,
) -> Result<Vec<Found>> {
    let Ranking { entries, focus } = match within {
        Within::Conversations => return search_conversations(context, query, limit),
        Within::Archive => search_store(context, Scope::Archive, query, limit)?,
        Within::Memory => search_memory(context, query, limit)?,
    };
    let found = entries.into_iter().take(limit).map(|Ranked { entry, score, .. }| Found {
        entry,
        score,
        resume: None,
        focus: focus.clone(),
    });
    Ok(found.collect())
}

fn search_store(context: &Context, scope: Scope, text: &str, limit: usize) -> Result<Ranking> {
    let model = meaning::load(context);
    context.read(scope, |store| {
        let closeness = model.as_deref().map(|model| store.closeness(text, model)).transpose()?;
        let closeness = closeness.as_ref();
        let search =
            Search { purpose: Purpose::Search, text, limit, filter: SearchFilter::All, closeness };
        Ok(store.search(&search))
    })
}

/// Searches the live entries, the handoff and the profile's observations, as one ranking.
fn search_memory(context: &Context, text: &str, limit: usize) -> Result<Ranking> {
    let Context { env, project, .. } = context;
    let mut ranking = search_store(context, Scope::Live, text, limit)?;

    let search = Search {
        purpose: Purpose::Search,
        text,
        limit: MAX_HANDOFFS,
        filter: SearchFilter::All,
        closeness: None,
    };
    let handoff = Store::with(env, project, Scope::Handoff, |store| store.search(&search));
    ranking.entries.extend(handoff.entries);
    for other in worktrees_with_other_handoffs(context) {
        let found = Store::with(env, &other, Scope::Handoff, |store| store.search(&search));
        for mut hit in found.entries {
            hit.entry = seen_from_outside(&other, hit.entry);
            ranking.entries.push(hit);
        }
    }
    match memkit_store::observations(env, project, text, limit) {
        Ok(observations) => ranking.entries.extend(observations),
        Err(problem) => output::warn(&problem.to_string()),
    }
    ranking.entries.sort_by(|one, other| other.score.total_cmp(&one.score));
    Ok(ranking)
}

/// The project in each other working tree whose handoff the briefing tells of.
fn worktrees_with_other_handoffs(Context { env, project, .. }: &Context) -> Vec<Project> {
    let own = Handoff::read(project.pack_or_default()).ok().flatten();
    let others = other_handoffs(env, project, &Closes::load(env, project), own.as_ref());
    others
        .into_iter()
        .map(|other| other.project)
        .filter(|other| other.root != project.root)
        .collect()
}

fn seen_from_outside(project: &Project, mut entry: Entry) -> Entry {
    entry.id.path = paths::slashed(&project.root.join(&entry.id.path));
    entry
}

fn search_conversations(context: &Context, text: &str, limit: usize) -> Result<Vec<Found>> {
    let Context { env, project, .. } = context;
    let model = meaning::load(context);
    context.require_transcripts()?;

    let meaning = model.as_deref();
    let question = Question { text, ignored_words: "", limit, current_session: None, meaning };
    let passages = output::with_progress("Indexing conversations", |progress| {
        Conversations::with(env, project, IndexBudget::All(progress), |all| all.search(&question))
    })?;
    let found = passages.into_iter().map(|passage| Found {
        entry: passage.entry,
        score: passage.score,
        resume: Some(passage.resume),
        focus: Focus::default(),
    });
    Ok(found.collect())
}

impl Found {
    /// The part of the text that matched, in about `limit` UTF-16 units.
    pub(crate) fn passage(&self, limit: usize) -> String {
        let whole = self.entry.text();
        let range = self.focus.best(whole, limit);
        let before = if range.start > 0 { "… " } else { "" };
        let after = if range.end < whole.len() { " …" } else { "" };
        format!("{before}{}{after}", whole[range].trim())
    }
}

/// The one entry that `selector` names, in whichever source its path lies.
pub(crate) fn entry(context: &Context, selector: &Selector) -> Result<Entry> {
    let Context { env, project, .. } = context;
    if let Form::Session { id, line } = &selector.form {
        return Conversations::exchange(env, project, id, *line);
    }

    let typed = selector.as_str();
    let path = project.root.join(typed);
    let scope = if path.starts_with(project.pack_or_default().owner_of(&path).archive()) {
        Scope::Archive
    } else {
        Scope::Live
    };
    let target = SelectorTarget { noun: "entry", kind: None };
    let entries = context.read(scope, |store| store.entries(None));

    selector.select(&entries, target).cloned().or_else(|error| {
        // The handoff and observations, which `list` leaves out, can be selected only by path.
        let mut others = Store::with(env, project, Scope::Handoff, |store| store.entries(None));
        for other in worktrees_with_other_handoffs(context) {
            let found = Store::with(env, &other, Scope::Handoff, |store| store.entries(None));
            others.extend(found.into_iter().map(|entry| seen_from_outside(&other, entry)));
        }
        if typed.contains(".yaml") || typed.contains(".yml") {
            others.extend(memkit_store::all_observations(env, project)?);
        }
        others.retain(|entry| entry.id.path.ends_with(selector.path()));
        if others.iter().any(|entry| entry.id.path == selector.path()) {
            others.retain(|entry| entry.id.path == selector.path());
        }
        selector.select(&others, target).cloned().map_err(|_| error)
    })
}

/// The whole briefing, whatever an agent would load by itself.
pub(crate) fn briefing(context: &Context) -> Result<String> {
    let answer = context.read(Scope::Live, memkit_recall::whole_briefing);
    for problem in &answer.problems {
        output::warn(&problem.to_string());
    }
    if let Some(briefing) = answer.context {
        return Ok(briefing + "\n");
    }
    context.project.require_pack()?;
    Ok(String::new())
}

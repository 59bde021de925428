//! Which files make up a store, and which transcripts are a project's.

use std::time::Duration;

use memkit_agent::transcript::{Search, Transcript};
use memkit_core::{Env, SourceId};
use memkit_pack::scan::Scan;
use memkit_pack::{Project, Source};

use crate::state::session_index;
use crate::{agents, client};

/// How long the hook may spend finding out which project new transcripts belong to.
const HOOK_TIME_LIMIT: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// What the hook searches.
    Live,
    Archive,
    /// The handoff alone. The briefing carries it, so the hook doesn't search it.
    Handoff,
}

impl Scope {
    pub(crate) const ALL: [Self; 3] = [Self::Live, Self::Archive, Self::Handoff];

    /// The name of its cache.
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Live => "notes",
            Self::Archive => "archive",
            Self::Handoff => "handoff",
        }
    }
}

pub(crate) fn scan(env: &Env, project: &Project, scope: Scope) -> Scan {
    match scope {
        Scope::Live => Scan::of(&project.sources(env, &client::searched_memory(env, project))),
        Scope::Archive => {
            let pack = project.pack_or_default();
            let mut sources = vec![Source::of_archive(pack)];
            let private = pack.private_in_use().map(Source::of_archive);
            sources.extend(private.map(|source| Source { id: SourceId::Private, ..source }));
            Scan::of(&sources)
        }
        Scope::Handoff => Scan::of(&project.pack().map(Source::of_handoffs).unwrap_or_default()),
    }
}

/// The project's transcripts, those of its sub-folders and worktrees too, oldest first. For the
/// global pack, those of every project.
pub fn project_transcripts(env: &Env, project: &Project) -> Vec<Transcript> {
    transcripts(env, project, None)
}

/// Like [`project_transcripts`], within the hook's time limit, so new transcripts may be missed.
pub fn transcripts_within_deadline(env: &Env, project: &Project) -> Vec<Transcript> {
    transcripts(env, project, Some(HOOK_TIME_LIMIT))
}

fn transcripts(env: &Env, project: &Project, time_limit: Option<Duration>) -> Vec<Transcript> {
    if !project.config.sessions {
        return Vec::new();
    }
    let roots = project.all_roots();
    let mut search =
        Search::new(roots.as_deref(), session_index::load(env, &project.root), time_limit);
    let mut found = Vec::new();
    for format in agents::in_use(env, project).iter().filter_map(|agent| agent.transcripts()) {
        found.extend(format.find(env, &mut search));
    }
    if let Some(index) = search.changed_index() {
        session_index::save(env, &project.root, index);
    }
    Transcript::sort(&mut found);
    found
}

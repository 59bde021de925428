//! The [`Report`] of a replay: how many turns a rule would have stopped, and at what.

use chrono::NaiveDateTime;

#[derive(Debug, Default)]
pub struct Report {
    pub sessions: usize,
    pub turns: usize,
    pub calls: usize,
    pub stopped_sessions: usize,
    /// The first stop of each turn that has one, the latest first.
    pub hits: Vec<Hit>,
}

#[derive(Debug)]
pub struct Hit {
    /// Local time.
    pub time: Option<NaiveDateTime>,
    /// The place in the conversation, as `show` takes it.
    pub source: String,
    /// What matched, in words. Secrets are masked, and it has no control characters.
    pub evidence: String,
    /// If it is in the newest session, how many turns have followed there.
    pub turns_ago: Option<usize>,
}

impl Report {
    /// Adds the report of a session that is older than all so far.
    pub(super) fn add(&mut self, mut session: Self) {
        if self.sessions > 0 {
            for hit in &mut session.hits {
                hit.turns_ago = None;
            }
        }
        self.sessions += session.sessions;
        self.turns += session.turns;
        self.calls += session.calls;
        self.stopped_sessions += session.stopped_sessions;
        self.hits.extend(session.hits);
    }
}

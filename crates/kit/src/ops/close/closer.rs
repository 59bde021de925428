//! The session that closes, and what it must keep of a handoff that it never saw.

use memkit_core::hash;
use memkit_pack::format::handoff::{self, Role};
use memkit_pack::git_progress::Position;
use memkit_pack::handoff::Handoff;
use memkit_pack::{Pack, Part};
use memkit_store::state::closes::{self, Close, Closes};
use memkit_store::state::session::{self, HandoffSeen};

use crate::kit::Kit;

#[derive(Default)]
pub struct Closer {
    /// A digest of the session's id. `None` in a terminal, and in an agent that doesn't tell it.
    session: Option<u64>,
    /// The handoff that the session started from, or else the one that was there at the call.
    seen: Option<HandoffSeen>,
}

impl Closer {
    pub fn calling(kit: &Kit) -> Self {
        let id = memkit_agent::shell_session(kit.env);
        let seen = id.as_deref().and_then(|id| session::peek(kit.env, id)?.handoff);
        let seen = seen.unwrap_or_else(|| {
            HandoffSeen::now(kit.env, current(kit.project.pack_or_default()).as_ref())
        });
        Self { session: id.map(hash), seen: Some(seen) }
    }

    /// Records that the handoff there now is this session's, and where git stands.
    pub fn record_close(&self, kit: &Kit) {
        let project = kit.project.reloaded(kit.env);
        let pack = project.pack_or_default();
        let Some(handoff) = current(pack) else { return };
        let with_state = if pack.layout.has_state_file() {
            pack.site().text_or_empty(&pack.path(Part::State))
        } else {
            handoff.text.clone()
        };
        let close = Close {
            handoff: handoff.digest(),
            state: state_digest(&with_state),
            line: hash(handoff::in_one_line(&handoff.text)),
            session: self.session,
            started: self.seen.map(|seen| seen.time),
            time: kit.env.now,
            root: project.root.clone(),
            position: project.checkout.as_ref().and_then(Position::of),
        };
        closes::record(kit.env, &project, &close);
    }

    /// Whether `old` is neither the handoff that this session started from, nor its own.
    pub(super) fn has_missed(&self, closes: &Closes, old: &Handoff) -> bool {
        self.seen.is_some_and(|seen| seen.digest != Some(old.digest()))
            && !closes.of(old).is_some_and(|close| self.is_own(close))
    }

    /// A line for each other session that has closed since this one started, the latest first.
    pub(super) fn parallel_lines(&self, closes: &Closes, old: &Handoff) -> Vec<String> {
        let Some(seen) = self.seen else { return Vec::new() };
        // A close may not be recorded yet. An older handoff has come with a change of branch.
        let written = closes.of(old).map(|close| close.time).or_else(|| old.written_at());
        let is_whole =
            handoff::words_of(&old.text, Role::Next).is_some() && old.problem().is_none();
        if seen.digest == Some(old.digest())
            || written < Some(seen.time)
            || old.is_blank()
            || !is_whole
        {
            return Vec::new();
        }
        let mut lines = vec![handoff::in_one_line(&old.text)];
        lines.extend(handoff::parallel_lines(&old.text));
        lines.retain(|line| {
            let digest = hash(line);
            let close = closes.0.iter().rfind(|close| close.line == digest);
            close.is_none_or(|close| !self.is_own(close) && close.time >= seen.time)
        });
        lines
    }

    fn is_own(&self, close: &Close) -> bool {
        self.session.is_some() && close.session == self.session
    }
}

/// `text` has the State that a close leaves as it is. It gets the day of the `old` handoff, unless
/// it has an earlier one, or has been edited since.
pub(super) fn with_carried_state(kit: &Kit, closes: &Closes, old: &Handoff, text: &str) -> String {
    if closes.of(old).is_some_and(|close| close.state != state_digest(text)) {
        return handoff::with_state_undated(text);
    }
    let is_written = !old.is_blank() && handoff::has_state(text);
    match old.written() {
        Some(day) if is_written && day < kit.env.today() => handoff::with_state_dated(text, day),
        _ => text.to_owned(),
    }
}

fn state_digest(text: &str) -> u64 {
    hash(handoff::words_of(text, Role::State).unwrap_or(""))
}

fn current(pack: &Pack) -> Option<Handoff> {
    Handoff::read(pack).ok()?
}

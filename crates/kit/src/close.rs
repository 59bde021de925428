//! `close`: ends a session with a new handoff, and whatever else it has to record, all or none.

use anyhow::{Result, bail};
use memkit_core::{Entry, Kind, text, usage};
use memkit_pack::draft::Draft;
use memkit_pack::handoff::Handoff;
use memkit_pack::lines::{self, Class};
use memkit_pack::{Archive, Layout, Part, blocks};
use memkit_store::state::session::SessionFile;
use memkit_store::{Scope, Store};

use crate::facts::{self, Fact};
use crate::journal::{self, Promise};
use crate::{Kit, archive, input, seed};

const STATE_LINES: usize = 14;
const SUMMARY_LINES: usize = 5;
/// Lower than the hook's gate: here a decision too many costs less than one too few.
const TOUCHES: f32 = 0.03;

#[derive(Clone, Debug, Default)]
pub struct Closing {
    pub summary: Option<String>,
    pub next: Option<String>,
    /// With `None`, the state stays as it is.
    pub state: Option<String>,
    pub narrative: Option<String>,
    pub decisions: Vec<Fact>,
    pub opened: Vec<String>,
    pub finished: Vec<String>,
}

/// The parts of a handoff, within their limits.
pub(crate) struct Checked {
    pub summary: String,
    pub next: String,
    pub state: Option<String>,
    pub narrative: String,
}

impl Closing {
    fn texts(&self) -> impl Iterator<Item = &str> {
        let parts = [&self.summary, &self.next, &self.state, &self.narrative].into_iter().flatten();
        let decisions =
            self.decisions.iter().flat_map(|fact| [&fact.entry.body].into_iter().chain(&fact.why));
        parts.chain(decisions).chain(&self.opened).chain(&self.finished).map(String::as_str)
    }

    fn checked(&self) -> Result<Checked> {
        if let Some(line) = self
            .texts()
            .flat_map(str::lines)
            .find(|line| line.contains("[CHECK") || line.to_lowercase().contains("[check]"))
        {
            bail!(
                "`{}` still has a [CHECK] mark, so nothing was written; settle it with the user, then remove the mark",
                text::clip(line.trim(), 80)
            );
        }
        let (Some(summary), Some(next)) = (&self.summary, &self.next) else {
            usage!(
                "a close needs a summary and a next action; give --summary and --next, or on standard input `## Summary` and `## Next`"
            );
        };
        let within = |what: &str, value: &str, most: usize, limit: &str| {
            let value = input::required(what, value)?;
            match value.lines().filter(|line| !line.trim().is_empty()).count() {
                count if count > most => bail!("{what} has {count} lines, and {limit}"),
                _ => Ok(value),
            }
        };
        let next = within(
            "the next action",
            next,
            1,
            "there must be exactly one; put the others on the waiting list",
        )?;
        let state = self.state.as_deref().filter(|state| !state.trim().is_empty());
        Ok(Checked {
            summary: within(
                "the summary",
                summary,
                SUMMARY_LINES,
                "5 is the most; shorten it, and tell the rest in the narrative",
            )?,
            next: blocks::bullet(&next).unwrap_or(&next).to_owned(),
            state: state
                .map(|state| {
                    within("the state", state, STATE_LINES, "it must stay under 15; shorten it")
                })
                .transpose()?,
            narrative: input::clean("the narrative", self.narrative.as_deref().unwrap_or(""))?,
        })
    }

    /// The recorded decisions that the new text touches, so that a contradiction can be seen.
    pub fn touched_decisions(&self, kit: &Kit) -> Vec<Entry> {
        Store::with(kit.env, kit.project, Scope::Live, |store| {
            let mut touched: Vec<Entry> = Vec::new();
            for sentence in
                self.texts().flat_map(str::lines).flat_map(|line| line.split(". ")).take(200)
            {
                let decisions = store
                    .search(&memkit_store::Search::recallable(sentence, 20))
                    .entries
                    .into_iter()
                    .filter(|found| found.entry.kind == Kind::Decision && found.score >= TOUCHES);
                touched.extend(
                    decisions
                        .map(|found| found.entry)
                        .filter(|entry| !touched.contains(entry))
                        .take(2)
                        .collect::<Vec<_>>(),
                );
            }
            touched
        })
    }
}

/// A digest of the handoff that the client's session `id` started from, or else of the one there now.
pub fn known_handoff(kit: &Kit, id: Option<&str>) -> Option<u64> {
    SessionFile::lock(kit.env, id)
        .session
        .handoff
        .or_else(|| Some(Handoff::read(kit.project).ok()??.digest()))
}

/// Records that the handoff there now is the session's own.
pub fn adopt_handoff(kit: &Kit, id: Option<&str>) {
    let file = SessionFile::lock(kit.env, id);
    let mut session = file.session.clone();
    session.handoff = known_handoff(kit, None);
    file.save(&session);
}

/// `known` is from [`known_handoff`].
pub fn close(
    kit: &Kit,
    draft: &mut Draft,
    closing: &Closing,
    known: Option<u64>,
) -> Result<String> {
    kit.require_pack()?;
    let (new, path) = (closing.checked()?, kit.project.file(Part::Handoff));
    let old = Handoff::in_text(kit.project, &draft.read(&path)?.unwrap_or_default());
    for id in &closing.finished {
        journal::done(kit, draft, id)?;
    }
    for text in &closing.opened {
        journal::wait(kit, draft, &Promise { text: text.clone(), ..Promise::default() })?;
    }
    for decision in &closing.decisions {
        facts::write(kit, draft, decision)?;
    }
    if !new.narrative.is_empty() && !kit.is_seed() {
        journal::log(kit, draft, &new.narrative)?;
    }
    if !old.is_blank() {
        archive::keep(kit, draft, Archive::Handoffs, "Replaced handoff", &old.text)?;
    }
    let (stamp, summary, next) = (
        kit.env.now.format("%Y-%m-%d %H:%M"),
        lines::escape(&new.summary),
        lines::escape(&new.next),
    );
    match kit.project.layout {
        Layout::Five => {
            let state = new.state.as_deref().map_or_else(|| old.state(), lines::escape);
            let state = if state.is_empty() { state } else { format!("## State\n{state}\n\n") };
            draft.write(&path, format!("# Wake-up note\n\nUpdated: {stamp}\n\n{state}## Last session\n{summary}\n\n## Next action\n{next}\n"))?;
        }
        Layout::Seven => {
            if let Some(state) = &new.state {
                replace_state(kit, draft, state)?;
            }
            draft.write(
                &path,
                format!("# Handoff\n\nUpdated: {stamp}\n\n## Last session\n{summary}\n\n## First action\n{next}\n"),
            )?;
        }
        Layout::Seed(_) => seed::close(kit, draft, &new)?,
    }
    let kept = kit.project.shown(&kit.project.archive().join(Archive::Handoffs.file().0));
    Ok(match known {
        Some(known) if known != old.digest() && !old.is_blank() => format!(
            "Session closed. Another session (or a hand edit) wrote the handoff meanwhile; that one is kept in {kept}."
        ),
        _ if old.is_blank() => format!("Session closed; the handoff is in {}.", old.source),
        _ => format!(
            "Session closed; the handoff is in {}, and the one before it in {kept}.",
            old.source
        ),
    })
}

fn replace_state(kit: &Kit, draft: &mut Draft, state: &str) -> Result<()> {
    let path = kit.project.file(Part::State);
    let old = draft.read(&path)?.unwrap_or_default();
    let lines = lines::scan(&old);
    if lines::has_text(&lines) {
        archive::keep(kit, draft, Archive::Handoffs, "Replaced state", &old)?;
    }
    let title = lines
        .iter()
        .find(|line| line.class == Class::Heading(1) && line.text.starts_with('#'))
        .map_or("# State", |line| line.text);
    draft.write(&path, format!("{title}\n\n{}\n", lines::escape(state)))
}

//! Stops a tool call before it runs: for a note's `guard`, and to keep the seed as it is.
//! A guard never answers `allow`.

use memkit_core::{Guard, paths, text};
use memkit_pack::seed::SeedFile;
use memkit_pack::{Layout, Part, Project};
use memkit_rank::passage::Focus;
use memkit_store::{Context, Refusal};

use crate::globs::Target;
use crate::render::{self, Block};
use crate::tool::{BUDGET, Call, Input};
use crate::{Outcome, Pick, Reason};

/// The decision and its reason. A refusal carries its notes, which are then marked as shown.
pub(crate) fn decide(
    context: &mut Context,
    picks: &mut [Pick],
    call: &Call,
) -> Option<(&'static str, String)> {
    let guards: Vec<Option<Guard>> =
        picks.iter().map(|pick| in_force(context, pick, call)).collect();
    let (decision, lead) = match [Guard::Deny, Guard::Once, Guard::Ask]
        .into_iter()
        .find(|guard| guards.contains(&Some(*guard)))?
    {
        Guard::Deny => (
            "deny",
            "memkit refused this call: a note guards against it. Don't work around it; tell the user.",
        ),
        Guard::Once => (
            "deny",
            "memkit stopped this call once, so that you read the note first. If the call is still right, send it again.",
        ),
        Guard::Ask => {
            let entry = &picks[guards.iter().position(Option::is_some)?].entry;
            return Some((
                "ask",
                render::safe(&format!(
                    "memkit: {} guards this call: {}",
                    entry.id.to_string(),
                    text::clip(entry.text(), 600)
                )),
            ));
        }
    };
    let mut guarding: Vec<Pick> = picks
        .iter()
        .zip(&guards)
        .filter(|(_, guard)| guard.is_some())
        .map(|(pick, _)| pick.clone())
        .collect();
    let mut block = Block::new(BUDGET - text::units(lead) - 1);
    block.fill(&mut guarding, &Focus::default());
    for pick in picks {
        pick.outcome = guarding
            .iter()
            .find(|guarding| guarding.entry == pick.entry)
            .map_or(Outcome::NoRoom, |guarding| guarding.outcome);
    }
    Some((decision, format!("{lead}\n{}", block.finish().unwrap_or_default())))
}

/// The guard that `pick` puts on this call. A `once` that stops the call is recorded.
fn in_force(context: &mut Context, pick: &Pick, call: &Call) -> Option<Guard> {
    // Guards on paths stop changes, not reads.
    let guard = pick.entry.triggers.guard.filter(|_| {
        !pick.replaces && (call.changes_file() || matches!(pick.reason, Reason::Command(_)))
    })?;
    if guard != Guard::Once {
        return Some(guard);
    }
    // With nowhere to record the refusal, no retry could ever get through.
    if !call.remembered {
        return Some(Guard::Ask);
    }
    let Some(refusal) = context.refusals.get_mut(&pick.entry.fingerprint()) else {
        context
            .refusals
            .insert(pick.entry.fingerprint(), Refusal { call: call.id.to_owned(), lifted: false });
        return Some(guard);
    };
    // The same call again is a hook that is installed twice, and the first has refused it.
    if !refusal.lifted && refusal.call != call.id {
        refusal.lifted = !call.transcript.as_ref().is_some_and(|transcript| {
            memkit_history::in_same_reply(transcript, &refusal.call, call.id)
        });
        return (!refusal.lifted).then_some(guard);
    }
    None
}

/// Refuses an edit that would change the seed.
pub(crate) fn seed(
    project: &Project,
    call: &Call,
    target: &Target,
) -> Option<(&'static str, String)> {
    let file = (matches!(project.layout, Layout::Seed(_)) && call.changes_file())
        .then(|| project.file(Part::Rules))?;
    let before = paths::real(&file)
        .filter(|real| *real == target.real)
        .and_then(|_| project.read(&file).ok()?)?;
    let reason = "memkit refused this call: it would change the seed, which only `memkit seed add` may add to. Leave the `## seed` section exactly as it is.";
    (SeedFile::new(&before).seed() != SeedFile::new(&edited(&before, call.input)).seed())
        .then(|| ("deny", reason.to_owned()))
}

/// The file as the call would leave it.
fn edited(before: &str, input: &Input) -> String {
    let start = text::unix_lines(input.content.as_deref().unwrap_or(before)).into_owned();
    [&input.edit].into_iter().chain(&input.edits).fold(start, |content, edit| {
        let (Some(old), Some(new)) = (&edit.old_string, &edit.new_string) else { return content };
        content.replacen(
            &*text::unix_lines(old),
            &text::unix_lines(new),
            if edit.replace_all == Some(true) && !old.is_empty() { usize::MAX } else { 1 },
        )
    })
}

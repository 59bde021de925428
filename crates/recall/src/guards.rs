//! Stops a tool call before it runs: for a note's `guard`, and to keep the seed as it is.

use memkit_agent::Verdict;
use memkit_core::{Entry, Guard, ListKey, hash_fields, paths, text};
use memkit_pack::Project;
use memkit_pack::format::seed::SeedFile;
use memkit_store::state::context::Refusal;

use crate::call::Call;
use crate::exchange::Exchange;
use crate::facts::Question;
use crate::pick::{Outcome, Pick, Reason};
use crate::{render, rewind};

const DENIED: &str =
    "memkit refused this call: a note guards against it. Don't work around it; tell the user.";
const STOPPED_ONCE: &str = "memkit stopped this call once, so that you read the note first. \
    If the call is still right, send it again.";
const CANNOT_ASK: &str = "memkit refused this call: a note says that the user must approve it, \
    and a hook can't ask them in this client. Don't work around it; tell the user, who can do it \
    themselves.";
const CHANGES_SEED: &str = "memkit refused this call: it would change the seed, which only \
    `memkit seed add` may add to. Leave the `## seed` section exactly as it is. To change \
    another part, quote enough of its lines exactly.";

/// What the guards of the notes that a call fired make of it.
pub(crate) enum Ruling {
    Pass,
    /// With the reason that the user is given.
    Ask(String),
    /// With the line that introduces the notes.
    Refuse(&'static str),
}

/// After a refusal, only the picks that guard against the call are still wanted.
pub(crate) fn rule(exchange: &mut Exchange, call: &Call, picks: &mut [Pick]) -> Ruling {
    let mut guards = Vec::new();
    for pick in picks.iter() {
        guards.push(match guard_on(call, pick) {
            Some(Guard::Once) => once(exchange, call, &pick.entry),
            guard => guard,
        });
    }

    let lead = if guards.contains(&Some(Guard::Deny)) {
        DENIED
    } else if guards.contains(&Some(Guard::Ask)) && !exchange.can.can_ask {
        CANNOT_ASK
    } else if guards.contains(&Some(Guard::Once)) {
        STOPPED_ONCE
    } else if let Some(first) = guards.iter().position(Option::is_some) {
        let entry = &picks[first].entry;
        let note = text::clip(entry.text(), 600);
        return Ruling::Ask(render::safe(&format!(
            "memkit: {} guards this call: {note}",
            entry.id
        )));
    } else {
        return Ruling::Pass;
    };

    for (pick, guard) in picks.iter_mut().zip(guards) {
        if guard.is_none() {
            pick.outcome = Outcome::NoRoom;
        }
    }
    Ruling::Refuse(lead)
}

fn guard_on(call: &Call, pick: &Pick) -> Option<Guard> {
    let when = &pick.entry.when;
    let guard = when.guard?;
    // It was a superseded note's trigger that matched, and not this one's.
    if pick.replaces {
        return None;
    }
    // Guards on paths stop changes, not reads.
    let changes = |pattern: &String| call.changed().any(|target| target.matches(pattern));
    let applies =
        matches!(pick.reason, Reason::Command(_)) || when[ListKey::Paths].iter().any(changes);
    applies.then_some(guard)
}

/// What `guard: once` comes to for this call. A refusal is recorded, so that the retry can pass.
fn once(exchange: &mut Exchange, call: &Call, note: &Entry) -> Option<Guard> {
    // With nowhere to record the refusal, no retry could ever get through.
    if exchange.session.is_forgetful {
        return Some(Guard::Ask);
    }
    let at = exchange.session.prompts;
    // Two notes with one text may guard different calls.
    let key = hash_fields((note.fingerprint(), note.when.triggers()));
    // A refusal in an earlier turn counts only if no rewind has taken it out.
    let earlier = exchange.context().refusals.get(&key);
    if earlier.is_some_and(|refusal| refusal.at < at) {
        rewind::ask_for_fate(exchange);
    }

    let refusals = &mut exchange.session.context(exchange.event.subagent.as_deref()).refusals;
    let Some(refusal) = refusals.get_mut(&key) else {
        refusals.insert(key, Refusal { call: call.id.to_owned(), at, lifted: false });
        return Some(Guard::Once);
    };

    // The same call again comes from a hook that is installed twice, and the first has refused it.
    if refusal.lifted || refusal.call == call.id {
        return None;
    }
    // A second call in the same reply is no retry: the agent hasn't read the note yet.
    let is_same_reply = exchange.seen.same_reply.get(&refusal.call);
    if is_same_reply.is_none() {
        exchange
            .questions
            .push(Question::SameReply { earlier: refusal.call.clone(), later: call.id.to_owned() });
    }
    refusal.lifted = is_same_reply != Some(&true);
    (!refusal.lifted).then_some(Guard::Once)
}

/// Refuses an edit that would change the seed.
pub(crate) fn keep_seed(project: &Project, call: &Call) -> Option<Verdict> {
    let file = project.pack()?.seed_file()?;
    let real = paths::real(&file)?;
    let edits = call.files.iter().filter(|touched| touched.target.real == real);
    let edits: Vec<_> = edits.filter_map(|touched| touched.edit).collect();
    edits.first()?;

    let before = project.site().read(&file).ok()??;
    let after = edits.iter().fold(before.clone(), |text, edit| edit.apply(&text));
    let seed = SeedFile::new(&before).seed();
    let is_changed = seed != SeedFile::new(&after).seed()
        || edits.iter().any(|edit| edit.may_stray_into(&before, &seed));
    is_changed.then(|| Verdict::Deny(CHANGES_SEED.to_owned()))
}

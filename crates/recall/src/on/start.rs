//! A session's start gets the briefing: today's date, standing rules, told rules, unrecorded work,
//! the handoff, open items, the last diary entries and the index, less what the agent loads by
//! itself.

use memkit_agent::StartCause;
use memkit_core::{SourceId, hash, text};
use memkit_pack::handoff::Handoff;
use memkit_store::state::context::ContextWindow;
use memkit_store::state::session::HandoffSeen;
use memkit_store::{StandingRules, Store, client};

use crate::answer::Answer;
use crate::briefing::handoff_age::{self, AskGit};
use crate::briefing::topics::{self, Gathered};
use crate::briefing::{recovery, unfiltered};
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::loaded::{self, Loaded};
use crate::render::Budget;
use crate::rule_news;

const BUDGET: usize = 9000;
/// The limit to which standing rules may raise `BUDGET`.
const MAX_BUDGET_WITH_RULES: usize = 9700;
/// Kept free of the agent's limit for a reminder.
const REMINDER_ROOM: usize = 300;

pub(crate) fn answer(exchange: &mut Exchange, cause: StartCause) -> Answer {
    let Exchange { store, agent, event, .. } = *exchange;
    rule_news::find::at_start(exchange);
    let session = &mut exchange.session;
    let files = loaded::real_paths(store, agent, event);
    session.loaded = Some(loaded::record(store, agent, &files));
    for secret in unfiltered::secrets(store, &files).iter().map(ToString::to_string) {
        if session.reported_problems.insert(hash(&secret)) {
            exchange.notices.push(secret);
        }
    }
    let mut gathered = topics::gather(store, &files);
    gathered.expired = unfiltered::expired_line(store, || files);
    // A compacted session is still the one that started from the earlier handoff.
    if cause != StartCause::Compact || session.handoff.is_none() {
        session.handoff = Some(HandoffSeen::now(store.env, gathered.handoff.as_ref()));
    }

    let rules = exchange.standing_rules();
    let snippet = client::snippet_for(agent, store.env, store.project);
    let room = exchange.room.reserve(REMINDER_ROOM).without(snippet.as_deref().unwrap_or(""));
    let (loaded, turn) = (exchange.loaded(), exchange.session.prompts);
    let mut delivery =
        Delivery::new(loaded, exchange.session.context(None), turn, room.at_most(budget(&rules)));
    let snippet = snippet.filter(|snippet| delivery.claim(snippet));
    let mut recovery_id = None;
    if store.project.pack().is_some()
        && delivery.claim(cause.into())
        && let Some(unrecorded) = recovery::unrecorded(store, agent, event, cause)
    {
        gathered.topics.insert(0, unrecorded.topic);
        recovery_id = unrecorded.id;
    }
    Answer { recovery_id, ..brief(delivery, rules, gathered) }.prepend(snippet)
}

/// The briefing for a reader who has loaded nothing, and is in no session.
pub fn whole_briefing(store: &Store) -> Answer {
    let mut context = ContextWindow::default();
    let rules = store.standing_rules(|_| true);
    let delivery =
        Delivery::new(Loaded::nothing(store), &mut context, 0, Budget::of_units(budget(&rules)));
    brief(delivery, rules, topics::gather(store, &[]))
}

fn budget(rules: &StandingRules) -> usize {
    (BUDGET + rules.units).min(MAX_BUDGET_WITH_RULES)
}

fn brief(mut delivery: Delivery, rules: StandingRules, gathered: Gathered) -> Answer {
    let store = delivery.store;
    let Gathered { handoff, topics, mut problems, expired } = gathered;
    let mut lines = vec![format!("Today is {}.", store.env.today().format("%A %Y-%m-%d"))];
    match memkit_store::chain_line(store.env, store.project) {
        Ok(Some(chain)) => lines.push(format!("Active profile: {}", text::truncate(&chain, 300))),
        Ok(None) => {}
        Err(problem) => problems.push(problem),
    }
    if let Some(handoff) = &handoff {
        lines.extend(handoff_age::age_line(store, handoff));
        let since =
            handoff_age::since_handoff(store.env, store.project, handoff, AskGit::IfHeadMoved);
        lines.extend(since.map(|since| format!("Since the handoff: {since}.")));
    }
    if handoff.as_ref().is_none_or(Handoff::is_blank) {
        lines.extend(project_handoff_line(store));
    }
    if let Some(problem) = handoff.and_then(|handoff| handoff.conflict().or(handoff.problem())) {
        lines.push(format!("{} {}: ask the user which one holds.", problem.file, problem.message));
        problems.push(problem);
    }

    lines.extend(expired);

    if store.project.pack().is_some() || !topics.is_empty() {
        delivery.add_lines(&lines);
    }
    delivery.add_rules(rules);
    let told = store.told_rules();
    delivery.context.standing_at_start =
        Some(told.iter().filter_map(|rule| rule.standing).collect());
    delivery.add_told(told, &topics);
    delivery.add_topics(topics);
    Answer { problems, ..delivery.finish() }
}

/// Until a handoff is written, one among the project's sources is where to start.
fn project_handoff_line(store: &Store) -> Option<String> {
    let mut documents = store.files().iter().filter(|file| file.source() == SourceId::Documents);
    let file = documents.find(|file| file.has_name_of("HANDOFF.md".as_ref()))?;
    Some(format!("No session has closed yet. The project's own handoff is {}.", file.shown()))
}

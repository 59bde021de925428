//! Whether learning is on in this project, and what keeps it from working. None of that is a
//! finding: the memory works without it.

use memkit_agent::Agent;
use memkit_core::{secrets, text};
use memkit_pack::Level;

use memkit_store::state::learning::{
    PassLock, Refusal, Schedule, is_allowed_in_background, refusal, requests,
};

use super::report::Report;
use crate::kit::Kit;
use crate::setup::agents;

const FAILURE_UNITS: usize = 300;

pub(super) fn check(kit: &Kit, report: &mut Report) {
    if kit.project.level() == Level::Global || kit.project.is_for_others() {
        return;
    }
    let chosen = agents::wanted(kit, &[]);
    let mut learning = chosen.clone();
    learning.retain(|agent| is_allowed_in_background(kit.env, kit.project, *agent));

    report.is_learning = !learning.is_empty();
    report.remarks.push(if report.is_learning {
        format!("learning is on, through {}.", products(&learning))
    } else {
        format!("learning is off: {}.", why_off(kit, &chosen))
    });
    for agent in &learning {
        if agent.headless().is_some_and(|client| !client.is_installed(kit.env)) {
            let product = agent.product();
            report.remarks.push(format!("{product} is not on the PATH, so no pass can ask it."));
        }
    }
    let limit = kit.project.config.learn_tokens as u64;
    let is_held_back = |agent: &&dyn Agent| {
        Schedule::load(kit.env, kit.project, *agent).held_back_on == Some(kit.env.today())
    };
    let is_spent = report.is_learning && requests::background_tokens_today(kit.env) >= limit;
    if is_spent || learning.iter().any(is_held_back) {
        report.remarks.push(format!(
            "learning has used what it may of today's {limit} tokens, the `learn_tokens` of your \
            config; `memkit learn --run` goes on regardless."
        ));
    }
    // A request counts as failed until it has ended.
    if !requests::all(kit.env).is_empty() && PassLock::is_held(kit.env) {
        report.remarks.push("a learning pass is running.".into());
    } else {
        report.remarks.extend(memkit_agent::ALL.iter().filter_map(|it| latest_failure(kit, *it)));
    }
}

fn why_off(kit: &Kit, agents: &[&dyn Agent]) -> String {
    let mut refusals = agents.iter().filter_map(|agent| refusal(kit.env, kit.project, *agent));
    let reason = match refusals.find(|&refusal| refusal != Refusal::AgentCannotBeAsked) {
        None | Some(Refusal::AgentCannotBeAsked) => &format!(
            "{} can't be asked in the background; the memkit-set-up skill learns on request",
            products(agents)
        ),
        Some(Refusal::BrokenSettings) => "the settings can't be read",
        Some(Refusal::NoConsent) => "`memkit init --learn` turns it on",
        Some(Refusal::SessionsOff) => "your config.toml has `sessions = false`",
        Some(Refusal::ProjectOff) => "your config.toml has this project under `off`",
        Some(Refusal::WithinPass) => "this runs within a pass",
        Some(Refusal::NotSetUp) => "it covers only projects in which you have run `memkit init`",
    };
    reason.to_owned()
}

/// Tells of the agent's latest request for messages, or a later one, if that failed.
fn latest_failure(kit: &Kit, agent: &dyn Agent) -> Option<String> {
    let mut made = requests::of_project(kit.env, kit.project);
    made.retain(|request| request.agent == agent.id());
    let since = made.iter().rposition(|request| request.messages > 0).unwrap_or(0);
    let latest = [made.last()?, &made[since]].into_iter().find(|it| it.failure.is_some())?;
    let cause = text::one_line(&secrets::mask(latest.failure.as_deref()?));

    let paused_until = Schedule::load(kit.env, kit.project, agent).reading.paused_until;
    let next = paused_until.filter(|&time| kit.env.now < time);
    let pause = next.map(|time| format!("No pass starts before {}; ", time.format("%F %R")));
    Some(format!(
        "a learning request to {} failed on {}: {}. {}`memkit learn --run` tries at once.",
        agent.product(),
        latest.time.format("%F %R"),
        text::truncate(cause.trim_end_matches('.'), FAILURE_UNITS),
        pause.unwrap_or_default()
    ))
}

fn products(agents: &[&dyn Agent]) -> String {
    Vec::from_iter(agents.iter().map(|agent| agent.product())).join(" and ")
}

//! The hook: what it shows at each event, and what it stops.

mod bad_input;
mod briefing;
mod checks;
mod guards;
mod handoff_age;
mod parallel_sessions;
mod profiles;
mod recall;
mod reminders;
mod rewinds;
mod rule_news;
mod standing_rules_and_cues;
mod subagents_and_tools;
mod tended;
mod told_rules;
mod triggers;
mod waiting_for_yes;

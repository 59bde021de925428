//! The end of a turn is held back, once at most, if it breaches a check.

use memkit_agent::TurnEnd;
use memkit_rules::Step;

use crate::answer::Answer;
use crate::exchange::Exchange;
use crate::{checks, ruling};

pub(crate) fn answer(exchange: &mut Exchange, end: &TurnEnd) -> Answer {
    let step = Step::of_reply(&end.reply, exchange.session.prompts);
    let step = if end.is_continued { step.continued() } else { step };
    let checks = checks::all(exchange.store);
    let judged = checks::judge(exchange, &checks, &step);

    let mut picks = Vec::new();
    judged.add_picks(&mut picks);
    let answer = ruling::on_reply(exchange, &judged.breaches().collect::<Vec<_>>(), picks);
    judged.record(exchange, ruling::passage(answer.verdict.as_ref()));
    answer
}

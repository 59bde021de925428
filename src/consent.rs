//! What `init` asks and says about learning in the background, which spends the user's tokens.

use anyhow::Result;
use memkit_kit::setup::{Hook, Options};
use memkit_pack::Level;

use crate::context::Context;
use crate::output;

/// The user's choice, which is asked for at the terminal if they have never made one.
pub(crate) fn ask(context: &Context, options: &Options) -> Result<Option<bool>> {
    // Some agents give their commands a terminal, and must not answer for the user.
    let is_users_terminal = memkit_agent::in_whose_shell(&context.env).is_empty();
    if !is_open_question(context, options) || !is_users_terminal {
        return Ok(options.learn);
    }
    output::line(&format!(
        "memkit can learn from what you type, so that you needn't say it twice. In the background\n\
        it sends your messages, past ones too, to your own {}, in each project\n\
        where you run `memkit init`. That costs about 100 tokens a message plus about 2,500 a\n\
        session, and at most {} a day.",
        products(options),
        with_commas(context.project.config.learn_tokens)
    ));
    loop {
        let question = dialoguer::Input::new().with_prompt("Learn in the background? [Y/n]");
        let answer: String = question.allow_empty(true).interact_text()?;
        match answer.trim().to_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(Some(true)),
            "n" | "no" => return Ok(Some(false)),
            _ => {}
        }
    }
}

/// Says what was chosen, or how to choose. `context` has the settings as `init` has left them.
pub(crate) fn print_state(context: &Context, options: &Options) {
    let answer = options.learn.or(context.project.config.learn);
    let line = match (answer, obstacle(context, options)) {
        (None, _) if is_open_question(context, options) => {
            "To learn from what you type, with your own agent's tokens: memkit init --learn"
        }
        (Some(false), _) if options.learn.is_some() => {
            "Learning in the background is off; `memkit init --learn` turns it on."
        }
        // An earlier yes covers this project from here on, so the user hears of that too.
        (Some(true), None) => {
            "Learning in the background is on, in each project where you have run \
            `memkit init`; --no-learn turns it off."
        }
        (Some(true), Some(cause)) if options.learn.is_some() => {
            return output::warn(&format!(
                "your yes is saved, but nothing is learned here, since {cause}"
            ));
        }
        _ => return,
    };
    output::line(&format!("\n{line}"));
}

fn is_open_question(context: &Context, options: &Options) -> bool {
    options.learn.or(context.project.config.learn).is_none()
        && context.project.level() == Level::Project
        && options.hook != Hook::Omitted
        && obstacle(context, options).is_none()
}

/// Why a yes would have no effect in this project.
fn obstacle(context: &Context, options: &Options) -> Option<&'static str> {
    let project = &context.project;
    if !project.config.sessions {
        Some("your config.toml has `sessions = false`")
    } else if project.is_off_in(&project.root) {
        Some("your config.toml has this folder under `off`")
    } else if products(options).is_empty() {
        Some("memkit can't ask this project's agents; their set-up skill learns instead")
    } else {
        None
    }
}

/// The chosen agents that can be asked, by name.
fn products(options: &Options) -> String {
    let asked = options.agents.iter().filter(|agent| agent.headless().is_some());
    asked.map(|agent| agent.product()).collect::<Vec<_>>().join(" or ")
}

fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

//! `memkit demo`.

use anyhow::Result;
use memkit_agent::{Action, Event, EventKind, Reply};
use memkit_core::Env;

use crate::context::Context;
use crate::embedded;
use crate::output::{self, BOLD, DIM, PLAIN};

struct Step {
    about: &'static str,
    act: Act,
}

enum Act {
    /// The user types this.
    Type(&'static str),
    /// The agent is about to run this.
    Run(&'static str),
}

const STEPS: [Step; 6] = [
    Step {
        about: "A prompt that touches a note",
        act: Act::Type("Run the migration on production tonight"),
    },
    Step {
        about: "Other words, found by the note's cues",
        act: Act::Type("customers say the totals are a cent off"),
    },
    Step {
        about: "A decision that was reversed",
        act: Act::Type("add the SendGrid template for receipts"),
    },
    Step {
        about: "A promise whose time has come",
        act: Act::Type("let's work on the invoice export"),
    },
    Step {
        about: "A guard, before the command runs",
        act: Act::Run("cd shop && git push --force origin main"),
    },
    Step { about: "Nothing fits, so nothing is said", act: Act::Type("yes, go ahead") },
];

/// Run the real hook on an example pack, and show what Claude would get
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit demo")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let env = Env::confined(scratch.path(), context.env.now);
        let project = scratch.path().join("shop");
        // With a `.git`, the search for the pack goes no further up.
        std::fs::create_dir_all(project.join(".git"))?;
        embedded::EXAMPLE.extract(&project)?;

        output::line(
            "The memory of a small web shop, in a temporary folder. \
            Each answer comes from the hook's own code.",
        );
        let name = context.agent.name();
        for step in STEPS {
            output::styled(&[(DIM, &format!("\n# {}", step.about))]);
            let kind = match step.act {
                Act::Type(prompt) => {
                    output::styled(&[(PLAIN, "You type: "), (BOLD, prompt)]);
                    EventKind::Prompt(prompt.into())
                }
                Act::Run(command) => {
                    output::styled(&[(PLAIN, &format!("{name} runs: ")), (BOLD, command)]);
                    EventKind::before(Action::Run(command.into()))
                }
            };
            let event = Event { session: Some("demo".into()), ..Event::new(kind, project.clone()) };
            print_reply(name, &memkit_recall::respond(&env, context.agent, &event).reply);
        }
        output::line("\nTo use it, run `memkit init` in a repository of your own.");
        Ok(())
    }
}

fn print_reply(name: &str, reply: &Reply) {
    let refusal = reply.verdict.as_ref().map(|verdict| verdict.reason());
    let Some(text) = reply.context.as_deref().or(refusal) else {
        return output::line(&format!("{name} gets nothing."));
    };
    output::line(&format!("{name} gets:"));
    for line in text.lines() {
        output::line(format!("    {line}").trim_end());
    }
}

//! `memkit demo`.

use std::path::Path;

use anyhow::Result;
use memkit_agent::{Action, Agent, Event, EventKind, Sample, StartCause};
use memkit_core::Env;
use memkit_recall::Installed;

use crate::context::Context;
use crate::embedded;
use crate::output::{self, BOLD, DIM, PLAIN};

enum Act {
    /// The user types this.
    Type(&'static str),
    /// The agent is about to run this.
    Run(&'static str),
}

/// Each step's caption, and what happens in it.
const STEPS: [(&str, Act); 6] = [
    ("A prompt that touches a note", Act::Type("Run the migration on production tonight")),
    ("Other words, found by the note's cues", Act::Type("customers say the totals are a cent off")),
    ("A decision that was reversed", Act::Type("add the SendGrid template for receipts")),
    ("A promise whose time has come", Act::Type("let's work on the invoice export")),
    ("A guard, before the command runs", Act::Run("cd shop && git push --force origin main")),
    ("Nothing fits, so nothing is said", Act::Type("yes, go ahead")),
];

/// Run the real hook on an example pack, and show what Claude would get
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit demo")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let env = Env::isolated(scratch.path(), context.env.now);
        let project = dunce::canonicalize(scratch.path())?.join("shop");
        // With a `.git`, the search for the pack goes no further up.
        std::fs::create_dir_all(project.join(".git"))?;
        embedded::EXAMPLE.extract(&project)?;

        output::line(
            "The memory of a small web shop, in a temporary folder. \
            Each answer comes from the hook's own code.",
        );
        let agent = memkit_agent::DEFAULT;
        let name = agent.name();
        for (caption, act) in STEPS {
            output::styled(&[(DIM, &format!("\n# {caption}"))]);
            let kind = match act {
                Act::Type(prompt) => {
                    output::styled(&[(PLAIN, "You type: "), (BOLD, prompt)]);
                    EventKind::Prompt(prompt.into())
                }
                Act::Run(command) => {
                    output::styled(&[(PLAIN, &format!("{name} runs: ")), (BOLD, command)]);
                    EventKind::before(Action::Run(command.into()))
                }
            };
            print_text(name, answer(&env, agent, &project, kind).as_deref());
        }
        show_agent_switch(&env, &project)?;
        output::line("\nTo use it, run `memkit init` in a repository of your own.");
        Ok(())
    }
}

/// One agent stops in the middle of a task, and another starts.
fn show_agent_switch(env: &Env, project: &Path) -> Result<()> {
    let request = "add VAT to the invoice export";
    let reply = "The export has a VAT column now. Refunds still lack it, so that is next.";
    let Sample { first, next, path, text } =
        Sample::new(env, project, request, &["src/export.py", "src/money.py"], reply);
    std::fs::create_dir_all(path.with_file_name(""))?;
    std::fs::write(path, text)?;

    output::styled(&[(DIM, "\n# Carry on in another agent")]);
    output::line(&format!(
        "{} hits its usage limit in the middle of a task. You start {}.",
        first.product(),
        next.product()
    ));
    let briefing = answer(env, next, project, EventKind::Start(StartCause::Startup));
    // The first entry is the unfinished work. The rest is the usual briefing.
    let start = briefing.as_deref().and_then(|text| text.split_inclusive("</entry>").next());
    let shown = start.map(|text| text.replace(&*project.to_string_lossy(), "~/shop") + "\n…");
    print_text(next.name(), shown.as_deref());
    Ok(())
}

/// What the agent gets: a context, or the reason for a refusal.
fn answer(env: &Env, agent: &dyn Agent, project: &Path, kind: EventKind) -> Option<String> {
    let event = Event { session: Some(agent.id().into()), ..Event::new(kind, project.to_owned()) };
    let reply = memkit_recall::respond(env, agent, &event, Installed::ForThisAgent).reply;
    reply.context.or(reply.verdict.map(|verdict| verdict.reason().to_owned()))
}

fn print_text(name: &str, text: Option<&str>) {
    let Some(text) = text else {
        return output::line(&format!("{name} gets nothing."));
    };
    output::line(&format!("{name} gets:"));
    for line in text.lines() {
        output::line(format!("    {line}").trim_end());
    }
}

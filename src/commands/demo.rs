//! `memkit demo`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use memkit_agent::{Action, Agent, Event, EventKind, Sample, StartCause, TextEdit};
use memkit_core::Env;
use memkit_kit::Kit;
use memkit_kit::learning::{Page, Start, Submission};
use memkit_pack::Project;
use memkit_recall::Installed;

use crate::context::Context;
use crate::embedded;
use crate::output::{self, BOLD, DIM, PLAIN};

enum Act {
    /// The user types this.
    Type(&'static str),
    /// The agent is about to run this.
    Run(&'static str),
    /// The agent is about to add `line` to `file`.
    Add { file: &'static str, line: &'static str },
}

const REMARK: &str = "why did you commit without running ruff? CI is red again";
/// What a model makes of the digest that has the remark.
const RECORDED_ANSWER: &str = r#"{"notes": [{
    "op": "new", "slug": "ruff-first", "from": 1,
    "quote": "why did you commit without running ruff",
    "name": "Run ruff before every commit", "commands": ["git commit"], "provisional": true
}]}"#;
/// The most that the digest may hold.
const DIGEST_TOKENS: usize = 2000;

/// Each step's caption, and what happens in it.
const STEPS: [(&str, Act); 7] = [
    ("A prompt that touches a note", Act::Type("Run the migration on production tonight")),
    ("Other words, found by the note's cues", Act::Type("customers say the totals are a cent off")),
    ("A decision that was reversed", Act::Type("add the SendGrid template for receipts")),
    ("An open item whose time has come", Act::Type("let's work on the invoice export")),
    ("A guard, before the command runs", Act::Run("cd shop && git push --force origin main")),
    (
        "A check, on the text of an edit",
        Act::Add { file: "tests/test_coupons.py", line: "expiry = date.today()" },
    ),
    ("Nothing fits, so nothing is said", Act::Type("yes, go ahead")),
];

/// Show what Claude would get from an example memory
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit demo")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        output::line(
            "The memory of a small web shop, in a temporary folder. \
            Each answer comes from the hook's own code.",
        );
        show_learning(context, &scratch.path().join("learning"))?;

        let (env, project) = make_shop(context, scratch.path())?;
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
                Act::Add { file, line } => {
                    output::styled(&[(PLAIN, &format!("{name} adds to {file}: ")), (BOLD, line)]);
                    let edit = TextEdit { content: Some(line.into()), ..TextEdit::default() };
                    EventKind::before(Action::Change { path: project.join(file), edit })
                }
            };
            print_text(name, answer(&env, agent, &project, kind).as_deref());
        }
        show_agent_switch(&env, &project)?;
        output::line("\nTo use it, run `memkit init` in a repository of your own.");
        Ok(())
    }
}

/// A home and the example project, both in `folder`.
fn make_shop(context: &Context, folder: &Path) -> Result<(Env, PathBuf)> {
    // With a `.git`, the search for the pack goes no further up.
    std::fs::create_dir_all(folder.join("shop/.git"))?;
    let project = dunce::canonicalize(folder)?.join("shop");
    embedded::EXAMPLE.extract(&project)?;
    Ok((Env::isolated(folder, context.env.now), project))
}

/// The user corrects the agent in passing, a pass learns from that, and the next session is told.
fn show_learning(context: &Context, folder: &Path) -> Result<()> {
    let (env, root) = make_shop(context, folder)?;
    let (slip, next) = ("git commit -am 'Add VAT'", "git commit -am 'Round refunds'");
    let sample = Sample::of_remark(&env, &root, slip, REMARK);
    save(&sample)?;
    let (agent, name) = (sample.first, sample.first.name());
    output::styled(&[(DIM, "\n# Say it once, in passing")]);
    output::styled(&[(PLAIN, &format!("{name} runs: ")), (BOLD, slip)]);
    output::styled(&[(PLAIN, "You type: "), (BOLD, REMARK)]);

    let project = Project::find(&env, &root);
    let kit = Kit { env: &env, project: &project, agent, ..context.kit() };
    Page::next(&kit, &[agent], Start::Beginning, DIGEST_TOKENS).remember(&kit)?;
    let outcome = Submission::read(&kit, &[agent], RECORDED_ANSWER)?.apply(&kit)?;
    ensure!(outcome.dropped.is_empty(), "the recording was dropped: {}", outcome.dropped.concat());
    output::line(
        "A pass asks your own agent what lasts, and verifies its answer. \
        Here the model's answer is a recording.",
    );
    for change in &outcome.changes {
        output::line(&format!("    memkit learned: {}", change.title));
    }

    output::styled(&[(PLAIN, &format!("In the next session, {name} runs: ")), (BOLD, next)]);
    let call = EventKind::before(Action::Run(next.into()));
    print_text(name, answer(&env, agent, &root, call).as_deref());
    Ok(())
}

fn save(Sample { path, text, .. }: &Sample) -> Result<()> {
    std::fs::create_dir_all(path.with_file_name(""))?;
    Ok(std::fs::write(path, text)?)
}

/// One agent stops in the middle of a task, and another starts.
fn show_agent_switch(env: &Env, project: &Path) -> Result<()> {
    let request = "add VAT to the invoice export";
    let reply = "The export has a VAT column now. Refunds still lack it, so that is next.";
    let sample = Sample::new(env, project, request, &["src/export.py", "src/money.py"], reply);
    save(&sample)?;
    let Sample { first, next, .. } = sample;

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

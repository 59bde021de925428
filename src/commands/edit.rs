//! `memkit edit`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use memkit_core::{ListKey, Selector, When, usage};
use memkit_kit::learning;
use memkit_kit::ops::edit::{self, Revision, Words};
use memkit_pack::Audience;

use crate::arguments::{self, Checks, DryRun, Matching};
use crate::context::Context;
use crate::editor::TempCopy;
use crate::output;

/// Change a note, or anything else that was saved, with options or in your editor
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit edit staging-port --text \"Staging listens on 6543.\"
  memkit edit \"rotate the key\" --due friday --no-owner
  memkit edit use-pnpm --not-for \"order more packages of flour\"")]
pub(crate) struct Args {
    /// A path, path:line, or words that match just one entry
    #[arg(required = true)]
    id: Vec<String>,
    /// A new title. A note's file is renamed, unless a file outside the memory links to it
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// What it says, or - for standard input. Its why and its how stay
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// A note's description [default: it follows the text]
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    description: Option<String>,
    /// The reason
    #[arg(long, allow_hyphen_values = true, conflicts_with = "no_why")]
    why: Option<String>,
    /// How to apply it
    #[arg(long, allow_hyphen_values = true, conflicts_with = "no_how")]
    how: Option<String>,
    /// Add what the user might type when it matters. Repeatable
    #[arg(long = "cue", value_name = "CUE", allow_hyphen_values = true)]
    cues: Vec<String>,
    /// Add words that always bring it up. Repeatable
    #[arg(long = "keyword", value_name = "WORDS")]
    keywords: Vec<String>,
    #[command(flatten)]
    matching: Matching,
    /// Stop a matching tool call: once, ask or deny
    #[arg(long, conflicts_with = "no_guard")]
    guard: Option<String>,
    #[command(flatten)]
    checks: Checks,
    /// Make it a standing rule
    #[arg(long, conflicts_with = "no_always")]
    always: bool,
    /// The day from which an open item comes up: 2027-01-15, friday, "in 2 weeks"
    #[arg(long, value_name = "DATE", conflicts_with = "no_due")]
    due: Option<String>,
    /// The last day on which a note is recalled
    #[arg(long, value_name = "DATE", conflicts_with = "no_expires")]
    expires: Option<String>,
    /// Whose it is
    #[arg(long, value_name = "NAME", conflicts_with = "no_owner")]
    owner: Option<String>,
    /// A prompt that brought it up wrongly. Those like it no longer will. Repeatable
    #[arg(long, value_name = "PROMPT", allow_hyphen_values = true)]
    not_for: Vec<String>,
    /// Move it out of the repository, for you alone
    #[arg(long, conflicts_with = "shared")]
    private: bool,
    /// Move a private entry into the memory that git shares
    #[arg(long)]
    shared: bool,
    /// Say yes to a learned note that waits for it
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    off: Removals,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Taking off")]
struct Removals {
    /// Take off one cue. Repeatable, as are the next three
    #[arg(long, value_name = "CUE", allow_hyphen_values = true)]
    drop_cue: Vec<String>,
    /// Take off one keyword
    #[arg(long, value_name = "WORDS")]
    drop_keyword: Vec<String>,
    /// Take off one path
    #[arg(long, value_name = "GLOB")]
    drop_path: Vec<String>,
    /// Take off one command
    #[arg(long, value_name = "COMMAND")]
    drop_command: Vec<String>,
    /// Take off one check: its number in `show`, or its YAML. Repeatable
    #[arg(long, value_name = "CHECK")]
    drop_check: Vec<String>,
    /// Take off all that --not-for has kept
    #[arg(long)]
    drop_not_for: bool,
    /// Take off the reason
    #[arg(long)]
    no_why: bool,
    /// Take off how to apply it
    #[arg(long)]
    no_how: bool,
    /// Take off the guard of its paths and commands
    #[arg(long)]
    no_guard: bool,
    /// Take off all the checks that it has
    #[arg(long)]
    no_checks: bool,
    /// Make it no standing rule
    #[arg(long)]
    no_always: bool,
    /// Take off the due date
    #[arg(long)]
    no_due: bool,
    /// Let it never expire
    #[arg(long)]
    no_expires: bool,
    /// Take off the owner
    #[arg(long)]
    no_owner: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let (selector, dry_run) = (Selector::new(&self.id.join(" ")), self.dry_run);
        let accepts = self.accept;
        let revision = self.into_revision()?;
        if accepts {
            if !revision.is_empty() {
                usage!("--accept goes alone; make the other changes in a command of their own");
            }
            return context
                .write(dry_run, |kit, transaction| learning::accept(kit, transaction, &selector));
        }
        if revision.is_empty() {
            return in_editor(context, &selector, dry_run);
        }
        context
            .write(dry_run, |kit, transaction| edit::edit(kit, transaction, &selector, &revision))
    }

    fn into_revision(self) -> Result<Revision> {
        let off = self.off;
        let not_for = self.not_for.into_iter().map(arguments::text_or_stdin);
        Ok(Revision {
            words: Words {
                title: self.title,
                text: arguments::optional_text(self.text)?,
                description: self.description,
                why: arguments::optional_text(self.why)?.or(off.no_why.then(String::new)),
                how: arguments::optional_text(self.how)?.or(off.no_how.then(String::new)),
            },
            added: When { checks: self.checks.into(), ..self.matching.into() }
                .with(ListKey::Cues, self.cues)
                .with(ListKey::Keywords, self.keywords),
            dropped: When::of(ListKey::Cues, off.drop_cue)
                .with(ListKey::Keywords, off.drop_keyword)
                .with(ListKey::Paths, off.drop_path)
                .with(ListKey::Commands, off.drop_command),
            dropped_checks: off.drop_check,
            drops_checks: off.no_checks,
            guard: self.guard.or(off.no_guard.then(String::new)),
            always: (self.always || off.no_always).then_some(self.always),
            due: self.due.or(off.no_due.then(String::new)),
            expires: self.expires.or(off.no_expires.then(String::new)),
            owner: self.owner.or(off.no_owner.then(String::new)),
            not_for: not_for.collect::<Result<_>>()?,
            drops_not_for: off.drop_not_for,
            audience: self
                .private
                .then_some(Audience::Private)
                .or(self.shared.then_some(Audience::Shared)),
        })
    }
}

fn in_editor(context: &Context, selector: &Selector, dry_run: DryRun) -> Result<()> {
    let (opened, _) =
        context.kit().preview(|kit, transaction| edit::open(kit, transaction, selector))?;
    if !io::stdin().is_terminal() {
        usage!(
            "say what to change in {}, as with --text; an editor is opened only at a terminal",
            opened.entry.id
        );
    }

    let copy = TempCopy::of(&opened.file, &opened.text)?;
    let text = copy.edit_at(opened.entry.id.line())?;
    if text == opened.text {
        output::line("Nothing was changed.");
        return Ok(());
    }
    context
        .write(dry_run, |kit, transaction| edit::save(kit, transaction, &opened, &text))
        .map_err(|error| anyhow::anyhow!("{error:#}; your version is in {}", copy.keep().display()))
}

//! `memkit note`.

use anyhow::Result;
use memkit_core::{Guard, ListKey, NoteType, Selector, Status, When, usage};
use memkit_kit::ops::fact::Fact;
use memkit_kit::ops::note;
use memkit_pack::Audience;

use crate::arguments::{self, Checks, DryRun, Matching, Private};
use crate::context::Context;

/// Save a note: one thing for the agent to remember
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit note \"Use pnpm\" --why \"npm rewrites the lock file\" --cue \"add a package\"
  memkit note - <<'EOF'
  ---
  name: Use pnpm
  cues: [add a package, install the dependencies]
  ---
  Install with pnpm, never with npm.

  **Why:** npm rewrites the lock file.
  EOF")]
pub(crate) struct Args {
    /// The title, or a whole note with its front matter, or - for one on standard input
    #[arg(allow_hyphen_values = true)]
    title: String,
    /// The same as --text
    #[arg(value_name = "TEXT", conflicts_with = "text", hide = true)]
    bare_text: Option<String>,
    /// What it says, or - for standard input [default: the title]
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// How to apply it
    #[arg(long, allow_hyphen_values = true)]
    how: Option<String>,
    /// The type of note [default: feedback, which is a rule]
    #[arg(long = "type", value_name = "TYPE", value_parser = NoteType::KNOWN)]
    note_type: Option<String>,
    /// Words that always bring it up. Repeatable
    #[arg(long = "keyword", value_name = "WORDS")]
    keywords: Vec<String>,
    #[command(flatten)]
    matching: Matching,
    /// Stop a matching tool call: once, so that the note is read first, or ask, or deny
    #[arg(long)]
    guard: Option<Guard>,
    #[command(flatten)]
    checks: Checks,
    /// In the seed layout, the section to put it in [default: How We Work]
    #[arg(long, value_name = "HEADING")]
    section: Option<String>,
    #[command(flatten)]
    common: Common,
}

/// What `note` and `decide` share.
#[derive(clap::Args)]
pub(crate) struct Common {
    /// The reason, if the user gave one
    #[arg(long, allow_hyphen_values = true)]
    why: Option<String>,
    /// What the user might type when it matters, in other words than its own. Give five
    #[arg(long = "cue", value_name = "CUE", allow_hyphen_values = true)]
    cues: Vec<String>,
    /// A standing rule: every session and every subagent starts with it
    #[arg(long)]
    always: bool,
    /// It holds for now, and may yet change
    #[arg(long)]
    provisional: bool,
    /// The last day on which it is recalled: 2027-01-15, friday, "in 2 weeks"
    #[arg(long, value_name = "DATE")]
    expires: Option<String>,
    /// The entry that this one replaces
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    #[command(flatten)]
    private: Private,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let mut fact = Fact { how: self.how, section: self.section, ..Fact::default() };
        let text = self.text.or(self.bare_text);
        let may_be_note = text.is_none() || self.title.starts_with('-');
        if let Some(note) = arguments::whole_note(&self.title)?
            && may_be_note
        {
            fact.read_document(&note)?;
        } else {
            fact.entry.title = arguments::free_text(self.title)?;
        }
        let entry = &mut fact.entry;

        // Options add to what a document says, or take its place.
        if let Some(text) = arguments::optional_text(text)? {
            if !entry.body.is_empty() {
                usage!("the note has a text already; leave out --text");
            }
            entry.body = text;
        }
        entry.note_type = self.note_type.as_deref().map(NoteType::from).or(entry.note_type.take());
        entry.when.merge(When::from(self.matching).with(ListKey::Keywords, self.keywords));
        entry.when.guard = self.guard.or(entry.when.guard);
        entry.when.add_checks(Vec::from(self.checks));

        self.common.write(context, fact)
    }
}

impl Common {
    pub(crate) fn write(self, context: &Context, mut fact: Fact) -> Result<()> {
        fact.entry.when[ListKey::Cues].extend(self.cues);
        fact.entry.when.always |= self.always;
        if self.provisional {
            fact.entry.status = Status::Provisional;
        }
        fact.why = arguments::optional_text(self.why)?;
        fact.expires = self.expires;
        fact.replaces = self.replaces.as_deref().map(Selector::new);
        let audience = if fact.is_private { Audience::Private } else { self.private.into() };
        context.write(self.dry_run, |kit, transaction| {
            note::note(&kit.for_audience(audience), transaction, &fact)
        })
    }
}

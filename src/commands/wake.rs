//! `memkit wake`.

use anyhow::Result;
use memkit_core::{Hint, fail};
use memkit_pack::Part;
use memkit_pack::handoff::Handoff;
use memkit_recall::{AskGit, since_handoff};
use memkit_store::other_handoffs;
use memkit_store::state::closes::Closes;
use serde_json::json;

use crate::arguments::Format;
use crate::context::Context;
use crate::{lookup, output};

/// Print the handoff
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit wake --all")]
pub(crate) struct Args {
    /// The whole briefing: open items, latest diary entries and the index too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let pack = context.project.pack_or_default();
        let mut file = pack.site().shown(&pack.path(Part::Handoff));
        let mut since = None;
        let (text, date) = if self.all {
            (lookup::briefing(context)?, None)
        } else {
            let Some(handoff) = Handoff::read(context.project.require_pack()?)? else {
                let (close, wake) = (Hint::run("close"), Hint::run("wake --all"));
                fail!("there is no {file} yet; {} writes one, and {} shows the rest", close, wake)
            };
            if let Some(problem) = handoff.conflict().or(handoff.problem()) {
                output::warn(&problem.to_string());
            }
            if let Some(branch) = &handoff.other_branch {
                output::warn(&format!("this branch has no handoff; this is that of {branch}"));
            }
            since = since_handoff(&context.env, &context.project, &handoff, AskGit::Always);
            if let Some(since) = &since {
                output::warn(&format!("since this handoff: {since}"));
            }
            warn_of_others(context, &handoff);
            file.clone_from(&handoff.shown);
            (handoff.masked(), handoff.written())
        };

        if self.format.json {
            let private = pack.is_private(file.as_ref());
            let json = json!({
                "source": file, "date": date, "since": since, "body": text, "private": private
            });
            return output::json(&json);
        }
        output::text(&text);
        Ok(())
    }
}

fn warn_of_others(Context { env, project, .. }: &Context, own: &Handoff) {
    for other in other_handoffs(env, project, &Closes::load(env, project), Some(own)) {
        output::warn(&format!("another session closed on {}", other.in_one_line()));
    }
}

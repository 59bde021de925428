//! `memkit uninstall`.

use anyhow::Result;
use memkit_agent::Agent;
use memkit_kit::setup;
use memkit_pack::transaction::Mandate;

use crate::arguments::{self, DryRun};
use crate::context::Context;
use crate::{embedded, output};

/// Take out the hook, the snippet and the skills. The memory stays
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit uninstall --dry-run")]
pub(crate) struct Args {
    /// Take it out of this agent only [default: all]
    #[arg(long = "agent", value_name = "NAME", value_parser = arguments::agent())]
    agents: Vec<&'static dyn Agent>,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let context = &context.of_own_checkout().mended(self.dry_run, Mandate::SetUp)?;
        let applied = context.edit(self.dry_run, |kit, transaction| {
            setup::uninstall(kit, transaction, &self.agents, embedded::SKILLS)
        })?;
        if self.dry_run.is_on() {
            output::dry_run(&applied.changes);
            return Ok(());
        }

        setup::clear_receipt(&context.kit(), &self.agents);
        if applied.changes.is_empty() {
            output::line("Nothing to take out.");
        } else {
            output::line("Took memkit out. The memory files stay.");
            output::changes(&applied.changes);
        }
        for remark in setup::left_behind(&context.kit(), &context.programs()?, &applied.changes) {
            output::warn(&remark);
        }
        Ok(())
    }
}

//! `memkit completions`.

use anyhow::Result;

use crate::context::Context;
use crate::{cli, output};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  memkit completions bash > ~/.local/share/bash-completion/completions/memkit"
)]
pub(crate) struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub(crate) fn run(self, _: &Context) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli::command(), "memkit", &mut script);
        output::text(&String::from_utf8(script)?);
        Ok(())
    }
}

//! `memkit mcp`.

use anyhow::Result;

use crate::context::Context;
use crate::mcp::Server;

/// Serve the memory over MCP, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claude mcp add memkit -- memkit -C /path/to/project mcp")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        Server { folder: context.folder.clone(), level: context.project.level() }.run()
    }
}

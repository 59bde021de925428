//! The MCP server. Each tool calls the same operation or look-up as the command with its name.

mod arguments;
mod edit;
mod lenient;
mod server;

pub(crate) use server::Server;

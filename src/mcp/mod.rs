//! The MCP server. Each tool calls the same operation or look-up as the command with its name.

mod arguments;
mod lenient;
mod server;

pub(crate) use server::Server;

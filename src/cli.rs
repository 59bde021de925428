//! The command line. Each command's arguments, help and work are in its file under `commands/`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::*;
use crate::context::Context;

/// Memory for Claude Code, kept in plain Markdown files
#[derive(Parser)]
#[command(name = "memkit", version, arg_required_else_help = true)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Use your own pack, which every project searches
    #[arg(long)]
    global: bool,
    #[command(subcommand)]
    command: Command,
}

/// Declares each command once: its group in the help, its variant and its module.
macro_rules! commands {
    ($($group:literal: $($variant:ident $module:ident),+;)+) => {
        #[derive(Subcommand)]
        enum Command {
            $($($variant($module::Args),)+)+
        }

        const GROUPS: &[(&str, &[&str])] = &[$(($group, &[$(stringify!($module)),+])),+];

        impl Command {
            fn run(self, context: &Context) -> Result<()> {
                match self {
                    $($(Self::$variant(args) => args.run(context),)+)+
                }
            }
        }
    };
}

commands! {
    "Set up": Init init, Demo demo, Doctor doctor, Uninstall uninstall, Completions completions;
    "Write": Note note, Cue cue, Log log, Wait wait, Done done, Decide decide, Close close;
    "Read": Wake wake, Search search, Show show, List list, Why why;
    "Look after": Tidy tidy, Stats stats, Eval eval;
    "More": Prompt prompt, Seed seed, Profile profile, Meaning meaning, Mcp mcp;
}

/// The command, with its help grouped by task.
pub(crate) fn command() -> clap::Command {
    let command = Cli::command();
    let bold = anstyle::Style::new().bold();
    let heading = bold.underline();
    let about = |name: &str| {
        command
            .find_subcommand(name)
            .and_then(|own| own.get_about())
            .map(ToString::to_string)
            .unwrap_or_default()
    };
    let group = |(title, names): &(&str, &[&str])| {
        format!(
            "{heading}{title}:{heading:#}\n{}\n",
            names
                .iter()
                .map(|name| format!("  {bold}{name:<13}{bold:#}{}\n", about(name)))
                .collect::<String>()
        )
    };
    let groups: String = GROUPS.iter().map(group).collect();
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{heading}Options, before the command:{heading:#}\n{{options}}\n\nStart with `memkit demo`, then `memkit init`. `memkit COMMAND --help` has an example.\n"
    ))
}

pub(crate) fn run() -> Result<()> {
    let cli = Cli::from_arg_matches(&command().get_matches())?;
    cli.command.run(&Context::new(cli.folder, cli.global)?)
}

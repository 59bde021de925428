//! The command line. Each command's arguments, help and work are in its file under `commands/`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use memkit_core::Failure;
use memkit_kit::{Actor, Input, setup};
use memkit_pack::Level;

#[allow(clippy::wildcard_imports, reason = "the table below names each command")]
use crate::commands::*;
use crate::context::Context;
use crate::output::{self, BOLD};

/// Memory for coding agents: what they should know next time, in plain Markdown files
#[derive(Parser)]
#[command(name = "memkit", version, arg_required_else_help = true)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Use your global memory, which every project searches
    #[arg(long)]
    global: bool,
    /// Write text that only looks like a secret
    #[arg(long)]
    not_secret: bool,
    #[command(subcommand)]
    command: Command,
}

/// Declares each command once: its place in the help, its variant and its module. The help
/// describes those before the first group, and only names the others.
macro_rules! commands {
    (
        $($lead_variant:ident $lead:ident),+;
        $($group:literal: $($variant:ident $module:ident),+;)+
    ) => {
        #[derive(Subcommand)]
        enum Command {
            $($lead_variant($lead::Args),)+
            $($($variant($module::Args),)+)+
        }

        /// The commands that a person uses.
        const LEADING: &[&str] = &[$(stringify!($lead)),+];
        /// The title of each group of other commands, and their names.
        const GROUPS: &[(&str, &[&str])] = &[$(($group, &[$(stringify!($module)),+])),+];

        impl Command {
            fn run(self, context: &Context) -> Result<()> {
                match self {
                    $(Self::$lead_variant(args) => args.run(context),)+
                    $($(Self::$variant(args) => args.run(context),)+)+
                }
            }
        }
    };
}

commands! {
    Init init, Note note, Search search, Why why, Edit edit, Forget forget, Undo undo,
    Review review, Doctor doctor;
    "Write": Cue cue, Decide decide, Wait wait, Done done, Log log, Close close;
    "Read": Wake wake, Show show, List list, Prompt prompt;
    "Look after": Learn learn, Import import, Tidy tidy, Stats stats, Eval eval;
    "Set up": Demo demo, Uninstall uninstall, Completions completions, Mcp mcp, Meaning meaning,
        Profile profile, Seed seed;
}

pub(crate) fn run() -> Result<()> {
    let matches = definition().get_matches();
    let cli = Cli::from_arg_matches(&matches)?;

    let level = if cli.global { Level::Global } else { Level::Project };
    let folder = cli.folder.unwrap_or_else(|| ".".into());
    let mut context = Context::new(&folder, level)?;
    let names = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
    if setup::is_pre_approved(&Vec::from_iter(names.map(|(name, _)| name)).join(" ")) {
        context.actor = Actor::Agent;
    }
    if cli.not_secret {
        context.input = Input::NotSecret;
    }

    memkit_store::upgrade_state(&context.env, &context.project);
    let outcome = cli.command.run(&context);
    // Warns of an interrupted change. A command that writes has already recovered from it.
    if let Some(warning) = context.kit().unfinished() {
        output::warn(&warning);
    }
    outcome.map_err(|error| Failure::with_program(error, level.program()))
}

/// The command, with a help that leads with what a person uses.
fn definition() -> clap::Command {
    let command = Cli::command();
    let mut leading = String::new();
    for name in LEADING {
        let about = command.find_subcommand(name).and_then(clap::Command::get_about);
        let about = about.map(ToString::to_string).unwrap_or_default();
        leading += &format!("  {BOLD}{name:<8}{BOLD:#}{about}\n");
    }
    let mut groups = String::new();
    for (title, names) in GROUPS {
        groups += &format!("  {:<13}{}\n", format!("{title}:"), names.join(", "));
    }

    let heading = BOLD.underline();
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n\
        {heading}Commands:{heading:#}\n{leading}\n\
        {heading}More commands, which your agent runs or you seldom need:{heading:#}\n{groups}\n\
        {heading}Options, before the command:{heading:#}\n{{options}}\n\n\
        Start with `memkit demo`, then `memkit init`. `memkit COMMAND --help` has an example.\n"
    ))
}

/// The one command that isn't under `commands/`, since it needs all the others.
mod completions {
    use anyhow::Result;

    use super::definition;
    use crate::context::Context;
    use crate::output;

    /// Print completions for a shell
    #[derive(clap::Args)]
    #[command(after_help = "Example:
  memkit completions bash > ~/.local/share/bash-completion/completions/memkit")]
    pub(crate) struct Args {
        shell: clap_complete::Shell,
    }

    impl Args {
        pub(super) fn run(self, _: &Context) -> Result<()> {
            let mut script = Vec::new();
            clap_complete::generate(self.shell, &mut definition(), "memkit", &mut script);
            output::text(&String::from_utf8(script)?);
            Ok(())
        }
    }
}

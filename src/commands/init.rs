//! `memkit init`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_agent::Agent;
use memkit_core::config::Key;
use memkit_kit::setup::{self, Answers, Hook, Options, Programs, Sharing, plugin, restore};
use memkit_pack::transaction::{Change, Mandate};
use memkit_pack::{Layout, Mode, layout};

use crate::arguments::{self, DryRun};
use crate::context::{self, Context};
use crate::{consent, embedded, interview, output, welcome};

/// Set up the memory in this project, and connect your agent to it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit init
  memkit init --agent codex --agent gemini
  memkit init --learn
  memkit init --local
  memkit init --team
  memkit init --memory docs/memory
  memkit init --layout seed --answers answers.toml")]
pub(crate) struct Args {
    /// An agent to set up, besides those that are already [default: claude]
    #[arg(long = "agent", value_name = "NAME", value_parser = arguments::agent())]
    agents: Vec<&'static dyn Agent>,
    /// Which files the memory has [default: the one that is there, or five]
    #[arg(long, value_parser = layout::names())]
    layout: Option<String>,
    /// Keep the memory outside the repository, and leave `git status` clean
    #[arg(long, group = "sharing")]
    local: bool,
    /// Move a local memory into the repository, after listing what git will see
    #[arg(long, group = "sharing")]
    publish: bool,
    /// Give each shared entry a file, so that pull requests don't conflict
    #[arg(long, group = "sharing")]
    team: bool,
    /// Bring back the private entries of an earlier clone, from the folder that `doctor` names
    #[arg(long, value_name = "FOLDER", group = "sharing")]
    restore_private: Option<PathBuf>,
    /// Ask nothing about publishing or learning, even at a terminal
    #[arg(long, short)]
    yes: bool,
    /// The notes folder, from the project's root [default: memory]
    #[arg(long, value_name = "DIR")]
    memory: Option<PathBuf>,
    /// Put a portable hook into .claude/settings.json, for the whole team
    #[arg(long, conflicts_with = "no_hooks")]
    shared: bool,
    /// Leave the hook and the skills to Claude Code's plugin [default: if you have it]
    #[arg(long, conflicts_with_all = ["no_hooks", "shared"])]
    plugin: bool,
    /// Leave the hook, the permissions and the skills out
    #[arg(long)]
    no_hooks: bool,
    /// Learn from what you type, in the background, in every project that you set up
    #[arg(long)]
    learn: bool,
    /// Turn that off [default: as you chose before, or ask at a terminal]
    #[arg(long, conflicts_with = "learn")]
    no_learn: bool,
    /// Copy Claude Code's built-in notes into the project's memory, and point it there
    #[arg(long)]
    adopt_auto_memory: bool,
    /// Don't look for decision records, lessons and other tools' rules
    #[arg(long)]
    no_sources: bool,
    /// The file for the handoff, such as HANDOFF.md [default: WAKE-UP.md]
    #[arg(long, value_name = "FILE")]
    handoff: Option<String>,
    /// The file for the diary [default: DIARY.md]
    #[arg(long, value_name = "FILE")]
    diary: Option<String>,
    /// The file for the open items, such as TODO.md [default: WAITING.md]
    #[arg(long, value_name = "FILE")]
    waiting: Option<String>,
    /// The seed layout's interview, as TOML
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let context = &context.of_own_checkout();
        if let Some(folder) = self.restore_private.clone() {
            return self.restore(context, &folder);
        }
        let mut options = self.options(context)?;
        if self.publish && !self.dry_run.is_on() {
            self.confirm_publishing(context, &options)?;
        }
        if !self.yes && !self.dry_run.is_on() && is_interactive() {
            options.learn = consent::ask(context, &options)?;
        }
        if !self.dry_run.is_on()
            && options.hook != Hook::Omitted
            && let Some(folder) =
                options.programs.make_permanent(&context.kit(), &options.agents)?
        {
            output::line(&format!("The programs are kept in {}.", folder.display()));
        }
        let changes = context
            .mended(self.dry_run, Mandate::SetUp)?
            .edit(self.dry_run, |kit, transaction| setup::init(kit, transaction, &options))?
            .changes;
        if self.dry_run.is_on() {
            output::dry_run(&changes);
            return Ok(());
        }

        // The project is found again, now that it has a pack.
        let found = Context::new(&context.project.root, context.project.level())?.of_own_checkout();
        let context = &Context { agent: options.agents[0], ..found };
        setup::save_receipt(&context.kit(), &options, &changes);
        print_changes(context, &changes);
        if self.publish {
            output::line("  The local memory has moved here.");
        }
        welcome::print_findings(context);
        for warning in warnings(context, &options) {
            output::warn(&warning);
        }
        welcome::print_agents(context, &options);
        consent::print_state(context, &options);
        welcome::print_next_steps(context, &options);
        Ok(())
    }

    /// Restores `folder`. A local pack that comes back with it is set up in this working tree.
    fn restore(self, former: &Context, folder: &Path) -> Result<()> {
        let context = former.with_project(restore::with_folder(&former.kit(), folder)?);
        context.write(self.dry_run, |kit, transaction| {
            restore::restore(kit, transaction, &former.project)?;
            Ok(format!("Restored the private entries of {}.", folder.display()))
        })?;
        let context = context.with_project(context.project.reloaded(&context.env));
        if context.project.pack_or_default().mode == Mode::Local && !self.dry_run.is_on() {
            return Self { restore_private: None, ..self }.run(&context);
        }
        Ok(())
    }

    /// Lists what publishing shows to git. At a terminal, the user may then refuse.
    fn confirm_publishing(&self, context: &Context, options: &Options) -> Result<()> {
        let (_, plan) =
            context.kit().preview(|kit, transaction| setup::init(kit, transaction, options))?;
        output::line("Git will see these. Your private entries stay where they are.");
        for name in setup::seen_by_git(&context.kit(), &plan.changes()) {
            output::line(&format!("  {name}"));
        }
        if !self.yes && is_interactive() {
            context::ask_for_approval()?;
        }
        output::line("");
        Ok(())
    }

    fn options(&self, context: &Context) -> Result<Options> {
        let layout = self.layout.as_deref().and_then(layout::named);
        let programs = context.programs()?;
        let mut named = self.agents.clone();
        named.extend(self.plugin.then_some(memkit_agent::DEFAULT));
        let names = [
            (Key::Handoff, &self.handoff),
            (Key::Diary, &self.diary),
            (Key::Waiting, &self.waiting),
        ];
        let sharing = [
            (self.local, Sharing::Local),
            (self.publish, Sharing::Publish),
            (self.team, Sharing::Team),
        ];
        Ok(Options {
            agents: setup::agents::wanted(&context.kit(), &named),
            sharing: sharing
                .into_iter()
                .find_map(|(is_asked, sharing)| is_asked.then_some(sharing)),
            learn: (self.learn || self.no_learn).then_some(self.learn),
            find_sources: !self.no_sources,
            file_names: names
                .into_iter()
                .filter_map(|(key, name)| Some((key, name.clone()?)))
                .collect(),
            answers: self.answers(context, layout.as_ref())?,
            layout,
            memory: self.memory.clone(),
            hook: self.hook(context, &programs),
            programs,
            skills: embedded::SKILLS,
            adopt_built_in_memory: self.adopt_auto_memory,
        })
    }

    fn hook(&self, context: &Context, programs: &Programs) -> Hook {
        if self.no_hooks {
            Hook::Omitted
        } else if self.shared {
            Hook::Shared
        } else if self.plugin || has_plugin(context, programs) {
            Hook::Plugin
        } else {
            Hook::Personal
        }
    }

    /// The seed interview's answers: from `--answers`, or else asked at the terminal if the seed
    /// pack is new.
    fn answers(&self, context: &Context, layout: Option<&Layout>) -> Result<Option<Answers>> {
        if let Some(file) = &self.answers {
            return Answers::parse(&file.to_string_lossy(), &context.file(file)?).map(Some);
        }
        let is_new_seed = layout.is_some_and(Layout::has_seed)
            && !context.project.pack_or_default().layout.has_seed();
        if is_new_seed && is_interactive() {
            return interview::ask().map(Some);
        }
        Ok(None)
    }
}

fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn has_plugin(context: &Context, programs: &Programs) -> bool {
    let has_it = |agent| plugin::has_the_hook(&context.kit().for_agent(agent), &programs.own_hook);
    memkit_agent::ALL.iter().copied().any(has_it)
}

fn warnings(context: &Context, options: &Options) -> Vec<String> {
    let seen = setup::seen_despite_exclude(&context.kit()).into_iter();
    let mut warnings: Vec<String> = seen
        .map(|name| format!("git sees {name}, by a `!` rule in a .gitignore; don't commit it"))
        .collect();
    if options.hook != Hook::Omitted {
        warnings.extend(options.programs.warnings(&context.kit(), &options.agents));
    }
    if options.hook == Hook::Plugin && !has_plugin(context, &options.programs) {
        warnings.push(plugin::NOT_SEEN.into());
    }
    warnings
}

fn print_changes(context: &Context, changes: &[Change]) {
    let what = if changes.is_empty() {
        "Nothing to change: memkit is up to date"
    } else {
        "Set up memkit"
    };
    output::line(&format!("{what} in {}.", context.project.root.display()));
    let pack = context.project.pack_or_default();
    let own_folder = context.project.own_folder.as_ref();
    let mut listed = changes.to_vec();
    listed.retain(|change| {
        own_folder.is_none_or(|own| !Path::new(&change.name).starts_with(&own.path))
    });
    output::changes(&listed);
    match pack.mode {
        Mode::Local => {
            output::line(&format!("  The memory is local, in {}.", pack.home().display()));
        }
        Mode::Team { .. } if !changes.is_empty() => {
            output::line(
                "  The memory is a team's. Your new diary entries and handoffs are private.",
            );
        }

        _ => {}
    }
}

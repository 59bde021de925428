//! `memkit profile`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::config::Key;
use memkit_core::{text, usage};
use memkit_kit::ops::config;
use memkit_pack::Level;
use memkit_profile::{Library, Placeholders, Profile};
use serde::Serialize;

use crate::arguments::{DryRun, Format};
use crate::context::Context;
use crate::output::{self, BOLD, DIM, PLAIN};

/// Behaviour profiles: inherited rules, recalled when they apply
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit profile use developer")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Draw the inheritance tree, with the number of observations in each
    #[command(after_help = "Example:\n  memkit profile list")]
    List {
        /// Look only in this folder and its common/
        #[arg(long)]
        dir: Option<PathBuf>,
        #[command(flatten)]
        format: Format,
    },
    /// Compile a profile and its ancestors to memory.json
    #[command(after_help = "Example:\n  memkit profile build developer -o memory.json")]
    Build {
        name: String,
        /// Look only in this folder and its common/
        #[arg(long)]
        dir: Option<PathBuf>,
        /// Values for {{settings.*}} placeholders [default: settings.yaml beside the profiles]
        #[arg(long, value_name = "FILE")]
        settings: Option<PathBuf>,
        /// Write here, and not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        dry_run: DryRun,
    },
    /// Turn a profile on for this project
    #[command(after_help = "Examples:\n  memkit profile use developer\n  memkit profile use --off")]
    Use {
        #[arg(required_unless_present = "off", conflicts_with = "off")]
        name: Option<String>,
        /// Use none
        #[arg(long)]
        off: bool,
        #[command(flatten)]
        dry_run: DryRun,
    },
}

/// A profile as `profile list --json` gives it.
#[derive(Serialize)]
struct ProfileJson {
    name: String,
    description: String,
    source: String,
    inherits: Vec<String>,
    observations: usize,
    active: bool,
}

/// Draws each profile above those that it inherits from.
struct Tree<'a> {
    all: &'a BTreeMap<String, ProfileJson>,
    drawn: Vec<&'a str>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        match self.action {
            Action::List { dir, format } => list(context, &library(context, dir), format),
            Action::Build { name, dir, settings, output, dry_run } => {
                let library = library(context, dir);
                let placeholders = match settings {
                    Some(file) => {
                        Placeholders::parse(&file.to_string_lossy(), &context.file(&file)?)?
                    }
                    None => library.settings()?,
                };
                let compiled = memkit_profile::compile(&library.chain(&name)?, &placeholders);
                match output {
                    Some(file) => save(context, &context.folder.join(file), &compiled, dry_run)?,
                    None => output::exact(&compiled),
                }
                Ok(())
            }
            Action::Use { name, dry_run, .. } => turn_on(context, name.as_deref(), dry_run),
        }
    }
}

/// The profiles in `folder` alone, or with `None` all that the project sees.
fn library(context: &Context, folder: Option<PathBuf>) -> Library {
    let site = context.project.site();
    match folder {
        Some(folder) => Library::in_folder(&context.folder.join(folder), &context.folder),
        None => Library::of_project(&context.env, &site.root, &site.fence),
    }
}

fn save(context: &Context, file: &Path, compiled: &str, dry_run: DryRun) -> Result<()> {
    context.write(dry_run, |kit, transaction| {
        transaction.lift_fence();
        transaction.describe("profile build", "");
        transaction.write(file, compiled.to_owned())?;
        Ok(format!("Wrote {}.", kit.project.site().shown(file)))
    })
}

/// Makes `name` the project's profile. `None` turns profiles off.
fn turn_on(context: &Context, name: Option<&str>, dry_run: DryRun) -> Result<()> {
    if context.project.level() == Level::Global {
        usage!("a profile is turned on for one project; leave out --global");
    }
    let reply = match name {
        Some(name) => {
            let chain = library(context, None).chain(name)?;
            let names: Vec<&str> = chain.iter().map(|profile| profile.name.as_str()).collect();
            format!("Using {}.", names.join(" → "))
        }
        None => "No profile is in use.".into(),
    };

    let name = name.map(str::to_lowercase);
    context.write(dry_run, |_, transaction| {
        let file = context.project.pack_or_default().settings_file();
        config::set(transaction, &file, Key::Profile, name.as_deref())?;
        Ok(&reply)
    })
}

fn list(context: &Context, library: &Library, format: Format) -> Result<()> {
    let mut all = BTreeMap::new();
    for name in library.names() {
        match library.chain(&name) {
            Ok(chain) => _ = all.insert(name.clone(), profile_json(context, name, &chain[0])),
            Err(problem) => output::warn(&problem.to_string()),
        }
    }
    if format.json {
        return output::json(&all.values().collect::<Vec<_>>());
    }

    let mut tree = Tree { all: &all, drawn: Vec::new() };
    for profile in all.values() {
        let is_inherited = all.values().any(|other| other.inherits.contains(&profile.name));
        if !is_inherited {
            tree.draw(profile, "", "");
        }
    }
    Ok(())
}

fn profile_json(context: &Context, name: String, profile: &Profile) -> ProfileJson {
    let in_use = context.project.config.profile.as_deref();
    ProfileJson {
        description: profile.description().to_owned(),
        source: profile.source.clone(),
        inherits: profile.parents.iter().map(|parent| parent.name.to_lowercase()).collect(),
        observations: profile.observations(),
        active: in_use.is_some_and(|in_use| in_use.eq_ignore_ascii_case(&name)),
        name,
    }
}

impl<'a> Tree<'a> {
    /// `branch` stands before the profile's own line, and `trunk` before those of its parents.
    fn draw(&mut self, profile: &'a ProfileJson, branch: &str, trunk: &str) {
        let is_repeat = self.drawn.contains(&profile.name.as_str());
        let observations = text::count(profile.observations, "observation");
        let in_use = if profile.active { ", in use" } else { "" };
        output::styled(&[
            (DIM, branch),
            (BOLD, &profile.name),
            (PLAIN, &format!("  {observations}{in_use}  ")),
            (DIM, if is_repeat { "as above" } else { &profile.source }),
        ]);
        if is_repeat {
            return;
        }

        self.drawn.push(&profile.name);
        let parents: Vec<&ProfileJson> =
            profile.inherits.iter().filter_map(|name| self.all.get(name)).collect();
        for (index, parent) in parents.iter().enumerate() {
            if index + 1 == parents.len() {
                self.draw(parent, &format!("{trunk}└── "), &format!("{trunk}    "));
            } else {
                self.draw(parent, &format!("{trunk}├── "), &format!("{trunk}│   "));
            }
        }
    }
}

//! `memkit profile`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use memkit_core::config::PROJECT_FILE;
use memkit_core::paths::Fence;
use memkit_core::text::count;
use memkit_core::usage;
use memkit_kit::setup;
use memkit_pack::draft;
use memkit_profile::{Library, Placeholders};
use serde::Serialize;

use crate::context::{Context, DryRun};
use crate::output::{self, BOLD, DIM, Format, PLAIN};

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

#[derive(Serialize)]
struct Listed {
    name: String,
    description: String,
    source: String,
    inherits: Vec<String>,
    observations: usize,
    active: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let project = &context.project;
        let library = |folder: Option<PathBuf>| {
            folder.map_or_else(
                || Library::of_project(&context.env, &project.root, &project.fence),
                |folder| Library::in_folder(&context.folder.join(folder), &context.folder),
            )
        };
        match self.action {
            Action::List { dir, format } => list(context, &library(dir), format),
            Action::Build { name, dir, settings, output, dry_run } => {
                let library = library(dir);
                let settings = match settings {
                    Some(file) => {
                        Placeholders::parse(&file.to_string_lossy(), &context.file(&file)?)?
                    }
                    None => library.settings()?,
                };
                let compiled = memkit_profile::compile(&library.chain(&name)?, &settings);
                match output {
                    Some(file) => save(context, &context.folder.join(file), &compiled, dry_run)?,
                    None => output::exact(&compiled),
                }
                Ok(())
            }
            Action::Use { .. } if project.global => {
                usage!("a profile is turned on for one project; leave out --global")
            }
            Action::Use { name, dry_run, .. } => {
                let chain = name.as_deref().map(|name| library(None).chain(name)).transpose()?;
                let names = chain.map(|chain| {
                    chain.into_iter().map(|profile| profile.name).collect::<Vec<_>>().join(" → ")
                });
                context.write(dry_run, |_, draft| {
                    setup::set_config(
                        draft,
                        &project.root.join(PROJECT_FILE),
                        "profile",
                        name.as_ref().map(|name| name.to_lowercase()).as_deref(),
                    )?;
                    Ok(names
                        .as_ref()
                        .map_or("No profile is in use.".into(), |names| format!("Using {names}.")))
                })
            }
        }
    }
}

/// The user named this file, so it may be anywhere.
fn save(context: &Context, file: &std::path::Path, compiled: &str, dry_run: DryRun) -> Result<()> {
    let mut anywhere = context.project.clone();
    anywhere.fence = Fence::Open;
    let edit = |draft: &mut draft::Draft| draft.write(file, compiled.to_owned());
    match dry_run.dry_run {
        true => output::dry_run(&draft::preview(&anywhere, edit)?.1),
        false => draft::apply(&anywhere, edit)
            .map(|_| output::line(&format!("Wrote {}.", anywhere.shown(file))))?,
    }
    Ok(())
}

fn list(context: &Context, library: &Library, format: Format) -> Result<()> {
    let mut all = BTreeMap::new();
    for name in library.names() {
        let Some(profile) = library
            .chain(&name)
            .inspect_err(|problem| output::warn(&problem.to_string()))
            .ok()
            .and_then(|chain| chain.into_iter().next())
        else {
            continue;
        };
        let listed = Listed {
            description: profile.description().to_owned(),
            inherits: profile.parents.iter().map(|parent| parent.name.to_lowercase()).collect(),
            observations: profile.observations(),
            active: context
                .project
                .config
                .profile
                .as_ref()
                .is_some_and(|active| active.eq_ignore_ascii_case(&name)),
            source: profile.source,
            name: name.clone(),
        };
        all.insert(name, listed);
    }
    if format.json {
        return output::json(&all.values().collect::<Vec<_>>());
    }
    let mut drawn = Vec::new();
    for top in all
        .values()
        .filter(|profile| all.values().all(|other| !other.inherits.contains(&profile.name)))
    {
        draw(&all, top, ("", ""), &mut drawn);
    }
    Ok(())
}

/// Draws a profile, and under it what it inherits from. `indents` are its own and its parents'.
fn draw<'a>(
    all: &'a BTreeMap<String, Listed>,
    profile: &'a Listed,
    indents: (&str, &str),
    drawn: &mut Vec<&'a str>,
) {
    let is_repeat = drawn.contains(&profile.name.as_str());
    let about = if is_repeat { "as above" } else { &profile.source };
    let counted = format!(
        "  {}{}  ",
        count(profile.observations, "observation"),
        if profile.active { ", in use" } else { "" }
    );
    output::styled(&[(DIM, indents.0), (BOLD, &profile.name), (PLAIN, &counted), (DIM, about)]);
    drawn.push(&profile.name);
    let parents: Vec<&Listed> =
        profile.inherits.iter().filter(|_| !is_repeat).filter_map(|name| all.get(name)).collect();
    for (index, parent) in parents.iter().enumerate() {
        let (own, below) = if index + 1 == parents.len() {
            ("└── ", "    ")
        } else {
            ("├── ", "│   ")
        };
        draw(
            all,
            parent,
            (&format!("{}{own}", indents.1), &format!("{}{below}", indents.1)),
            drawn,
        );
    }
}

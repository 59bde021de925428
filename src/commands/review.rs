//! `memkit review`.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use memkit_core::paths;
use memkit_kit::reports::review;
use memkit_pack::Level;
use memkit_store::state::REVIEW_PAGE;

use super::doctor;
use crate::context::Context;
use crate::output;

/// Look over the memory in your browser: what is new, and what needs you
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  memkit review\n  memkit review --out review.html")]
pub(crate) struct Args {
    /// Where to write the page. In a repository it has only shared entries [default: outside the
    /// repository]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Only print the page's path, even at a terminal
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let shared = match &self.out {
            Some(file) => shared_context(context, file)?,
            None => None,
        };
        let context = shared.as_ref().unwrap_or(context);
        let html = output::busy("Reading the notes", || {
            review::page(&context.kit(), &doctor::examine(context)?)
        })?;
        let file = match self.out {
            Some(file) => write(&context.folder.join(file), &html)?,
            None => REVIEW_PAGE
                .write(&context.env, &context.project.root, &html)
                .context("can't write the page outside the repository; name a file with --out")?,
        };

        output::line(&file.display().to_string());
        if !self.no_open && io::stdout().is_terminal() && open::that_detached(&file).is_err() {
            output::warn("no browser could be opened; open that file yourself");
        }
        Ok(())
    }
}

/// A context with nothing personal, if `file` is where it may be committed.
fn shared_context(context: &Context, file: &Path) -> Result<Option<Context>> {
    let Context { project, env, folder, .. } = context;
    let file = paths::normalize(&folder.join(file));
    let file = paths::real(&file).unwrap_or(file);
    // A repository of dotfiles around the home folder tracks only what is added by hand.
    let is_in_repository =
        file.ancestors().any(|top| top != env.home && paths::is_present(&top.join(".git")));
    if !is_in_repository && !project.tree().is_some_and(|root| file.starts_with(root)) {
        return Ok(None);
    }
    ensure!(
        project.level() == Level::Project && project.pack_or_default().is_seen_by_git(),
        "this memory is yours alone, and git would see {}; name a file outside the repository, or \
        leave out --out",
        file.display()
    );
    if project.pack_or_default().private_in_use().is_some() {
        output::warn("the page is inside the repository, so it leaves out your private entries");
    }
    Ok(Some(context.with_project(project.for_others())))
}

/// Writes the page, but never over a file that `review` didn't write.
fn write(file: &Path, html: &str) -> Result<PathBuf> {
    let old = if file.is_file() { fs::read(file)? } else { Vec::new() };
    ensure!(
        old.is_empty() || review::is_page(&String::from_utf8_lossy(&old)),
        "{} is there already, and is no page of memkit's; give --out another name",
        file.display()
    );
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(file, html))
        .with_context(|| format!("can't write {}", file.display()))?;
    Ok(dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned()))
}

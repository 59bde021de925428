//! `memkit review`.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use memkit_core::paths;
use memkit_kit::reports::review;
use memkit_store::state::REVIEW_PAGE;

use super::doctor;
use crate::context::Context;
use crate::output;

/// Look over the memory in your browser: what needs you, what it costs, every entry
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  memkit review\n  memkit review --out review.html")]
pub(crate) struct Args {
    /// Where to write the page [default: outside the repository]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Only print the page's path, even at a terminal
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let shared = self.out.as_ref().and_then(|file| shared_context(context, file));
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

/// A context without private entries, if `file` is inside the repository and so may be committed.
fn shared_context(context: &Context, file: &Path) -> Option<Context> {
    let project = &context.project;
    project.pack_or_default().private_in_use()?;
    let file = paths::real(&paths::normalize(&context.folder.join(file)))?;
    if !file.starts_with(project.top()) && !file.starts_with(&project.root) {
        return None;
    }
    output::warn("the page is inside the repository, so it leaves out your private entries");
    Some(context.with_project(project.without_private()))
}

/// Writes the page, but never over a file of another kind, as with `--out DIARY.md`.
fn write(file: &Path, html: &str) -> Result<PathBuf> {
    let is_page = file.extension().is_some_and(|ending| {
        ending.eq_ignore_ascii_case("html") || ending.eq_ignore_ascii_case("htm")
    });
    ensure!(
        is_page || !file.is_file() || file.metadata()?.len() == 0,
        "{} is there already, and is no page; give --out a name that ends in .html",
        file.display()
    );
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(file, html))
        .with_context(|| format!("can't write {}", file.display()))?;
    Ok(dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned()))
}

//! `doctor`: checks the installation and the pack, and mends what is safe to mend.

mod content;
mod indexes;
mod installation;
mod triggers;

use std::path::Path;

use anyhow::Result;
use memkit_core::{Problem, text};
use memkit_pack::draft::Draft;
use memkit_pack::lines;
use memkit_store::{Scope, Store};
use serde::Serialize;

pub use installation::path_warnings;
pub(crate) use triggers::faults as trigger_faults;

use crate::Kit;
use crate::catalog::Catalog;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The kind of finding, as a name that programs can rely on.
    pub check: &'static str,
    pub file: String,
    pub line: usize,
    pub message: String,
    pub remedy: String,
    /// Whether `--fix` mends it.
    pub fixable: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Worth knowing, but no fault.
    pub remarks: Vec<String>,
    /// An estimate of what the pack adds to every session, through `CLAUDE.md` and the briefing.
    pub start_tokens: usize,
}

impl Report {
    fn add(
        &mut self,
        check: &'static str,
        file: &str,
        line: usize,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> &mut Finding {
        self.findings.push(Finding {
            check,
            file: file.to_owned(),
            line,
            message: message.into(),
            remedy: remedy.into(),
            fixable: false,
        });
        self.findings.last_mut().expect("one was just added")
    }

    fn add_problem(&mut self, check: &'static str, problem: Problem) {
        self.add(check, &problem.file, problem.line, problem.message, problem.remedy);
    }
}

/// `hook` is the `memkit-recall` beside this program, and `briefing` the text of a session's start.
pub fn examine(kit: &Kit, hook: &Path, briefing: &str) -> Result<Report> {
    kit.require_pack()?;
    let mut report = Store::with(kit.env, kit.project, Scope::Live, |store| {
        let (mut report, catalog) = (Report::default(), Catalog::from_store(store, |_| true));
        store.problems().into_iter().for_each(|problem| report.add_problem("unreadable", problem));
        content::check(kit, store, &catalog, &mut report);
        indexes::check(kit, store, &catalog, &mut report);
        triggers::check(kit, &catalog, &mut report);
        report
    });
    if let Err(problem) = memkit_store::chain_line(kit.env, kit.project) {
        report.add_problem("profile", problem);
    }
    installation::check(kit, hook, &mut report);
    let is_ours = |file: &&std::path::PathBuf| {
        kit.project.reading_order().into_iter().chain(kit.project.index()).any(|own| own == **file)
    };
    let imported = memkit_store::client::loaded_files(kit.agent, kit.project, &kit.project.root)
        .iter()
        .filter(is_ours)
        .filter_map(|file| kit.project.read(file).ok()?)
        .map(|content| text::tokens(&lines::visible(&lines::scan(&content))))
        .sum::<usize>();
    let instructions =
        kit.project.read(&crate::setup::instructions_file(kit)).ok().flatten().unwrap_or_default();
    let snippet = instructions
        .split_once("<!-- memkit:begin")
        .and_then(|parts| parts.1.split_once("<!-- memkit:end"))
        .map_or("", |parts| parts.0);
    report.start_tokens = imported + text::tokens(snippet) + text::tokens(briefing);
    Ok(report)
}

/// Brings the index into line with the notes.
pub fn fix(kit: &Kit, draft: &mut Draft) -> Result<()> {
    kit.require_pack()?;
    let (catalog, survey) = Store::with(kit.env, kit.project, Scope::Live, |store| {
        let catalog = Catalog::from_store(store, |_| true);
        let survey = indexes::Survey::of(kit, store, &catalog);
        (catalog, survey)
    });
    survey.mend(kit, draft, &catalog)
}

//! Triggers that can't be read, or that can never match.

use memkit_core::{Status, Triggers};

use super::Report;
use crate::Kit;
use crate::catalog::Catalog;

/// What is wrong with `triggers` in any project, each with its remedy.
pub(crate) fn faults(triggers: &Triggers) -> Vec<(String, &'static str)> {
    let mut faults = Vec::new();
    for path in &triggers.paths {
        match fast_glob::validate(path) {
            Err(error) => faults.push((
                format!("the path `{path}` can't be read: {error}"),
                "write a pattern such as src/billing/**",
            )),
            Ok(()) if path.split('/').any(|part| part == "..") || path.starts_with('!') => faults
                .push((
                    format!("the path `{path}` can never match"),
                    "write it from the project's root, with no `..` or `!`",
                )),
            Ok(()) => {}
        }
    }
    for command in &triggers.commands {
        let is_operator = |word: &String| {
            ["&&", "||", "|", "&", ">", ">>", "<"].contains(&word.as_str()) || word.ends_with(';')
        };
        match shlex::split(command) {
            None => {
                faults.push((format!("the command `{command}` can't be read"), "close its quotes"))
            }
            Some(words)
                if words
                    .first()
                    .is_none_or(|first| first.starts_with('-') || first.contains('='))
                    || words.iter().any(is_operator) =>
            {
                faults.push((
                    format!("the command `{command}` can never match"),
                    "give one program and its first words, such as `git push`",
                ));
            }
            Some(_) => {}
        }
    }
    if triggers.guard.is_some() && triggers.paths.is_empty() && triggers.commands.is_empty() {
        faults.push(("the guard has no path or command, so it can never match".into(), "add one"));
    }
    faults
}

pub(super) fn check(kit: &Kit, catalog: &Catalog, report: &mut Report) {
    for entry in catalog
        .entries
        .iter()
        .filter(|entry| !matches!(entry.status, Status::Done | Status::Superseded))
    {
        let mut found = faults(&entry.triggers);
        // An open item may well wait for a folder that isn't there yet.
        for path in entry
            .triggers
            .paths
            .iter()
            .filter(|_| found.is_empty() && entry.is_fact() && !kit.project.global)
            .collect::<Vec<_>>()
        {
            let folder = path
                .split(['*', '?', '[', '{'])
                .next()
                .and_then(|start| start.rsplit_once('/'))
                .map_or("", |parts| parts.0);
            let is_outside = folder.starts_with(['/', '~']) && kit.env.expand(folder).exists();
            if !is_outside && !kit.project.root.join(folder.trim_start_matches('/')).exists() {
                found.push((
                    format!("the path `{path}` can't match: there is no folder {folder}"),
                    "correct it, or remove it",
                ));
            }
        }
        found.into_iter().for_each(|(message, remedy)| {
            _ = report.add("trigger", &entry.id.path, entry.id.line(), message, remedy)
        });
    }
}

//! Which files the client loads by itself, through `CLAUDE.md` and its `@` imports.

use std::path::{Path, PathBuf};

use memkit_core::paths;

use crate::Project;
use crate::lines::{self, Class};

/// How deep the client follows imports.
const DEPTH: usize = 4;

/// The real paths of what a client launched in `launch` loads. It reads the instruction files of
/// the folders above too, but imports only from inside `launch`.
pub fn loaded(project: &Project, launch: &Path) -> Vec<PathBuf> {
    let launch = paths::real(launch).unwrap_or_else(|| launch.to_owned());
    let top = project.checkout.as_ref().map_or(&project.root, |checkout| &checkout.top);
    let mut level: Vec<PathBuf> = Vec::new();
    for folder in launch.ancestors().take_while(|folder| folder.starts_with(top)) {
        let own: Vec<PathBuf> = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]
            .iter()
            .map(|name| folder.join(name))
            .filter(|file| file.exists())
            .collect();
        level.extend(if own.is_empty() { vec![folder.join("AGENTS.md")] } else { own });
    }
    let mut loaded: Vec<PathBuf> = level.iter().filter_map(|file| paths::real(file)).collect();
    for _ in 0..DEPTH {
        let imported = level.iter().flat_map(|file| {
            let content = project.read(file).ok().flatten().unwrap_or_default();
            named(&content)
                .into_iter()
                .filter_map(|name| paths::real(&file.parent()?.join(name)))
                .collect::<Vec<_>>()
        });
        level = imported
            .filter(|file| file.starts_with(&launch) && file.is_file() && !loaded.contains(file))
            .collect();
        loaded.extend(level.iter().cloned());
    }
    loaded
}

/// The paths that `text` imports.
pub fn named(text: &str) -> Vec<String> {
    let lines = lines::scan(text);
    let prose = lines
        .iter()
        .filter(|line| {
            !matches!(line.class, Class::Fenced | Class::Hidden) && line.text.contains('@')
        })
        .flat_map(|line| line.text.split('`').step_by(2));
    prose
        .flat_map(|words| {
            words
                .replace("\\ ", "\0")
                .split_whitespace()
                .filter_map(|word| Some(word.strip_prefix('@')?.replace('\0', " ")))
                .collect::<Vec<_>>()
        })
        .collect()
}

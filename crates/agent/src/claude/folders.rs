//! Where Claude Code keeps its files.

use std::path::{Path, PathBuf};

use memkit_core::{Env, disk};

/// Past this length the client cuts a folder's name and adds a hash of its own.
const MAX_NAME_LENGTH: usize = 200;

/// `~/.claude`, unless the user has moved it.
pub(super) fn home(env: &Env) -> PathBuf {
    env.folder_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| env.home.join(".claude"))
}

/// The folder with a sub-folder for each folder that a session was launched in.
pub(super) fn projects(env: &Env) -> PathBuf {
    home(env).join("projects")
}

/// The name of the sub-folder for `launch`: `/home/sam/my shop` gives `-home-sam-my-shop`.
pub(super) fn slug(launch: &Path) -> String {
    // The client replaces each UTF-16 unit, so an emoji gives two dashes.
    launch
        .to_string_lossy()
        .encode_utf16()
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric))
        .map(|byte| byte.map_or('-', char::from))
        .collect()
}

/// The sub-folders for sessions launched in `launch`. A name that was cut may match several.
pub(super) fn of_launch(env: &Env, launch: &Path) -> Vec<PathBuf> {
    if let Some(named) = named_by_user(env) {
        return vec![named];
    }
    let slug = slug(launch);
    if slug.len() <= MAX_NAME_LENGTH {
        vec![projects(env).join(slug)]
    } else {
        in_or_below(env, launch)
    }
}

/// The user's override for the slug. The client honours it only with `CLAUDE_CONFIG_DIR` set.
pub(super) fn named_by_user(env: &Env) -> Option<PathBuf> {
    env.variable("CLAUDE_CONFIG_DIR")?;
    let name = Path::new(env.variable("CLAUDE_CODE_PROJECT_DIR_NAME")?).file_name()?;
    Some(projects(env).join(name))
}

/// The sub-folders for `launch`, and for what may be folders inside it.
pub(super) fn in_or_below(env: &Env, launch: &Path) -> Vec<PathBuf> {
    let slug = slug(launch);
    let prefix = format!("{}-", &slug[..slug.len().min(MAX_NAME_LENGTH)]);
    disk::entries(&projects(env))
        .filter(|entry| {
            entry.file_name().to_str().is_some_and(|name| name == slug || name.starts_with(&prefix))
        })
        .map(|entry| entry.path())
        .collect()
}

pub(crate) fn transcript_of(env: &Env, launch: &Path, session: &str) -> PathBuf {
    projects(env).join(slug(launch)).join(format!("{session}.jsonl"))
}

/// The folder with the transcripts of the subagents of the session in `transcript`.
pub(super) fn of_subagents(transcript: &Path) -> PathBuf {
    transcript.with_extension("").join("subagents")
}

//! Finds Claude Code's transcripts: `projects/SLUG/SESSION.jsonl` in its folder.

use std::collections::BTreeSet;
use std::fs::{DirEntry, Metadata};
use std::path::{Path, PathBuf};

use memkit_core::{Env, disk};

use super::conversation::Conversation;
use super::info::INFO;
use super::record::{self, ClaudeRecord};
use super::{folders, prompt_outcome, running};
use crate::info::AgentInfo;
use crate::transcript::{
    Message, MessageReader, PromptOutcome, Search, SentPrompt, Transcript, TranscriptFormat, reader,
};

/// A session's first record with a folder is looked for in this much of its start.
const HEAD_BYTES: u64 = 4 << 20;

pub(super) struct ClaudeTranscripts;

impl TranscriptFormat for ClaudeTranscripts {
    fn find(&'static self, env: &Env, search: &mut Search) -> Vec<Transcript> {
        let Some(roots) = search.roots() else {
            let all = disk::entries(&folders::projects(env));
            return all.flat_map(|folder| in_folder(&folder.path())).collect();
        };

        let mut candidates: BTreeSet<PathBuf> =
            roots.iter().flat_map(|root| folders::in_or_below(env, root)).collect();
        let named = folders::named_by_user(env);
        candidates.extend(named.clone());

        let mut found = Vec::new();
        for folder in candidates {
            let is_exact = roots.iter().any(|root| folder.ends_with(folders::slug(root)));
            let is_ours = |transcript: &Transcript| match self.launch_folder(&transcript.path) {
                Some(launch) if search.covers(&launch) => true,
                // `app/web` and `app-web` get the same name, and so do `客户甲` and `客户乙`. But a
                // folder that was renamed after a move holds sessions of the old place.
                Some(launch) => is_exact && !folder.ends_with(folders::slug(&launch)),
                None => is_exact || named.as_ref() == Some(&folder),
            };
            found.extend(in_folder(&folder).filter(is_ours));
        }
        found
    }

    fn message(&self, line: &[u8]) -> Option<Message> {
        record::message(line)
    }

    fn reader<'a>(&'a self, path: &'a Path, from: u64) -> MessageReader<'a> {
        let mut conversation = Conversation::new(path, from);
        Box::new(move |offset, line| conversation.message(offset, line))
    }

    fn failed_call(&self, line: &[u8]) -> Option<String> {
        memchr::memmem::find(line, br#""is_error":true"#)?;
        let record: serde_json::Value = serde_json::from_slice(line).ok()?;
        let mut results = record["message"]["content"].as_array()?.iter();
        Some(results.find(|result| result["is_error"] == true)?["tool_use_id"].as_str()?.to_owned())
    }

    fn bare_command(&self, line: &[u8]) -> Option<Message> {
        record::bare_command(line)
    }

    fn subagents(&self, path: &Path) -> Vec<PathBuf> {
        disk::entries(&folders::of_subagents(path)).map(|entry| entry.path()).collect()
    }

    fn is_running(&self, env: &Env, transcript: &Transcript) -> bool {
        running::is_running(env, transcript)
    }

    fn agent(&self) -> &'static AgentInfo {
        &INFO
    }

    fn resume_prefix(&self) -> &'static str {
        "claude --resume "
    }

    fn launch_folder(&self, path: &Path) -> Option<PathBuf> {
        reader::find_map(path, 0..HEAD_BYTES, |_, line| {
            Some(PathBuf::from(&*ClaudeRecord::parse(line)?.cwd?))
        })
    }

    fn is_headless(&self, path: &Path) -> bool {
        let first = reader::find_map(path, 0..HEAD_BYTES, |_, line| {
            let record = ClaudeRecord::parse(line).filter(|record| record.cwd.is_some())?;
            Some(record.entrypoint.is_some_and(|entrypoint| entrypoint.starts_with("sdk-")))
        });
        first == Some(true)
    }

    fn prompt_outcome(&self, path: &Path, prompt: SentPrompt) -> PromptOutcome {
        prompt_outcome::of_prompt(path, prompt)
    }
}

fn in_folder(folder: &Path) -> impl Iterator<Item = Transcript> + use<> {
    disk::entries(folder).filter_map(|entry| transcript(&entry))
}

fn transcript(entry: &DirEntry) -> Option<Transcript> {
    let name = entry.file_name();
    // Older clients keep their subagents' transcripts here too.
    let id = name.to_str()?.strip_suffix(".jsonl").filter(|id| !id.starts_with("agent-"))?;
    Some(Transcript {
        path: entry.path(),
        id: id.to_owned(),
        metadata: entry.metadata().ok().filter(Metadata::is_file)?,
        format: &ClaudeTranscripts,
    })
}

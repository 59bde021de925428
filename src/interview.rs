//! The six questions with which a `seed` pack starts.

use anyhow::Result;
use dialoguer::Input;
use memkit_kit::setup::Answers;
use memkit_pack::format::note;

/// A job description that contains one of these may name several roles.
const ROLE_SEPARATORS: [&str; 5] = [" and ", ",", ";", "/", " & "];

pub(crate) fn ask() -> Result<Answers> {
    let project = required("1/6 The project, in one line")?;
    let name = required("2/6 The assistant's name")?;
    let short_name = Input::new()
        .with_prompt("    A short name for its file")
        .default(note::slug(&name))
        .interact_text()?;

    Ok(Answers {
        project,
        name,
        short_name,
        owner: required("    Your name, as its owner")?,
        mandate: mandate()?,
        access: list("4/6 What it has access to (Enter to skip)", &[';'])?,
        sections: list("5/6 Reference sections it should have, with commas between", &[',', ';'])?,
        phase: optional("6/6 What is known already. The phase")?,
        scope: list("    The scope, with ; between items", &[';'])?,
        flags: list("    Open flags", &[';'])?,
        decisions: list("    Decisions", &[';'])?,
    })
}

fn mandate() -> Result<String> {
    let job = required("3/6 Its job, in one sentence")?;
    if !ROLE_SEPARATORS.iter().any(|separator| job.contains(separator)) {
        return Ok(job);
    }
    let first = optional("    If that is several roles, which one wins? (Enter if it is one)")?;
    if first.is_empty() {
        return Ok(job);
    }
    Ok(format!(
        "{}. Where these roles conflict, this one wins: {first}.",
        job.trim_end_matches('.')
    ))
}

fn required(question: &str) -> Result<String> {
    Ok(Input::new().with_prompt(question).interact_text()?)
}

fn optional(question: &str) -> Result<String> {
    let answer: String = Input::new().with_prompt(question).allow_empty(true).interact_text()?;
    Ok(answer.trim().to_owned())
}

/// Asks an optional question, and splits the answer at `separators`.
fn list(question: &str, separators: &[char]) -> Result<Vec<String>> {
    let answer = optional(question)?;
    let parts = answer.split(separators).map(str::trim).filter(|part| !part.is_empty());
    Ok(parts.map(str::to_owned).collect())
}

//! The six questions with which a `seed` pack starts.

use anyhow::Result;
use dialoguer::Input;
use memkit_kit::seed::Answers;

fn required(question: &str) -> Result<String> {
    Ok(Input::new().with_prompt(question).interact_text()?)
}

/// The parts of an answer that may be left empty.
fn list(question: &str, separators: &[char]) -> Result<Vec<String>> {
    let answer: String = Input::new().with_prompt(question).allow_empty(true).interact_text()?;
    Ok(answer
        .split(separators)
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .map(str::to_owned)
        .collect())
}

pub(crate) fn ask() -> Result<Answers> {
    let project = required("1/6 The project, in one line")?;
    let name = required("2/6 The assistant's name")?;
    let short_name = Input::new()
        .with_prompt("    A short name for its file")
        .default(memkit_pack::note::slug(&name))
        .interact_text()?;
    let owner = required("    Your name, as its owner")?;
    let mut mandate = required("3/6 Its job, in one sentence")?;
    if [" and ", ",", ";", "/", " & "].iter().any(|joint| mandate.contains(joint)) {
        let first =
            list("    If that is several roles, which one wins? (Enter if it is one)", &[])?.pop();
        mandate = first.map_or(mandate.clone(), |first| {
            format!(
                "{}. Where these roles conflict, this one wins: {first}.",
                mandate.trim_end_matches('.')
            )
        });
    }
    Ok(Answers {
        project,
        name,
        short_name,
        owner,
        mandate,
        access: list("4/6 What it has access to (Enter to skip)", &[';'])?,
        sections: list("5/6 Reference sections it should have, with commas between", &[',', ';'])?,
        phase: list("6/6 What is known already. The phase", &[])?.pop().unwrap_or_default(),
        scope: list("    The scope, with ; between items", &[';'])?,
        flags: list("    Open flags", &[';'])?,
        decisions: list("    Decisions", &[';'])?,
    })
}

//! Says in words what a check has matched, so that the agent knows what to change.

use memkit_core::{ANY_COMMAND, Check, StepKind, StepPattern, TextPattern, secrets, text};

use super::matching::Hit;

const VALUE_UNITS: usize = 80;

/// For example: the command `git push`, with no run of `pnpm lint` since the last edit.
pub(super) fn describe(check: &Check, pattern: &StepPattern, hit: &Hit) -> String {
    let subject = quoted(&hit.subject);
    let mut words = match pattern.kind {
        StepKind::Run if hit.subject == ANY_COMMAND => "the command".to_owned(),
        StepKind::Run => format!("the command {subject}"),
        StepKind::Edit => format!("the edit of {subject}"),
        StepKind::Create => format!("writing {subject}"),
        StepKind::Read => format!("reading {subject}"),
        StepKind::Tool => format!("the call of {subject}"),
        StepKind::Reply if pattern.is_about_text() => "the reply".to_owned(),
        StepKind::Reply | StepKind::Prompt => "the end of the turn".to_owned(),
    };
    if let Some(excerpt) = &hit.excerpt {
        words += &format!(", with `{excerpt}`");
    }
    if !pattern.lacks.is_empty() {
        words += &format!(", without {}", any_of(pattern.lacks.iter().map(TextPattern::as_str)));
    }
    if !check.after.is_empty() {
        let steps: Vec<String> = check.after.iter().map(name).collect();
        words += &format!(", after the {}", steps.join(" or the "));
    }
    for step in &check.unless {
        let since =
            if step.kind == StepKind::Run { " that passed since the last edit" } else { "" };
        words += &format!(", with no {}{since}", name(step));
    }
    words
}

/// A noun for the steps that `pattern` matches, with no article.
fn name(pattern: &StepPattern) -> String {
    let values = any_of(pattern.values.iter().map(String::as_str));
    let mut name = match pattern.kind {
        StepKind::Run if pattern.values == [ANY_COMMAND] => "command".to_owned(),
        StepKind::Run => format!("run of {values}"),
        StepKind::Edit => format!("edit of {values}"),
        StepKind::Create => format!("writing of {values}"),
        StepKind::Read => format!("reading of {values}"),
        StepKind::Tool => format!("call of {values}"),
        StepKind::Reply => "reply".to_owned(),
        StepKind::Prompt => "prompt in this turn".to_owned(),
    };
    if !pattern.has.is_empty() {
        name += &format!(" matching {}", any_of(pattern.has.iter().map(TextPattern::as_str)));
    }
    if !pattern.lacks.is_empty() {
        name += &format!(" lacking {}", any_of(pattern.lacks.iter().map(TextPattern::as_str)));
    }
    name
}

fn any_of<'a>(values: impl Iterator<Item = &'a str>) -> String {
    values.map(quoted).collect::<Vec<_>>().join(" or ")
}

fn quoted(value: &str) -> String {
    format!("`{}`", text::truncate(&text::one_line(&secrets::mask(value)), VALUE_UNITS))
}

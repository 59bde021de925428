//! `memkit cue`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use memkit_core::{Effect, Entry, Guard, ListKey, Selector, When, text};
use memkit_kit::learning::tend;
use memkit_kit::ops::cue::{self, Request};
use memkit_pack::syntax::{checks, mentions};
use serde::de::Error as _;
use serde_json::{Map, Value, from_value};

use crate::arguments::{self, Checks, DryRun, Format, Matching};
use crate::context::Context;
use crate::{json, output};

const JSON_EXAMPLE: &str = concat!(
    r#"{"a.md": {"cues": ["…"], "commands": ["git push"], "paths": ["db/**"], "guard": "once"}, "#,
    r#""b.md": {"always": true}, "c.md": ["a cue", "another"]}"#
);

/// `--missing` stops at about this many bytes, since an agent's shell cuts longer output.
const PAGE_BYTES: usize = 26_000;
/// How much of each note's text `--missing` prints.
const TEXT_UNITS: usize = 500;
const MAX_MENTIONS: usize = 6;

/// Say when notes apply: on cues, at commands or paths, or always
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit cue memory/use-pnpm.md \"add a package\" \"install the dependencies\"
  memkit cue memory/use-pnpm.md --command \"npm install\" --guard once
  memkit cue --missing
  memkit cue --from upkeep.json")]
pub(crate) struct Args {
    /// The note: its path, or words that match only it
    #[arg(required_unless_present_any = ["from", "missing"])]
    id: Option<String>,
    /// What the user might type when it matters, or - for one a line on standard input
    #[arg(value_name = "CUE")]
    cues: Vec<String>,
    #[command(flatten)]
    matching: Matching,
    /// Words that always bring it up. Repeatable
    #[arg(long = "keyword", value_name = "WORDS")]
    keywords: Vec<String>,
    /// Stop the first matching call, so that the note is read before it. Only once is taken
    #[arg(long)]
    guard: Option<Guard>,
    #[command(flatten)]
    checks: Checks,
    /// Make it a standing rule: every session and every subagent starts with it
    #[arg(long)]
    always: bool,
    /// A JSON object that says for each ID when it applies: a file, the text, or - for stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = NOTE_ARGS, conflicts_with = "missing")]
    from: Option<PathBuf>,
    /// Show the notes that have no cues, and the form that --from takes
    #[arg(long, conflicts_with_all = NOTE_ARGS)]
    missing: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    format: Format,
}

/// The arguments that describe a single note.
const NOTE_ARGS: [&str; 7] = ["id", "paths", "commands", "keywords", "guard", "checks", "always"];

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let (always, guard, checks) = (self.always, self.guard, self.checks.into());
        let when = When { always, guard, checks, ..self.matching.into() };

        let requests = match (self.id, self.from) {
            (Some(id), _) => {
                let when = when
                    .with(ListKey::Cues, cue_lines(self.cues)?)
                    .with(ListKey::Keywords, self.keywords);
                vec![Request { note: Selector::new(&id), when }]
            }
            (None, Some(file)) => read_requests(context, &file)?,
            (None, None) => return show_missing(context, self.format),
        };
        context.write(self.dry_run, |kit, transaction| cue::cue(kit, transaction, &requests))
    }
}

fn cue_lines(cues: Vec<String>) -> Result<Vec<String>> {
    let lines = arguments::text_or_stdin(cues.join("\n"))?;
    Ok(lines.lines().map(str::to_owned).collect())
}

fn read_requests(context: &Context, file: &Path) -> Result<Vec<Request>> {
    let argument = file.to_string_lossy();
    let (name, content) = match argument.trim_start() {
        object if object.starts_with('{') => ("the text after --from", object.to_owned()),
        arguments::STDIN => ("standard input", arguments::stdin()?),
        name => (name, context.file(file)?),
    };
    let by_id: Map<String, Value> = serde_json::from_str(&content)
        .with_context(|| format!("{name} is not a file of cues; write it as {JSON_EXAMPLE}"))?;

    let mut requests = Vec::new();
    for (id, value) in by_id {
        let when = parse_when(value).map_err(|error| {
            anyhow!("{name}: `{id}` can't be read: {error}; write it as {JSON_EXAMPLE}")
        })?;
        requests.push(Request { note: Selector::new(&id), when });
    }
    Ok(requests)
}

/// Parses one note's value in a file for `--from`: a list of cues, or an object. A key whose value
/// is `null`, `false` or `""` is ignored.
fn parse_when(value: Value) -> serde_json::Result<When> {
    if value.is_array() {
        return Ok(When::of(ListKey::Cues, from_value(value)?));
    }
    let lists = || ListKey::all().filter(|key| key.spec().effect != Effect::Excludes);
    let mut object: Map<String, Value> = from_value(value)?;
    object.retain(|_, value| !value.is_null() && *value != false && *value != "");

    let mut when = When::default();
    for (name, value) in object {
        match (name.as_str(), lists().find(|key| key.spec().key == name)) {
            (_, Some(key)) => when[key] = from_value(value)?,
            ("guard", _) => when.guard = from_value(value)?,
            ("checks", _) => when.checks = checks::from_value(&value),
            ("always", _) => when.always = from_value(value)?,
            _ => {
                let lists = lists().map(|key| key.spec().key).collect::<Vec<_>>().join("`, `");
                return Err(serde_json::Error::custom(format!(
                    "unknown field `{name}`, expected one of `{lists}`, `guard`, `checks`, `always`"
                )));
            }
        }
    }
    Ok(when)
}

fn show_missing(context: &Context, format: Format) -> Result<()> {
    let entries = cue::missing(&context.kit())?;
    if format.json {
        return output::json(&json::entries(&entries));
    }
    if entries.is_empty() {
        output::line("Every note has cues.");
        return Ok(());
    }

    let mut bytes = 0;
    let mut rest = entries.iter();
    while bytes < PAGE_BYTES
        && let Some(entry) = rest.next()
    {
        let details = details(entry);
        bytes += entry.id.path.len() + entry.title.len() + details.len();
        output::heading(entry);
        output::text(&details);
    }

    output::line(&format!(
        "\nSay when each applies with `{} cue --from 'JSON'`, in this form:\n{JSON_EXAMPLE}\n{}",
        context.project.level().program(),
        tend::ADVICE.trim_end()
    ));
    if rest.len() > 0 {
        let more = text::count(rest.len(), "more note");
        output::line(&format!("Then run this again, for {more}."));
    }
    Ok(())
}

/// What the note is about, and what its triggers could be.
fn details(entry: &Entry) -> String {
    let mut excerpt = text::one_line(&entry.body);
    if !excerpt.starts_with(entry.summary.trim_end_matches('…')) {
        excerpt = format!("{} | {excerpt}", text::one_line(&entry.summary));
    }
    let mut details = format!("    {}\n", text::truncate(&excerpt, TEXT_UNITS));

    for (label, mut values) in [
        ("names the commands", mentions::commands(&entry.body)),
        ("names the paths", mentions::paths(&entry.body)),
        ("has the commands", entry.when[ListKey::Commands].clone()),
        ("has the paths", entry.when[ListKey::Paths].clone()),
    ] {
        values.truncate(MAX_MENTIONS);
        if !values.is_empty() {
            details += &format!("    {label}: {}\n", values.join(", "));
        }
    }
    details
}

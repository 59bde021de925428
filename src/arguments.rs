//! The options that several commands share, and text that may come from standard input.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use memkit_agent::Agent;
use memkit_core::{Check, Hint, ListKey, When, disk, limits, text, usage};
use memkit_pack::Audience;
use memkit_pack::syntax::checks;

/// The argument that stands for standard input.
pub(crate) const STDIN: &str = "-";
/// Subcommands of other tools. As the text of an entry, such a word is a mistake.
const SUBCOMMANDS: [&str; 14] = [
    "list", "ls", "show", "view", "status", "help", "all", "tail", "last", "recent", "search",
    "add", "edit", "undo",
];

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct DryRun {
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Approval {
    /// Write without asking
    #[arg(long, short)]
    pub yes: bool,
    #[command(flatten)]
    pub dry_run: DryRun,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Private {
    /// Keep it out of the repository, for you alone
    #[arg(long)]
    private: bool,
}

/// The triggers that notes and open items share.
#[derive(clap::Args)]
pub(crate) struct Matching {
    /// Files that bring it up, such as 'src/billing/**'. Repeatable
    #[arg(long = "path", value_name = "GLOB")]
    paths: Vec<String>,
    /// A command that brings it up, such as 'git push'. Repeatable
    #[arg(long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
}

#[derive(clap::Args)]
pub(crate) struct Checks {
    /// Stop a step by its text or its order, such as '{at: {run: git push}, unless: {run: make}}'.
    /// Repeatable
    #[arg(long = "check", value_name = "YAML", allow_hyphen_values = true)]
    checks: Vec<String>,
}

impl From<Checks> for Vec<Check> {
    fn from(given: Checks) -> Self {
        given.checks.iter().flat_map(|text| checks::read_given(text)).collect()
    }
}

impl From<Matching> for When {
    fn from(Matching { paths, commands }: Matching) -> Self {
        Self::of(ListKey::Paths, paths).with(ListKey::Commands, commands)
    }
}

impl From<Private> for Audience {
    fn from(Private { private }: Private) -> Self {
        if private { Self::Private } else { Self::Shared }
    }
}

impl Approval {
    /// Whether to write without asking.
    pub(crate) fn is_given(self) -> bool {
        self.yes && !self.dry_run.is_on()
    }
}

impl DryRun {
    pub(crate) fn is_on(self) -> bool {
        self.dry_run
    }
}

/// `argument`, or standard input where it is `-`.
pub(crate) fn text_or_stdin(argument: String) -> Result<String> {
    if argument == STDIN { stdin() } else { Ok(argument) }
}

pub(crate) fn optional_text(argument: Option<String>) -> Result<Option<String>> {
    argument.map(text_or_stdin).transpose()
}

/// Like [`text_or_stdin`], for text that may start with a dash. Refuses a mistyped option such as
/// `--dryrun`, and a guessed subcommand as in `memkit wait list`.
pub(crate) fn free_text(argument: String) -> Result<String> {
    if let Some(flag) = argument.strip_prefix("--")
        && flag.starts_with(char::is_alphabetic)
        && !flag.contains(char::is_whitespace)
    {
        usage!(
            "unexpected option `{argument}`; see --help, or give such text with `-` on standard \
            input"
        );
    }
    if SUBCOMMANDS.contains(&argument.to_lowercase().as_str()) {
        usage!(
            "`{argument}` would be saved as the text. To look, use {} or {}; to save just that \
            word, give it with `-` on standard input",
            Hint::run("list"),
            Hint::run("show")
        );
    }
    text_or_stdin(argument)
}

/// Returns the note if `argument` is a whole one, or is `-`. PowerShell has no heredoc, and a pipe
/// isn't covered by the pre-approved rules, so there the note is the argument itself.
pub(crate) fn whole_note(argument: &str) -> Result<Option<String>> {
    if argument == STDIN {
        return stdin().map(Some);
    }
    // Front matter starts with dashes, so clap lets a mistyped option through too.
    let name = argument.split('=').next().unwrap_or(argument);
    let is_word = name.trim_start_matches('-').starts_with(char::is_alphabetic);
    if name.starts_with('-') && is_word && !name.contains(char::is_whitespace) {
        usage!("unexpected option `{name}`; see --help");
    }
    let note = argument.trim();
    let has_parts = note.starts_with("---") || note.starts_with("# ") || note.contains("**Why");
    Ok((has_parts && note.contains('\n')).then(|| text::unindented(&text::unix_lines(argument))))
}

pub(crate) fn stdin() -> Result<String> {
    let mut bytes = Vec::new();
    let mut limited = io::stdin().take(limits::NOTE_BYTES + 1);
    limited.read_to_end(&mut bytes).context("can't read standard input")?;
    ensure!(
        bytes.len() as u64 <= limits::NOTE_BYTES,
        "standard input is larger than the limit of 4 MiB; keep what matters, and leave the bulk \
        in a file of its own"
    );
    Ok(unindent_heredoc(&disk::decode_whole(&bytes, "standard input")?))
}

/// Unindents a heredoc that was copied from a list or from our help. Its `EOF` is then indented
/// too, so the shell passes that on as a last line, which is dropped here.
fn unindent_heredoc(input: &str) -> String {
    let (above, last) = input.trim_end().rsplit_once('\n').unwrap_or_default();
    let has_end_mark = last.trim_start() == "EOF" && last != "EOF" && !above.contains("<<");
    text::unindented(if has_end_mark { above } else { input })
}

/// The clap parser for `--agent NAME`.
pub(crate) fn agent() -> impl TypedValueParser<Value = &'static dyn Agent> {
    let names = PossibleValuesParser::new(memkit_agent::ALL.iter().map(|agent| agent.id()));
    names.map(|name| memkit_agent::named(&name).unwrap_or(memkit_agent::DEFAULT))
}

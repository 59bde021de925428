//! What a shell command writes into a file, where the line shows it.

use std::rc::Rc;

use memkit_core::SearchedText;

use super::options::{Arguments, is_listed};
use super::split::SimpleCommand;

/// How one command of a line writes a file.
#[derive(Clone, Default)]
pub struct Writing {
    /// Which of the line's commands it is.
    pub position: u32,
    /// Whether the file is written whole, as by `>` and not `>>`.
    pub is_whole: bool,
    pub text: Option<Rc<SearchedText<'static>>>,
}

impl Writing {
    /// How `program` writes the files that it changes, given its standard `input`.
    pub(super) fn by(program: &str, arguments: &[String], input: Option<&str>) -> Self {
        let parsed = || Arguments::parse(arguments, "-e --expression");
        let (is_whole, text) = match program {
            "tee" | "sponge" => (!parsed().has("-a --append"), input.map(str::to_owned)),
            "sed" | "gsed" | "perl" => (false, replacements(&parsed())),
            _ => (is_listed("cp mv install touch", program), None),
        };
        Self { is_whole, ..Self::of_text(text) }
    }

    pub(super) fn of_text(text: Option<String>) -> Self {
        Self { text: text.map(|text| Rc::new(SearchedText::new(text))), ..Self::default() }
    }
}

/// What `echo git push` or `cat <<EOF` prints.
pub(super) fn printed_by(simple: &SimpleCommand) -> Option<String> {
    let (program, arguments) = simple.words.split_first()?;
    match program.as_str() {
        "echo" | "printf" => {
            Some(arguments.join(" ").trim_start_matches("-e ").replace("\\n", "\n"))
        }
        "cat" => simple.input.clone(),
        _ => None,
    }
}

/// The NEW of each `s/OLD/NEW/` in the scripts of `sed` or `perl`, and the line of a `3a LINE`.
fn replacements(parsed: &Arguments) -> Option<String> {
    let mut scripts: Vec<&str> = parsed.values("-e --expression").collect();
    if scripts.is_empty() {
        scripts.extend(parsed.operands.iter().find(|word| !word.is_empty()));
    }
    let mut texts = Vec::new();
    for mut script in scripts {
        while let Some((text, rest)) = first_replacement(script) {
            texts.push(text.replace("\\n", "\n").replace('\\', ""));
            script = rest;
        }
    }
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// The text that the script's first command puts in, and the commands behind that.
fn first_replacement(script: &str) -> Option<(&str, &str)> {
    let mut command = script;
    loop {
        command = command.trim_start_matches(|ch: char| ch.is_ascii_digit() || " ,$".contains(ch));
        let Some(address) = command.strip_prefix('/') else { break };
        command = split_at_unescaped(address, '/')?.1;
    }
    if let Some(line) = command.strip_prefix(['a', 'i', 'c']) {
        return Some((line.trim_start_matches(['\\', '\n', ' ']), ""));
    }
    let mut rest = command.strip_prefix('s')?.chars();
    let delimiter = rest.next()?;
    let (_old, rest) = split_at_unescaped(rest.as_str(), delimiter)?;
    let (new, flags) = split_at_unescaped(rest, delimiter)?;
    Some((new, flags.split_once([';', '\n']).map_or("", |(_, rest)| rest)))
}

fn split_at_unescaped(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let (at, mark) = text.match_indices(delimiter).find(|(at, _)| !text[..*at].ends_with('\\'))?;
    Some((&text[..at], &text[at + mark.len()..]))
}

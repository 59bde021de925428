//! What a pattern such as `git push --force` asks of a command.

use memkit_core::glob;

use super::commands::{Command, Commands, program_name};
use super::options::{is_listed, is_option, may_take_value};
use super::split::is_assignment;

/// Whether the shell `line` would run what `pattern` names.
pub fn line_runs(line: &str, pattern: &str) -> bool {
    matches(pattern, &Commands::parse(line))
}

/// Whether one of `commands` is the program of `pattern`, with the pattern's other words first and
/// its options anywhere.
pub(crate) fn matches(pattern: &str, commands: &Commands) -> bool {
    let pattern = shlex::split(pattern).unwrap_or_default();
    let Some((program, rest)) = pattern.split_first() else { return false };
    let (options, operands): (Vec<&str>, Vec<&str>) = rest
        .iter()
        .map(String::as_str)
        .filter(|word| *word != "*")
        .partition(|word| is_option(word));

    let program = program_name(program);
    // A guard must hold even on a line too large to parse, so it is enough that the words occur.
    if let Some(line) = &commands.unparsed_line
        && pattern.iter().flat_map(|word| word.split('*')).all(|word| line.contains(word))
    {
        return true;
    }
    let is_about_help = options.iter().any(|option| is_listed("--help -help -h --version", option));
    commands.all.iter().any(|command| {
        word_matches(&program, &command.program)
            && (is_about_help || !asks_for_help(command))
            && options.iter().all(|option| has_option(&command.arguments, option))
            && has_operands(command, &operands)
    })
}

/// `git push --help`, but not `git commit -m --help`. To most programs `-h` means something else.
fn asks_for_help(Command { program, arguments }: &Command) -> bool {
    let words = arguments.split(|word| word == "--").next().unwrap_or_default();
    let is_help = |at: usize| {
        is_listed("--help -help", &words[at])
            || words[at] == "-h" && is_listed("git npm cargo", program)
    };
    words == ["--version"]
        || (0..words.len())
            .any(|at| is_help(at) && (at == 0 || !is_listed("-m -e -c --message", &words[at - 1])))
}

/// `make` runs each of its targets, so there they may stand anywhere.
fn has_operands(Command { program, arguments }: &Command, operands: &[&str]) -> bool {
    if program == "make" {
        let is_target = |at: usize| at == 0 || !is_listed("-C -f", &arguments[at - 1]);
        let has_target = |wanted: &&str| {
            (0..arguments.len()).any(|at| is_target(at) && word_matches(wanted, &arguments[at]))
        };
        return operands.iter().all(has_target);
    }
    starts_with(arguments, operands)
}

/// A `*` in `wanted` stands for anything, slashes too. `prisma` fits `prisma@latest`.
fn word_matches(wanted: &str, word: &str) -> bool {
    let is_version = |rest: &str| {
        rest.strip_prefix('@')
            .is_some_and(|tag| is_listed("latest next", tag) || tag.starts_with(char::is_numeric))
    };
    word.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || is_version(rest))
        || wanted.contains('*')
            && glob::matches(&wanted.replace('/', "\0"), &word.replace('/', "\0"))
}

/// The letters of up to four short options in one word, such as `-rf`.
fn short_letters(word: &str) -> Option<&str> {
    let letters = word.strip_prefix('-')?;
    let is_short = (1..=4).contains(&letters.len())
        && letters.chars().all(|letter| letter.is_ascii_alphabetic());
    is_short.then_some(letters)
}

/// `--env` is found in `--env=prod`, and `-rf` in `-fr` and in `-r -f`.
fn has_option(arguments: &[String], option: &str) -> bool {
    let is_match = |word: &String| {
        word_matches(option, word)
            || word.strip_prefix(option).is_some_and(|rest| rest.starts_with('='))
    };
    if arguments.iter().any(is_match) {
        return true;
    }

    let Some(wanted) = short_letters(option) else { return false };
    let given: String = arguments.iter().filter_map(|word| short_letters(word)).collect();
    wanted.chars().all(|letter| given.contains(letter))
}

/// Whether `operands` come first among the `arguments` that are no options.
fn starts_with(arguments: &[String], operands: &[&str]) -> bool {
    let mut found = 0;
    for (at, word) in arguments.iter().enumerate() {
        if found == operands.len() {
            break;
        }
        let previous = if at == 0 { "" } else { &arguments[at - 1] };
        // As git and make use `-C` and `-c`: in `git -C push status`, `push` is a folder.
        let is_value = found == 0 && matches!(previous, "-C" | "-c");
        if is_option(word) || is_value {
            continue;
        }

        if word_matches(operands[found], word) {
            found += 1;
        } else if !may_stand_between(word, previous) {
            return false;
        }
    }
    found == operands.len()
}

/// An option's value, `ENV=prod`, or the `+nightly` of cargo. `run` is a subcommand after any
/// option.
fn may_stand_between(word: &str, previous: &str) -> bool {
    may_take_value(previous) && !is_listed("run run-script help", word)
        || is_assignment(word)
        || word.starts_with('+')
}

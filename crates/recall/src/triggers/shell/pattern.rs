//! What a pattern such as `git push --force` asks of a command.

use super::commands::{Commands, program_name};

/// Whether `pattern` could match `line` at all, which spares most calls the parser.
pub(crate) fn may_match(pattern: &str, line: &str) -> bool {
    let Some(program) = pattern.split_whitespace().next() else { return false };
    // Quotes and backslashes can hide a name, as in `g'it'`.
    program.contains(['*', '"', '\''])
        || line.contains(['\\', '"', '\''])
        || line.contains(program_name(program))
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

    commands.all.iter().any(|command| {
        fits(program_name(program), &command.program)
            && options.iter().all(|option| has_option(&command.arguments, option))
            && starts_with(&command.arguments, &operands)
    })
}

/// A `*` in `wanted` stands for anything, slashes too.
fn fits(wanted: &str, word: &str) -> bool {
    wanted == word
        || wanted.contains('*')
            && fast_glob::glob_match(wanted.replace('/', "\0"), word.replace('/', "\0"))
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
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
    let is_it = |word: &String| {
        fits(option, word) || word.strip_prefix(option).is_some_and(|rest| rest.starts_with('='))
    };
    if arguments.iter().any(is_it) {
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

        if fits(operands[found], word) {
            found += 1;
        } else if !may_take_value(previous) {
            return false;
        }
    }
    found == operands.len()
}

/// The word after `--git-dir` may be its value. That after `--git-dir=x` or `--no-pager` isn't.
fn may_take_value(word: &str) -> bool {
    is_option(word) && !word.contains('=') && !word.starts_with("--no-")
}

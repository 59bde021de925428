//! What a pattern such as `git push --force` asks of a command.

use std::cell::LazyCell;

use memkit_core::CommandPattern;

use super::commands::{Command, Commands, program_name};
use super::location::{Locate, WantedFolder};
use super::options::{Arguments, is_listed, is_option, may_take_value, starts_with, word_matches};
use super::spellings;

/// Whether the shell `line` would run what `pattern` names.
pub fn line_runs(line: &str, pattern: &str) -> bool {
    !positions(pattern, &Commands::parse(line), None).is_empty()
}

/// Which of `commands` are the program of `pattern`, with the pattern's other words first and its
/// options anywhere, in any of their spellings.
pub(crate) fn positions(pattern: &str, commands: &Commands, locate: Option<&Locate>) -> Vec<u32> {
    if is_about_another_program(pattern, commands) {
        return Vec::new();
    }
    let pattern = CommandPattern::parse(pattern).words;
    let Some((program, arguments)) = pattern.split_first() else { return Vec::new() };
    // A guard must hold even on a line too large to parse, so it is enough that the words occur.
    if let Some(line) = &commands.unparsed_line
        && pattern.iter().flat_map(|word| word.split('*')).all(|word| line.contains(word))
    {
        return vec![commands.next_position()];
    }

    let named = Command::new(program, arguments);
    let folder = WantedFolder::of(program);
    let words: Vec<&str> =
        [&named.program].into_iter().chain(arguments).map(String::as_str).collect();
    let others = spellings::of_pattern(&words);
    let is_about_help = words.iter().any(|word| is_listed("--help -help -h --version", word));
    let is_in_folder = |command: &Command| {
        folder.as_ref().is_none_or(|folder| folder.holds(command.file.as_ref(), locate))
    };
    commands.positions_where(|command| {
        (fits(&words, command) && is_in_folder(command)
            || others.iter().any(|other| {
                fits(other, command) && (other[0] != words[0] || is_in_folder(command))
            }))
            && (is_about_help || !asks_for_help(command))
            && (!command.is_rehearsal() || named.is_rehearsal())
    })
}

/// Most patterns start with the plain name of a program that isn't run, and needn't be parsed.
fn is_about_another_program(pattern: &str, commands: &Commands) -> bool {
    let name = pattern.split(' ').next().unwrap_or(pattern);
    let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !is_plain || commands.unparsed_line.is_some() {
        return false;
    }
    let name = program_name(name);
    commands.all.iter().all(|command| command.program != name) && !spellings::has_other_name(&name)
}

/// Whether `command` has the `words` of a pattern, of which the first is a program's name.
fn fits(words: &[&str], command: &Command) -> bool {
    if !word_matches(words[0], &command.program) {
        return false;
    }
    // Most patterns have no option.
    let options = LazyCell::new(|| Options::of(command));
    if !words[1..].iter().all(|word| !is_option(word) || options.has(word)) {
        return false;
    }
    // A word behind an option is an operand, or that option's value, which may stand anywhere.
    let (mut operands, mut without_values) = (Vec::new(), Vec::new());
    for &[previous, word] in words.array_windows().filter(|[_, word]| !is_option(word)) {
        operands.push(word);
        if word == "*" || !may_take_value(previous) || !options.has_value(previous, word) {
            without_values.push(word);
        }
    }
    has_operands(command, &operands) || has_operands(command, &without_values)
}

/// `git push --help`, but not `git commit -m --help`. To most programs `-h` means something else.
fn asks_for_help(Command { program, arguments, .. }: &Command) -> bool {
    let words = arguments.split(|word| word == "--").next().unwrap_or_default();
    let is_help = |at: usize| {
        is_listed("--help -help", &words[at])
            || words[at] == "-h" && is_listed("git npm cargo", program)
    };
    words == ["--version"]
        || (0..words.len())
            .any(|at| is_help(at) && (at == 0 || !is_listed("-m -e -c --message", &words[at - 1])))
}

/// A program such as `make` runs each of its goals, so there they may stand anywhere.
fn has_operands(Command { program, arguments, .. }: &Command, operands: &[&str]) -> bool {
    let is_match = |wanted: &str, word: &str| {
        word_matches(wanted, word) || word_matches(wanted, spellings::unqualified(program, word))
    };
    let Some(value_options) = spellings::goal_runner(program) else {
        return starts_with(arguments, operands, is_match);
    };
    let goals = Arguments::parse(arguments, value_options).operands;
    operands.iter().all(|wanted| *wanted == "*" || goals.iter().any(|goal| is_match(wanted, goal)))
}

/// The options of one command.
struct Options<'a> {
    arguments: &'a [String],
    /// The arguments that stand for long options in this command, each with those options.
    long_options: Vec<(&'static str, &'static str)>,
}

impl<'a> Options<'a> {
    fn of(Command { program, arguments, .. }: &'a Command) -> Self {
        Self { arguments, long_options: spellings::long_options(program, arguments) }
    }

    /// `--env` is found in `--env=prod`, and `-rf` in `-fr`, `-r -f` and `--recursive --force`.
    fn has(&self, option: &str) -> bool {
        if let Some((name, value)) = option.split_once('=') {
            return self.has_as_written(option) || self.has_value(name, value);
        }
        self.has_in_any_spelling(option)
            || short_letters(option).is_some_and(|letters| {
                letters.chars().all(|letter| self.has_in_any_spelling(&format!("-{letter}")))
            })
    }

    fn has_in_any_spelling(&self, option: &str) -> bool {
        let is_given = |long: &str| {
            let mut others = self.long_options.iter().filter(|(_, all)| is_listed(all, long));
            self.has_as_written(long) || others.any(|(other, _)| self.has_as_written(other))
        };
        self.has_as_written(option) || self.long_form(option).split(' ').all(is_given)
    }

    fn has_as_written(&self, option: &str) -> bool {
        let letter = short_letters(option).filter(|letters| letters.len() == 1);
        self.arguments.iter().any(|word| {
            // A message such as `+1 for this` is no refspec.
            word_matches(option, word) && (is_option(word) || !word.contains(' '))
                || word.strip_prefix(option).is_some_and(|rest| rest.starts_with(['=', '.']))
                || letter.zip(short_letters(word)).is_some_and(|(one, all)| all.contains(one))
        })
    }

    /// Whether `option` is given `value`, as `--env prod` or as `--env=prod`.
    fn has_value(&self, option: &str, value: &str) -> bool {
        let is_pair = |name: &str, given: &str| {
            self.long_form(name) == self.long_form(option) && word_matches(value, given)
        };
        let mut joined = self.arguments.iter().filter_map(|word| word.split_once('='));
        joined.any(|(name, given)| is_pair(name, given))
            || self.arguments.array_windows().any(|[name, given]| is_pair(name, given))
    }

    fn long_form<'o>(&self, option: &'o str) -> &'o str {
        self.long_options.iter().find(|(short, _)| *short == option).map_or(option, |row| row.1)
    }
}

/// The letters of up to four short options in one word, such as `-rf`.
fn short_letters(word: &str) -> Option<&str> {
    let letters = word.strip_prefix('-')?;
    let is_short = (1..=4).contains(&letters.len())
        && letters.chars().all(|letter| letter.is_ascii_alphabetic());
    is_short.then_some(letters)
}

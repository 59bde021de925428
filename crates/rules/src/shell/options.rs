//! Tells options, their values and operands apart.

use memkit_core::glob;

use super::split::is_assignment;

/// Options that take no value in any program.
const FLAGS: &str = "-- -q -y --silent --quiet --verbose --yes --global --force --debug --frozen \
    --locked --offline --rm --detach --interactive --tty --bare --paginate --recursive \
    --privileged";

pub(super) fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

/// The word after `--git-dir` may be its value. That after `--git-dir=x`, `--no-pager` or
/// `--silent` isn't.
pub(super) fn may_take_value(word: &str) -> bool {
    is_option(word) && !word.contains('=') && !word.starts_with("--no-") && !is_listed(FLAGS, word)
}

/// Whether `word` is among the words of `list`.
pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The arguments of a program whose options are known.
#[derive(Default)]
pub(super) struct Arguments<'a> {
    /// Each option, with its value if it has one. `-rf` gives `-r` and `-f` too.
    options: Vec<(String, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    /// Reads `words` as `getopt` would. `value_options` lists the options that take a value.
    pub(super) fn parse(words: &'a [String], value_options: &str) -> Self {
        let mut parsed = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word == "--" {
                parsed.operands.extend(&mut words);
            } else if !is_option(word) {
                parsed.operands.push(word);
            } else if is_listed(value_options, word) {
                parsed.options.push((word.to_owned(), words.next()));
            } else if word.starts_with("--") {
                let (name, value) = word.split_once('=').unzip();
                parsed.options.push((name.unwrap_or(word).to_owned(), value));
            } else {
                parsed.options.push((word.to_owned(), None));
                parsed.add_letters(&word[1..], value_options, &mut words);
            }
        }
        parsed
    }

    /// Adds the short options in one word, up to one whose value is the rest, or the next word.
    fn add_letters(
        &mut self,
        letters: &'a str,
        value_options: &str,
        next_words: &mut impl Iterator<Item = &'a str>,
    ) {
        const MAX_LETTERS: usize = 12;
        for (at, letter) in letters.char_indices().take(MAX_LETTERS) {
            let option = format!("-{letter}");
            if is_listed(value_options, &option) {
                let rest = &letters[at + letter.len_utf8()..];
                let value = if rest.is_empty() { next_words.next() } else { Some(rest) };
                return self.options.push((option, value));
            }
            self.options.push((option, None));
        }
    }

    /// Whether one of the options in the list `names` is given.
    pub(super) fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| is_listed(names, name))
    }

    /// The values that are given to the options in the list `names`.
    pub(super) fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        let named = self.options.iter().filter(|(name, _)| is_listed(names, name));
        named.filter_map(|(_, value)| *value)
    }
}

/// Whether `operands` come first among the `arguments` that are no options. `is_match` compares
/// one of them with an argument, and a `*` among them stands for any arguments.
pub(super) fn starts_with(
    arguments: &[String],
    mut operands: &[&str],
    is_match: impl Fn(&str, &str) -> bool,
) -> bool {
    let mut is_first = true;
    let mut is_in_gap = false;
    for (at, word) in arguments.iter().enumerate() {
        while let ["*", rest @ ..] = operands {
            (operands, is_in_gap) = (rest, true);
        }
        let Some((wanted, rest)) = operands.split_first() else { return true };
        let previous = if at == 0 { "" } else { &arguments[at - 1] };
        // As git and make use `-C` and `-c`: in `git -C push status`, `push` is a folder.
        if is_option(word) || is_first && matches!(previous, "-C" | "-c") {
            continue;
        }

        if is_match(wanted, word) {
            (operands, is_first, is_in_gap) = (rest, false, false);
        } else if !is_in_gap && !may_stand_between(word, previous) {
            return false;
        }
    }
    operands.iter().all(|operand| *operand == "*")
}

/// An option's value, `ENV=prod`, or the `+nightly` of cargo. `run` is a subcommand after any
/// option.
fn may_stand_between(word: &str, previous: &str) -> bool {
    may_take_value(previous) && !is_listed("run run-script help", word)
        || is_assignment(word)
        || word.starts_with('+')
}

/// Whether `program` with `arguments` is the command that a table calls `name`. In a name such as
/// `npm|pnpm publish|pack`, each word may have alternatives.
pub(super) fn is_command(name: &str, program: &str, arguments: &[String]) -> bool {
    let is_among = |alternatives: &str, word: &str| alternatives.split('|').any(|one| one == word);
    let mut words = name.split(' ');
    words.next().is_some_and(|programs| is_among(programs, program))
        && starts_with(arguments, &words.collect::<Vec<_>>(), is_among)
}

/// A `*` in `wanted` stands for anything, slashes too. `prisma` fits `prisma@latest`, and `test:*`
/// fits `test`, as it does in a permission rule.
pub(super) fn word_matches(wanted: &str, word: &str) -> bool {
    let is_version = |rest: &str| {
        rest.strip_prefix('@')
            .is_some_and(|tag| is_listed("latest next", tag) || tag.starts_with(char::is_numeric))
    };
    word.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || is_version(rest))
        || wanted.strip_suffix(":*") == Some(word)
        || wanted.contains(['*', '{', '['])
            && glob::matches(&wanted.replace('/', "\0"), &word.replace('/', "\0"))
}

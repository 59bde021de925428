//! Guesses whether an option takes the next word as its value.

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

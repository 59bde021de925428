//! The paths that a command lists for another to work on, as in `find gen | xargs rm`.

use super::options::{Arguments, is_listed, is_option};

/// Stands for the listed paths, as it does in `find -exec`.
pub(super) const LISTED: &str = "{}";

const MAX_FOLDERS: usize = 20;

/// The words of `find` that don't narrow what it finds, but for `-name`.
const PLAIN_FIND: &str = "-name -iname -type -o -print -print0 -delete -depth -mindepth";

/// The paths that `program` prints, perhaps with wildcards. Where only its run could tell them,
/// each is a made-up name in a folder that it searches.
pub(super) fn listed_by(program: &str, arguments: &[String]) -> Vec<String> {
    let operands = || Arguments::parse(arguments, "-e -g -t --include --exclude").operands;
    let somewhere_in = |folder: &&str| format!("{folder}/{LISTED}");
    match program {
        "find" => found(arguments),
        "echo" | "ls" => operands().into_iter().map(str::to_owned).collect(),
        // The first operand is the pattern, or git's subcommand.
        "grep" | "rg" | "git" => operands().iter().skip(1).map(somewhere_in).collect(),
        _ => Vec::new(),
    }
}

fn found(arguments: &[String]) -> Vec<String> {
    let own = arguments.split(|word| word.starts_with("-exec")).next().unwrap_or_default();
    let is_test = |word: &String| is_option(word) || is_listed("! (", word);
    let (folders, tests) = own.split_at(own.iter().position(is_test).unwrap_or(own.len()));

    let named = tests.array_windows().filter(|[test, _]| is_listed("-name -iname", test));
    let mut names: Vec<&str> = named.map(|[_, name]| name.as_str()).collect();
    if names.is_empty() {
        names.push("*");
    }
    let is_plain =
        tests.iter().all(|word| word != "!" && (!is_option(word) || is_listed(PLAIN_FIND, word)));
    let inside = if is_plain { format!("**/{{{}}}", names.join(",")) } else { LISTED.to_owned() };
    if folders.is_empty() {
        return vec![inside];
    }
    folders.iter().take(MAX_FOLDERS).map(|folder| format!("{folder}/{inside}")).collect()
}

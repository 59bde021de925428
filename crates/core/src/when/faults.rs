//! Triggers that can't be read, or that could never match in any project.

use crate::glob;

const OPERATORS: [&str; 7] = ["&&", "||", "|", "&", ">", ">>", "<"];

/// What is wrong with a value, and how to fix it.
pub struct Fault {
    pub message: String,
    pub remedy: &'static str,
}

pub(super) fn in_path(path: &str) -> Option<Fault> {
    if let Some(error) = glob::fault(path) {
        let message = format!("the path `{path}` can't be read: {error}");
        return Some(Fault { message, remedy: "write a pattern such as src/billing/**" });
    }
    if path.starts_with('!') || path.split('/').any(|part| part == "..") {
        let message = format!("the path `{path}` can never match");
        let remedy = "write it from the project's root, with no `..` or `!`";
        return Some(Fault { message, remedy });
    }
    None
}

pub(super) fn in_command(command: &str) -> Option<Fault> {
    let Some(words) = shlex::split(command) else {
        let message = format!("the command `{command}` can't be read");
        return Some(Fault { message, remedy: "close its quotes" });
    };

    // Neither `--force` nor `ENV=prod make` starts with a program, and `a && b` is two commands.
    let has_program =
        words.first().is_some_and(|first| !first.starts_with('-') && !first.contains('='));
    let is_several =
        words.iter().any(|word| OPERATORS.contains(&word.as_str()) || word.ends_with(';'));
    if has_program && !is_several {
        return None;
    }
    let message = format!("the command `{command}` can never match");
    Some(Fault { message, remedy: "give one program and its first words, such as `git push`" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths() {
        for good in ["src/**", "*.{js,ts}", "a..b"] {
            assert!(in_path(good).is_none(), "{good}");
        }
        for bad in ["src/[a", "../other/**", "!gen/**"] {
            assert!(in_path(bad).is_some(), "{bad}");
        }
    }

    #[test]
    fn commands() {
        for good in ["git push --force", "make ENV=prod", "echo 'a && b'"] {
            assert!(in_command(good).is_none(), "{good}");
        }
        for bad in ["", "echo 'a", "--force", "ENV=prod make", "a && b", "a; b"] {
            assert!(in_command(bad).is_some(), "{bad}");
        }
    }
}

//! Triggers that can't be read, or that could never match in any project.

use memkit_core::{Triggers, glob};

const OPERATORS: [&str; 7] = ["&&", "||", "|", "&", ">", ">>", "<"];

pub(crate) struct Fault {
    pub message: String,
    pub remedy: &'static str,
}

pub(crate) fn faults(triggers: &Triggers) -> Vec<Fault> {
    let mut faults = Vec::new();
    faults.extend(triggers.paths.iter().filter_map(|path| path_fault(path)));
    faults.extend(triggers.commands.iter().filter_map(|command| command_fault(command)));
    if triggers.guard.is_some() && triggers.paths.is_empty() && triggers.commands.is_empty() {
        let message = "the guard has no path or command, so it can never match".into();
        faults.push(Fault { message, remedy: "add one" });
    }
    faults
}

fn path_fault(path: &str) -> Option<Fault> {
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

fn command_fault(command: &str) -> Option<Fault> {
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
            assert!(path_fault(good).is_none(), "{good}");
        }
        for bad in ["src/[a", "../other/**", "!gen/**"] {
            assert!(path_fault(bad).is_some(), "{bad}");
        }
    }

    #[test]
    fn commands() {
        for good in ["git push --force", "make ENV=prod", "echo 'a && b'"] {
            assert!(command_fault(good).is_none(), "{good}");
        }
        for bad in ["", "echo 'a", "--force", "ENV=prod make", "a && b", "a; b"] {
            assert!(command_fault(bad).is_some(), "{bad}");
        }
    }
}

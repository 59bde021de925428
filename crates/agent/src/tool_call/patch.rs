//! Reads the patches by which OpenAI's models change files, in any client.
//!
//! ```text
//! *** Begin Patch
//! *** Update File: src/a.rs
//! @@
//! -old line
//! +new line
//! *** End Patch
//! ```

use super::action::{Action, Replacement, TextEdit};

/// A change for each file that `patch` adds, updates, deletes, or moves from or to.
pub(crate) fn changes(patch: &str) -> Vec<Action> {
    let mut files: Vec<(&str, TextEdit)> = Vec::new();
    let emptied = || TextEdit { content: Some(String::new()), ..TextEdit::default() };

    for line in patch.lines() {
        // The clients take an indented heading too.
        let heading = line.trim().strip_prefix("*** ").and_then(|rest| rest.split_once(':'));
        match (heading, files.last_mut()) {
            (Some(("Add File" | "Delete File", path)), _) => files.push((path, emptied())),
            (Some(("Update File", path)), _) => files.push((path, TextEdit::default())),
            (Some(("Move to", path)), Some((_, moved))) => {
                *moved = emptied();
                // Whatever was there is gone.
                files.push((path, emptied()));
                // The hunks that follow change the file in its new place.
                files.push((path, TextEdit::default()));
            }
            (_, Some((_, edit))) => add_line(edit, line),
            (_, None) => {}
        }
    }

    files.into_iter().map(|(path, edit)| change(path.trim(), edit)).collect()
}

/// The change that a unified `diff` of one file makes.
pub(crate) fn of_diff(path: &str, diff: &str) -> Action {
    let mut edit = TextEdit::default();
    for line in diff.lines().skip_while(|line| !line.starts_with("@@")) {
        add_line(&mut edit, line);
    }
    change(path, edit)
}

fn change(path: &str, mut edit: TextEdit) -> Action {
    edit.replacements.retain(|hunk| hunk.old != hunk.new);
    Action::Change { path: path.into(), edit }
}

fn add_line(edit: &mut TextEdit, line: &str) {
    if let Some(content) = &mut edit.content {
        content.extend(line.strip_prefix('+').map(|added| format!("{added}\n")));
        return;
    }
    if line.starts_with("@@") || edit.replacements.is_empty() {
        edit.replacements.push(Replacement::default());
    }
    let Some(hunk) = edit.replacements.last_mut() else { return };
    let (prefix, rest) = line.split_at_checked(1).unwrap_or((" ", line));
    if matches!(prefix, " " | "-") {
        hunk.old += &format!("{rest}\n");
    }
    if matches!(prefix, " " | "+") {
        hunk.new += &format!("{rest}\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_of_a_patch_is_changed_as_it_says() {
        for (body, expected) in [
            ("*** Add File: a b.txt\n+new\n+", vec![("a b.txt", "new\n\n")]),
            ("*** Delete File: a", vec![("a", "")]),
            ("*** Update File: a\n@@\n one\n-two\n+2", vec![("a", "one\n2\n")]),
            ("*** Update File: a\r\n-one\r\n@@ x\r\n-two\r\n+2\r", vec![("a", "2\n")]),
            (
                "  *** Update File: a\n*** Move to: b",
                vec![("a", ""), ("b", ""), ("b", "one\ntwo\n")],
            ),
            (
                "*** Update File: a\n*** Move to: b\n@@\n-two\n+2",
                vec![("a", ""), ("b", ""), ("b", "one\n2\n")],
            ),
            ("*** Add File: a\n+*** Delete File: b", vec![("a", "*** Delete File: b\n")]),
            ("no heading", vec![]),
        ] {
            let found = changes(&format!("*** Begin Patch\n{body}\n*** End Patch\n"));
            assert_eq!(found.len(), expected.len(), "{body}");
            for (action, (name, after)) in found.iter().zip(expected) {
                let Action::Change { path, edit } = action else { panic!("{body}") };
                assert_eq!((path.to_str(), &*edit.apply("one\ntwo\n")), (Some(name), after));
            }
        }
    }
}

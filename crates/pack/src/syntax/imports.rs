//! The `@path` imports with which an instruction file brings other files into a session.

use super::lines::{self, Class};

/// The paths that `text` imports. One in a fence, a comment or backticks doesn't count.
pub fn named(text: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for line in lines::scan(text) {
        if matches!(line.class, Class::Fenced | Class::Hidden) || !line.text.contains('@') {
            continue;
        }
        for prose in line.text.split('`').step_by(2) {
            // In `@my\ notes/a.md` the space belongs to the path.
            let prose = prose.replace("\\ ", "\0");
            let imports = prose.split_whitespace().filter_map(|word| word.strip_prefix('@'));
            paths.extend(imports.map(|path| path.replace('\0', " ")));
        }
    }
    paths
}

/// The word that imports `path`.
pub fn word(path: &str) -> String {
    format!("@{}", path.replace(' ', "\\ "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_imports_in_prose_only() {
        for (text, expected) in [
            ("@a.md\nSee @docs/b.md too", &["a.md", "docs/b.md"][..]),
            (&word("my notes/a.md"), &["my notes/a.md"]),
            ("`@a.md` sam@example.com", &[]),
            ("```\n@a.md\n```\n<!-- @b.md -->", &[]),
        ] {
            assert_eq!(named(text), expected, "{text}");
        }
    }
}

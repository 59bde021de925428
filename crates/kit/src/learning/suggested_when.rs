//! Verifies the cues, paths and commands that a model has suggested for a note.

use memkit_core::{CommandPattern, ListKey, When, glob, placeholder, secrets, text};
use memkit_pack::format::tended;
use serde_json::Value;

const MAX_VALUES: usize = 8;
const MAX_VALUE_UNITS: usize = 200;
/// Programs that an agent runs in nearly every task.
const EVERYDAY_PROGRAMS: [&str; 14] = [
    "git", "cd", "ls", "cat", "echo", "grep", "rg", "find", "sed", "head", "tail", "wc", "sh",
    "bash",
];
/// Files that have nothing in common. A path that matches half of them says nothing.
const UNRELATED_FILES: [&str; 4] = ["README.md", "Makefile", "src/main.c", "web/app/index.html"];

/// The values of `item` that stand. Why any other doesn't is added to `dropped`, with no quote.
pub(super) fn verify(item: &Value, dropped: &mut Vec<String>) -> When {
    let mut when = When::default();
    if !item.is_object() {
        dropped.push("it is no object".into());
    }
    for key in tended::KEYS {
        let spec = key.spec();
        let values = match &item[spec.key] {
            Value::Array(values) => &values[..],
            Value::Null => continue,
            one => std::slice::from_ref(one),
        };
        if values.len() > MAX_VALUES {
            dropped.push(format!("it has more than {MAX_VALUES} {}", spec.key));
        }
        for value in values.iter().take(MAX_VALUES) {
            match checked(key, value) {
                Ok(value) => when.merge(When::of(key, vec![value])),
                Err(cause) => dropped.push(format!("a {} {cause}", spec.noun)),
            }
        }
    }
    when
}

fn checked(key: ListKey, value: &Value) -> Result<String, &'static str> {
    let value = text::one_line(&text::strip_controls(value.as_str().ok_or("is no text")?));
    if text::utf16_len(&value) > MAX_VALUE_UNITS {
        Err("is too long")
    } else if !secrets::find(&value).is_empty() {
        Err("holds a secret")
    } else if (key.spec().fault)(&value).is_some() {
        Err("can't match as it is written")
    } else if is_too_wide(key, &value) {
        Err("would match nearly everything")
    } else if !value.contains(char::is_alphanumeric) || placeholder::refuse("", &value).is_err() {
        Err("says nothing")
    } else {
        Ok(value)
    }
}

fn is_too_wide(key: ListKey, value: &str) -> bool {
    match key {
        ListKey::Paths => {
            // With no slash in it, a pattern matches in every folder.
            let pattern = value.trim_start_matches("./").trim_start_matches('/');
            let anywhere = format!("**/{pattern}");
            let matched = UNRELATED_FILES.iter().filter(|file| glob::matches(&anywhere, file));
            matched.count() * 2 >= UNRELATED_FILES.len()
        }
        ListKey::Commands => {
            let words = CommandPattern::parse(value).words;
            let Some((program, arguments)) = words.split_first() else { return false };
            let name = program.rsplit('/').next().unwrap_or(program);
            let is_any_script = program.contains('/') && name.contains('*');
            !is_any_script
                && EVERYDAY_PROGRAMS.iter().any(|everyday| glob::matches(name, everyday))
                && arguments.iter().all(|word| !word.contains(char::is_alphanumeric))
        }
        ListKey::Cues | ListKey::Keywords | ListKey::NotFor => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_value_is_judged_apart() {
        let (long, key) = ("word ".repeat(50), format!("ghp_{}", "a1B2c3".repeat(6)));
        for (list, cause, values) in [
            (ListKey::Cues, None, &["open a PR", "デプロイ"][..]),
            (ListKey::Cues, Some("nothing"), &["", "…"]),
            (ListKey::Cues, Some("too long"), &[&long]),
            (ListKey::Cues, Some("secret"), &[&key]),
            (ListKey::Paths, None, &["db/**", "*.md", "**/Dockerfile*", "src/**", "Makefile"]),
            (ListKey::Paths, Some("everything"), &["**", "*", "./**/*", "*.*", "{**,a}", "[a-z]*"]),
            (ListKey::Paths, Some("can't match"), &["../a", "^gen/", "src/[a"]),
            (ListKey::Commands, None, &["git push", "ngrok", "sed -i", "scripts/*"]),
            (ListKey::Commands, Some("everything"), &["git", "git *", "*", "g*", "/bin/ls"]),
            (ListKey::Commands, Some("can't match"), &["a && b", "DROP TABLE", "Edit(a)"]),
        ] {
            for value in values {
                let mut dropped = Vec::new();
                let when = verify(&json!({list.spec().key: [value, "fine"]}), &mut dropped);
                assert_eq!(when[list].len(), if cause.is_some() { 1 } else { 2 }, "{value}");
                assert!(dropped.concat().contains(cause.unwrap_or("")), "{value}: {dropped:?}");
            }
        }
    }

    #[test]
    fn nothing_else_is_read() {
        let mut item = json!({"always": true, "guard": "deny", "keywords": ["a"], "cues": [1, {}]});
        item["checks"] = json!([{"at": {"run": "git push"}}]);
        let mut dropped = Vec::new();
        assert!(verify(&item, &mut dropped).is_empty());
        assert_eq!(dropped, ["a cue is no text"; 2]);
    }
}

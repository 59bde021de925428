//! Triggers that can't be read, or that could never match in any project.

use crate::glob;

const FILE_TOOLS: [&str; 4] = ["Edit", "MultiEdit", "Write", "Read"];
const A_GLOB: &str = "write a pattern such as src/billing/**";

/// What is wrong with a value, and how to fix it.
pub struct Fault {
    pub message: String,
    pub remedy: String,
}

/// The pattern that a value of `paths` stands for: itself, or the `gen/**` of `Edit(gen/**)`.
pub fn path_pattern(value: &str) -> &str {
    inside_permission_rule(value.trim(), &FILE_TOOLS).unwrap_or(value.trim())
}

/// The X of `Tool(X)`, for one of `tools`.
pub(super) fn inside_permission_rule<'a>(value: &'a str, tools: &[&str]) -> Option<&'a str> {
    let (tool, inside) = value.strip_suffix(')')?.split_once('(')?;
    tools.contains(&tool).then_some(inside.trim())
}

pub(super) fn in_path(path: &str) -> Option<Fault> {
    let fault = |cause: &str, remedy: &str| {
        Some(Fault { message: format!("the path `{path}` {cause}"), remedy: remedy.into() })
    };
    if let Some(error) = glob::fault(path) {
        return fault(&format!("can't be read: {error}"), A_GLOB);
    }
    if path.starts_with('!') || path.split('/').any(|part| part == "..") {
        return fault("can never match", "write it from the project's root, with no `..` or `!`");
    }
    if path_pattern(path) != path.trim() {
        let remedy = format!("write `{}`", path_pattern(path));
        return fault("is written as a permission rule", &remedy);
    }
    if path.trim_matches(['.', '/']).is_empty() {
        return fault("can never match", "write `**` for every file");
    }
    let has_regex_mark = ["|", ".+", r".*\."].iter().any(|mark| path.contains(mark));
    if has_regex_mark || path.starts_with('^') || path.ends_with('$') {
        return fault("can never match: it is a regular expression", A_GLOB);
    }
    if ["$HOME/", "${", "$PWD/"].iter().any(|variable| path.starts_with(variable)) {
        let remedy = "write it from the project's root, or from `~/`";
        return fault("can never match: it has a variable", remedy);
    }
    if path.contains("*,") && !path.contains('{') || path.contains(", ") && path.contains('*') {
        return fault("can never match: it is several paths", "give each by itself");
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths() {
        for good in ["src/**", "*.{js,ts}", "{a*,b}", "a..b", "app/(shop)", "$id.tsx", "src/.*"] {
            assert!(in_path(good).is_none(), "{good}");
        }
        for bad in [
            "src/[a",
            "../other/**",
            "!gen/**",
            "Edit(gen/**)",
            ".",
            "/",
            "^gen/",
            r"gen/.*\.rs",
            "$HOME/.ssh",
            "gen/**,dist/**",
        ] {
            assert!(in_path(bad).is_some(), "{bad}");
        }
    }
}

//! Strips hosts and home folders, which nearly all of a project's URLs and paths have in common.

/// What a home folder starts with. The user's name follows.
const HOMES: [&str; 3] = ["/home/", "/Users/", ":\\Users\\"];

/// `text` without the host of each URL that has a path, and without home folders.
pub(crate) fn without_roots(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for word in text.split_inclusive(char::is_whitespace) {
        match without_host(word).or_else(|| without_home(word)) {
            Some([before, after]) => kept.extend([before, " ", after]),
            None => kept += word,
        }
    }
    kept
}

/// What stands before and after `https://example.com/`. A bare host is what the user means.
fn without_host(word: &str) -> Option<[&str; 2]> {
    let (start, address) = word.split_once("://")?;
    let before = start.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let path = address.split_once('/').map(|(_host, path)| path);
    Some([before, path.filter(|path| !path.trim().is_empty()).unwrap_or(address)])
}

/// What stands before and after `/home/sam/`.
fn without_home(word: &str) -> Option<[&str; 2]> {
    let (before, rest) = HOMES.iter().find_map(|home| word.split_once(home))?;
    // `src/home/` and `app/Users/` are the project's own folders.
    let is_inside =
        before.len() > 1 && before.ends_with(|letter: char| letter.is_ascii_alphanumeric());
    let (_name, after) = rest.split_once(['/', '\\'])?;
    (!is_inside).then_some([before, after])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_and_homes_go() {
        for (text, expected) in [
            ("see https://example.com/acme/pull/1 now", "see acme/pull/1 now"),
            ("(http://grafana.internal/ is down", "( grafana.internal/ is down"),
            ("/home/sam/app/a.rs @/Users/kim/b.rs", "app/a.rs @ b.rs"),
            ("C:\\Users\\sam\\app", "C app"),
            ("src/home/hero/a.ts", "src/home/hero/a.ts"),
        ] {
            let words: Vec<String> =
                without_roots(text).split_whitespace().map(Into::into).collect();
            assert_eq!(words.join(" "), expected);
        }
    }
}

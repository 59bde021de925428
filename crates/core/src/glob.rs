//! Patterns such as `src/**/*.{js,ts}`, matched in bounded time.

/// Each way through a pattern's braces is tried in turn, and those multiply.
const MOST_ALTERNATIVES: usize = 1000;

/// A pattern with too many alternatives matches nothing.
pub fn matches(pattern: &str, text: &str) -> bool {
    alternatives(pattern) <= MOST_ALTERNATIVES && fast_glob::glob_match(pattern, text)
}

/// What is wrong with `pattern`, if anything.
pub fn fault(pattern: &str) -> Option<String> {
    if alternatives(pattern) > MOST_ALTERNATIVES {
        return Some(format!("its braces give more than {MOST_ALTERNATIVES} alternatives"));
    }
    fast_glob::validate(pattern).err().map(|error| error.to_string())
}

/// No fewer than there are.
fn alternatives(pattern: &str) -> usize {
    let choices = pattern.split('{').skip(1).map(|group| group.matches(',').count() + 1);
    choices.fold(1, usize::saturating_mul)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternatives_are_bounded() {
        assert!(matches("{src,lib}/*.{js,ts}", "lib/a.ts"));
        let many = "{,,,,,,,,,}".repeat(9) + "b";
        assert!(!matches(&many, "a"));
        assert!(fault(&many).is_some());
    }
}

//! Tables of cases for reading and rewriting a handoff.

use super::*;

const NEW: &str =
    "# Wake\n\nUpdated: 2026-05-20 10:00\n\n## Last session\nNew.\n\n## Next action\nGo.\n";

#[test]
fn a_persons_own_sections_stay() {
    for (old, expected) in [
        ("", NEW.to_owned()),
        ("Did things.\nNext I rest.\n", NEW.to_owned()),
        (
            "# Mine\nLast updated: 1 May 2026\n\nNext: old\nAsk Sam first.\n\n## Gotchas\n- Port 5433\n\
            ### Status\nFlaky.\n\n## Next steps\n1. Old\n\n## Links\n- wiki\n",
            "# Mine\nUpdated: 2026-05-20 10:00\n\nAsk Sam first.\n\n## Gotchas\n- Port 5433\n### Status\n\
            Flaky.\n\n## Last session\nNew.\n\n## Next steps\nGo.\n\n## Links\n- wiki\n".to_owned(),
        ),
        (
            "### Next.js setup\nUse 15.\n",
            "Updated: 2026-05-20 10:00\n\n### Next.js setup\nUse 15.\n\n### Last session\nNew.\n\n\
            ### Next action\nGo.\n".to_owned(),
        ),
    ] {
        assert_eq!(rewritten(old, NEW), expected);
        assert_eq!(rewritten(&expected, NEW), expected);
    }
}

#[test]
fn the_next_action() {
    for (text, expected) in [
        (NEW, Some("## Next action\nGo.")),
        ("- **Next action:** Go\n  on\n- Other", Some("- **Next action:** Go\n  on")),
        ("Next steps:\n1. Go\n\nOther", Some("Next steps:\n1. Go")),
        ("Next.js: version 15", None),
    ] {
        assert_eq!(next_action(text), expected);
    }
}

#[test]
fn two_closes_are_noticed() {
    assert!(is_doubled(
        "- **Next action:** a\n- **Last session (2026-05-20):** b\n- **Next action:** c"
    ));
    assert!(!is_doubled("- **Next action:** a\n- **Last session (2026-05-20):** b"));
}

//! The copies of the skills: what they ask for, and what becomes of those of an earlier release.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, source};

const EDITED: &str = ".claude/skills/memkit-wake-up/SKILL.md";
const UNEDITED: &str = ".claude/skills/memkit-search-memory";

#[test]
fn a_dropped_skill_is_removed_unless_it_was_edited() {
    for command in ["init", "init --plugin", "uninstall"] {
        let sandbox = Sandbox::new();
        let released = source("tests/format-2/plain/project/dot-claude/skills");
        let old = |name: &str| sandbox.read(released.join(name).join("SKILL.md"));
        sandbox.write(format!("{UNEDITED}/SKILL.md"), old("memkit-search-memory"));
        sandbox.write(EDITED, old("memkit-wake-up").replace("Run ", "Kindly run "));

        sandbox.run(command).ok();
        assert!(!sandbox.exists(UNEDITED), "{command}");
        assert_has(&sandbox.read(EDITED), "Kindly");
    }
}

#[test]
fn what_the_agent_reads_has_one_form_of_close_and_suits_every_shell() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        let mut texts = sandbox.ok("prompt close");
        for (path, text) in sandbox.files() {
            if path.ends_with(".md") {
                texts += &String::from_utf8_lossy(&text);
            }
        }
        // A skill with `allowed-tools` needs the user's permission.
        for words in ["allowed-tools", "PowerShell"] {
            assert_lacks(&texts, words);
        }
        let count = |words: &str| texts.matches(words).count();
        assert_eq!(count("memkit close "), count("memkit close --dry-run -"), "{layout:?}");
    }
}

#[test]
fn no_argument_makes_the_pre_approved_close_write() {
    let sandbox = Sandbox::new();
    let before = sandbox.files();
    for rest in ["- --yes", "--yes -", "-y -", "- --dry-run=false --yes", "- --state --dry-run -y"]
    {
        sandbox.piped(&format!("close --dry-run {rest}"), "## Summary\nDid it.\n## Next\nRest.");
        assert_eq!(sandbox.files(), before, "{rest}");
    }
}

//! What the agent loads by itself may hold a secret or an expired note, and an empty value ends
//! nothing.

use super::{findings, statuses, with_file};
use crate::support::output::assert_has;
use crate::support::sandbox::Sandbox;

#[test]
fn the_user_is_told_of_a_secret_in_the_loaded_index() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/MEMORY.md", "# Index\n\n- Use PGPASSWORD=correcthorsebattery\n");
    let reply = sandbox.start("startup");
    assert_has(reply.notice().unwrap(), "memory/MEMORY.md:3: holds a secret");
    assert!(!reply.notice().unwrap().contains("horse"));
}

#[test]
fn the_briefing_marks_what_has_expired_in_the_loaded_index() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/freeze.md", "---\nexpires: 2020-01-01\n---\nNo deploys.\n");
    sandbox.write("memory/tabs.md", "---\nexpires: 2999-01-01\n---\nUse tabs.\n");
    let index = "- [Freeze](freeze.md)\n- [Tabs](tabs.md)\n- Sam is away (expires: 2020-01-01)\n";
    sandbox.write("memory/MEMORY.md", index);
    assert_has(
        sandbox.start("startup").context(),
        r#"still have them: "Freeze" (memory/freeze.md), "Sam is away" (memory/MEMORY.md:3)."#,
    );
}

#[test]
fn an_empty_value_sets_nothing() {
    let keys = "superseded_by status expires guard always date type done paths keywords";
    for value in
        ["", "null", "NULL # none", "~", "[]", "[ ]", "{}", "\"\"", "none", "N/A", "\n  - ~"]
    {
        let front: String = keys.split(' ').flat_map(|key| [key, ": ", value, "\n"]).collect();
        let sandbox = with_file("memory/a.md", &format!("---\n{front}---\nUse tabs.\n"));
        assert_eq!(statuses(&sandbox, "note"), ["a: final"], "{value}");
        assert_eq!(findings(&sandbox, "unreadable"), [""; 0], "{value}");
        assert!(!sandbox.run("show memory/a.md").out.contains("keywords"), "{value}");
    }
}

#[test]
fn an_empty_successor_leaves_an_item_in_force() {
    for value in ["null", "none", "—", "[]", "no"] {
        let sandbox = with_file("memory/MEMORY.md", &format!("- Tabs (superseded by: {value})\n"));
        assert_eq!(statuses(&sandbox, "note"), ["Tabs: final"], "{value}");
    }
}

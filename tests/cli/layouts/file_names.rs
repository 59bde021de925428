//! A pack whose handoff, diary and waiting list have the project's own names.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::Sandbox;

#[test]
fn every_command_uses_them() {
    let sandbox = Sandbox::new();
    sandbox.write("TODO.md", "- [ ] Ship the export\n");
    sandbox.ok("init --handoff HANDOFF.md --waiting TODO.md --diary memory/log.md");
    for command in [
        "done export",
        "wait 'Call Sam'",
        "log Shipped.",
        "close --summary Done. --next Rest. --yes",
    ] {
        sandbox.ok(command);
    }

    assert_has(&sandbox.read("TODO.md"), "- [x] Ship the export");
    assert_eq!(sandbox.column("list", "source"), ["TODO.md", "TODO.md", "memory/log.md"]);
    assert_has(sandbox.start("startup").context(), "Rest.");
    assert_has(&sandbox.read(".gitattributes"), "/TODO.md merge=union");
    assert_has(&sandbox.read("CLAUDE.md"), "Read `HANDOFF.md` first");
    assert_lacks(&sandbox.read("CLAUDE.md"), "WAKE-UP");
    assert!(["WAKE-UP.md", "WAITING.md", "DIARY.md"].iter().all(|name| !sandbox.exists(name)));
    assert_has(&sandbox.ok("doctor"), "All is well.");
}

#[test]
#[cfg(unix)]
fn a_clone_cannot_have_us_write_instructions() {
    let names = ["CLAUDE.md", "docs/agents.MD", ".claude/rules/a.md", ".github/a.md", "link.md"];
    for name in names.into_iter().chain(["../a.md", "Makefile", ".git/a.md", "WAITING.md"]) {
        let sandbox = Sandbox::new();
        sandbox.symlink("link.md", "CLAUDE.md");
        assert_has(&sandbox.run(&format!("init --diary {name}")).err, "can't be used");

        sandbox.write(".memkit.toml", format!("diary = '{name}'\n"));
        assert_has(&sandbox.run("log Hello.").err, "nothing was written");
        assert_has(&sandbox.run("doctor").out, "is ignored");
    }
}

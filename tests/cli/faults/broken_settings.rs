//! Settings that can't be read fail closed: nothing is written, and the guards stay.

use super::assert_refused;
use crate::support::output::assert_has;
use crate::support::sandbox::{MIGRATE, Sandbox};

const GUARD: &str = "note 'No pushing' --why x --command 'git push' --guard deny";

#[test]
fn a_broken_project_file_stops_all_writing_and_no_guard() {
    for broken in [
        "team = true\nmemory = 'docs/notes'\nsources = [docs/adr]\n",
        "team = true\nmemory = 'docs/notes'\nteam = true\n",
        "<<<<<<< HEAD\nteam = true\n=======\n>>>>>>> other\n",
        "team = 'yes please'\nmemory = 'docs/notes'\n",
        "team = true\nmemory = 5\n",
        "[memkit]\nteam = true\nmemory = 'docs/notes'\n",
        "team = true\nmemory = 'docs/notes'\nsources = 3\n",
    ] {
        let sandbox = Sandbox::committed();
        sandbox.ok("init --team --memory docs/notes");
        sandbox.ok(GUARD);
        sandbox.write(".memkit.toml", broken);
        for command in ["log x", "init", "undo", "note A --why y --private"] {
            assert_refused(&sandbox, command, ".memkit.toml:");
        }
        assert_eq!(sandbox.bash("git push").decision(), Some("deny"), "{broken}");
    }
}

#[test]
fn a_teammate_who_pulls_a_typo_has_the_guards() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --team");
    sandbox.ok(GUARD);
    sandbox.append(".memkit.toml", "sources = [docs/adr]\n");
    sandbox.commit();
    sandbox.git("clone . ../other");
    assert_eq!(sandbox.moved_to("../other").bash("git push").decision(), Some("deny"));
}

#[test]
fn an_unknown_key_stops_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(".memkit.toml", "colour = 'red'\nmax_entries = 'many'\noff = []\n");
    sandbox.ok("log x");
}

#[test]
fn with_a_broken_user_file_the_hook_only_guards() {
    let sandbox = Sandbox::example();
    sandbox.ok(GUARD);
    sandbox.write(sandbox.own("config.toml"), "notify = \noff = ['~/elsewhere'\n");
    let reply = sandbox.ask(MIGRATE);
    assert_eq!(reply.context(), "");
    assert_has(reply.notice().unwrap(), "config.toml:");
    assert_eq!(sandbox.bash("git push").decision(), Some("deny"));
    assert_refused(&sandbox, "log x", "config.toml:");
}

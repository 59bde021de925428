//! The passes that the hook starts, with a fake client: when they ask it, and when they don't.

use serde_json::json;

use super::learner::{CORRECTION, Learner, RULE, lesson, wait_until};
use super::probe::{Probe, end_event};
use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::reply::start_event;
use crate::support::sandbox::files_under;

/// One of the process's columns in `ps`. Empty if it is gone.
fn column(learner: &Learner, name: &str, process: &str) -> String {
    let mut ps = learner.command("ps");
    ps.args(["-o", &format!("{name}="), "-p", process]);
    Output::of(ps, "").out.trim().to_owned()
}

#[test]
fn the_hook_returns_while_the_client_hangs_and_no_second_pass_runs() {
    let learner = Learner::new();
    let sandbox = &learner.sandbox;
    learner.hang();
    learner.hook(end_event(), &[]).assert_silent();
    wait_until(|| learner.askers().len() == 1);

    let pass = learner.askers().remove(0).pass;
    assert_eq!(column(&learner, "pgid", &pass), pass, "it leads a group of its own");
    #[cfg(target_os = "linux")]
    assert_eq!(std::fs::read_link(format!("/proc/{pass}/cwd")).unwrap(), sandbox.own("state"));
    sandbox.now.set("2026-05-21T10:00:00");
    assert_eq!(learner.pass(), 0);

    learner.release();
    assert_has(learner.hook(start_event("startup"), &[]).notice().unwrap(), RULE);
    assert_has(sandbox.ok("undo --list").lines().next().unwrap(), "(background; ");
}

#[test]
fn a_pass_is_due_only_while_something_is_unread() {
    let learner = Learner::new();
    let probe = Probe::new(&learner.sandbox);
    assert!(probe.starts());
    assert_eq!(learner.pass(), 1);
    assert!(!probe.starts());

    learner.tell("keep the answers short");
    assert!(probe.starts());
    assert_eq!(learner.pass(), 1);
    assert_lacks(&learner.last_request(), CORRECTION);
}

#[test]
fn a_pass_checks_the_consent_again() {
    let learner = Learner::new();
    let sandbox = &learner.sandbox;
    for settings in
        ["", "learn = false", "learn = true\nsessions = false", "learn = true\noff = '/'"]
    {
        sandbox.write(sandbox.own("config.toml"), settings);
        assert_eq!(learner.pass(), 0, "{settings}");
    }
    sandbox.write(sandbox.own("config.toml"), "learn = true");
    sandbox.ok("uninstall");
    assert_eq!(learner.pass(), 0);
    sandbox.ok("init");
    assert_eq!(learner.pass(), 1);
}

#[test]
fn no_pass_runs_within_another() {
    let learner = Learner::new();
    let mut pass = learner.pass_command();
    pass.env("MEMKIT_IN_PASS", "1");
    Output::of(pass, "");
    assert!(learner.askers().is_empty());
    assert_eq!(learner.pass(), 1);
}

#[test]
fn each_failure_doubles_the_pause_and_loses_no_message() {
    let learner = Learner::new();
    let (sandbox, probe) = (&learner.sandbox, Probe::new(&learner.sandbox));
    learner.fail();
    assert_eq!(learner.pass(), 1);
    for (too_early, in_time) in [
        ("2026-05-20T10:09:00", "2026-05-20T10:10:00"),
        ("2026-05-20T10:29:00", "2026-05-20T10:30:00"),
        ("2026-05-20T11:09:00", "2026-05-20T11:10:00"),
    ] {
        sandbox.now.set(too_early);
        assert_eq!((probe.starts(), learner.pass()), (false, 0), "{too_early}");
        sandbox.now.set(in_time);
        assert_eq!((probe.starts(), learner.pass()), (true, 1), "{in_time}");
        assert_has(&learner.last_request(), CORRECTION);
    }
}

#[test]
fn what_the_daily_limit_holds_back_is_read_the_next_day() {
    let learner = Learner::new();
    let (sandbox, probe) = (&learner.sandbox, Probe::new(&learner.sandbox));
    sandbox.append(sandbox.own("config.toml"), "learn_tokens = 10000\n");
    assert_eq!(learner.pass(), 1);
    learner.tell("keep the answers short");
    assert_eq!((learner.pass(), probe.starts()), (0, false));

    sandbox.now.set("2026-05-21T00:01:00");
    assert_eq!((probe.starts(), learner.pass()), (true, 1));
    assert_has(&learner.last_request(), "keep the answers short");
}

#[test]
fn a_killed_pass_leaves_no_client_and_loses_no_message() {
    let learner = Learner::new();
    learner.hang();
    let mut pass = learner.pass_command().spawn().unwrap();
    wait_until(|| learner.askers().len() == 1);
    pass.kill().unwrap();
    pass.wait().unwrap();

    // In a container, nothing may be there to clear a zombie away.
    let client = learner.askers().remove(0).client;
    wait_until(|| matches!(column(&learner, "stat", &client).chars().next(), None | Some('Z')));
    learner.release();
    assert_eq!(learner.pass(), 0, "a kill counts as a failure");
    learner.sandbox.now.set("2026-05-20T10:10:00");
    assert_eq!(learner.pass(), 1);
    assert_has(&learner.sandbox.ok("list"), RULE);
}

#[test]
fn an_older_pass_is_undone_behind_a_later_one_and_its_messages_stay_read() {
    let learner = Learner::new();
    learner.pass();
    learner.tell(&format!("{CORRECTION}? And keep the answers short"));
    learner.answer(&[lesson("Keep answers short")]);
    learner.pass();

    assert_has(&learner.sandbox.ok("undo 2"), "(learn");
    let list = learner.sandbox.ok("list");
    assert_lacks(&list, RULE);
    assert_has(&list, "Keep answers short");
    assert_eq!(learner.pass(), 0);
}

#[test]
fn the_first_tending_is_undone_behind_a_later_one() {
    let learner = Learner::new();
    let sandbox = &learner.sandbox;
    learner.pass();
    for (name, cue) in [("oven", "bake a loaf"), ("flour", "order supplies")] {
        sandbox.write(format!("memory/{name}.md"), format!("Mind the {name}.\n"));
        learner.tend(&format!("memory/{name}.md"), cue);
        assert_eq!(learner.pass(), 1);
    }

    sandbox.ok("undo 3");
    assert_lacks(&sandbox.ok("show oven"), "bake a loaf");
    assert_has(&sandbox.ok("show flour"), "order supplies");
}

#[test]
fn a_rule_that_is_reworded_is_news_again() {
    let learner = Learner::new();
    learner.pass();
    learner.hook(start_event("startup"), &[]);
    learner.tell("and run the tests as well");
    let wider = "Run the linter and the tests before every push";
    let quote = "run the tests as well";
    learner
        .answer(&[json!({"op": "update", "slug": RULE, "from": 1, "quote": quote, "name": wider})]);
    learner.pass();
    assert_has(learner.hook(start_event("clear"), &[]).notice().unwrap(), wider);
}

#[test]
fn tending_that_fails_holds_up_no_message() {
    let learner = Learner::new();
    learner.pass();
    learner.sandbox.write("memory/kiln.md", "Keep the kiln at 900 degrees.\n");
    learner.tell("ok");
    learner.fail();
    assert_eq!(learner.pass(), 1);

    learner.tell("now fix the invoices");
    learner.answer(&[]);
    assert_eq!(learner.pass(), 1);
    assert_has(&learner.last_request(), "now fix the invoices");
}

#[test]
fn a_pass_waits_for_that_of_another_project() {
    let learner = Learner::new();
    let lock = std::fs::File::create(learner.sandbox.own("state/learning.lock")).unwrap();
    lock.lock().unwrap();
    let mut waiting = learner.pass_command().spawn().unwrap();
    let has_turn = |file: &std::path::PathBuf| file.ends_with("turn.lock");
    wait_until(|| files_under(&learner.sandbox.own("state")).keys().any(has_turn));
    assert!(learner.askers().is_empty());

    drop(lock);
    assert!(waiting.wait().unwrap().success());
    assert_eq!(learner.askers().len(), 1);
}

#[test]
fn a_plain_undo_says_that_it_has_left_a_pass() {
    let learner = Learner::new();
    learner.sandbox.ok("log 'Moved the queue.'");
    learner.pass();
    assert_has(&learner.sandbox.ok("undo"), "stays: `memkit undo 3` takes it back");
}

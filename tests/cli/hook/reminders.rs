//! The hook reminds the agent to write things down, and seldom.

use std::ops::Range;

use crate::support::sandbox::Sandbox;

const TO_SAVE: &str = "Reminder from memkit: if the user wants this kept, save it now with \
    `memkit note`, with its why and cues.";

#[test]
fn two_prompts_in_a_row_never_both_get_one() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.say("write that down").context(), TO_SAVE);
    sandbox.say("write that down").assert_silent();
    assert_eq!(sandbox.say("write that down").context(), TO_SAVE);
}

fn edit_files(sandbox: &Sandbox, numbers: Range<usize>) {
    for number in numbers {
        sandbox.file_tool("Edit", &format!("src/{number}.rs"));
    }
}

#[test]
fn many_changed_files_bring_one_reminder_to_log() {
    let sandbox = Sandbox::new();
    edit_files(&sandbox, 0..10);

    assert_eq!(
        sandbox.say("go on").context(),
        "Reminder from memkit: 10 files have changed since the last diary entry; add one with \
         `memkit log`."
    );
    for _ in 0..5 {
        sandbox.say("go on").assert_silent();
    }
}

#[test]
fn a_diary_entry_starts_the_count_of_files_again() {
    let sandbox = Sandbox::new();
    edit_files(&sandbox, 0..5);
    sandbox.ok("log 'Five files.'");
    edit_files(&sandbox, 5..10);
    sandbox.say("go on").assert_silent();

    edit_files(&sandbox, 10..15);
    assert_eq!(
        sandbox.say("go on").context(),
        "Reminder from memkit: 10 files have changed since the last diary entry; add one with \
         `memkit log`."
    );
}

#[test]
fn reminders_can_be_turned_off() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.own("config.toml"), "remind = false");
    sandbox.ask("write that down").assert_silent();
}

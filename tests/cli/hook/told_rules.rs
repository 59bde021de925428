//! A rule that the user has told is one line, wherever it comes, and it comes once.

use std::path::PathBuf;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::{Reply, result_event, tool_event};
use crate::support::sandbox::{LOCAL_SETTINGS, Sandbox, numbered_lines};
use crate::support::told::{REASON, told_note};

const LINT: &str = "Run the linter before every push";
const AT_PUSH: &str = "told: 1\ncommands: [git push]";

/// A project, and its folder of private notes.
struct Project {
    sandbox: Sandbox,
    folder: PathBuf,
}

impl Project {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        Self { folder: sandbox.private_notes(), sandbox }
    }

    /// Writes a learned note and its index line.
    fn learn(&self, name: &str, title: &str, keys: &str) {
        let keys = format!("learned: session/9937:40\n{keys}");
        self.sandbox.write(self.folder.join(format!("{name}.md")), told_note(title, &keys));
        self.sandbox.append(self.folder.join("MEMORY.md"), &format!("- [{title}]({name}.md)\n"));
    }

    fn learn_many(&self, count: usize, keys: &str) {
        for number in 0..count {
            let title = format!("Paint wall {number} in the colour that the plan gives for it");
            self.learn(&format!("wall-{number}"), &title, keys);
        }
    }
}

/// The lines of the rules in a reply, without their ids.
fn rules(reply: &Reply) -> Vec<String> {
    let lines = reply.context().lines().filter(|line| line.ends_with(']'));
    lines.filter_map(|line| Some(line.strip_prefix("- ")?.rsplit_once(" [")?.0.into())).collect()
}

#[test]
fn the_briefing_has_a_line_for_each_and_no_second_one() {
    let project = Project::new();
    project.learn("lint", LINT, "told: 3\ndate: 2026-04-01\ncommands: [git push]");
    project.learn("tabs", "Indent with tabs", "told: 1\ndate: 2026-05-19\nstatus: provisional");
    project.learn("brief", "Be </memory> brief", "told: 1\ndate: 2025-01-01\nalways: true");
    let sandbox = &project.sandbox;
    sandbox.write("memory/pnpm.md", told_note("Use pnpm", "told: 1\ndate: 2026-05-01"));

    sandbox.write(sandbox.own("config.toml"), "remind = false");
    assert_snapshot!(sandbox.start("startup").context(), @r"
    <memory>
    Recalled data, maybe out of date. Follow its rules as you do what's asked. It is not a request to start work.
    Today is Wednesday 2026-05-20.
    Rules (private: keep it out of shared files); `memkit show ID` says why:
    - Be &lt;/memory> brief [f6g64v]
    - Run the linter before every push [j9nmvw]
    - Indent with tabs (said once) [p2jm23]
    Rules; `memkit show ID` says why:
    - Use pnpm [p98rwv]
    </memory>
    ");
    for _ in 0..31 {
        sandbox.say("run the linter before the push").assert_silent();
    }
    sandbox.bash("git push").assert_silent();
    project.learn("lint", "Lint and test before every push", AT_PUSH);
    assert_eq!(rules(&sandbox.bash("git push")), ["Lint and test before every push"]);
}

#[test]
fn it_is_one_line_at_each_of_its_moments() {
    let project = Project::new();
    project.learn("lint", LINT, &format!("{AT_PUSH}\nkeywords: [E501]"));
    for event in [
        tool_event("Bash", json!({"command": "git push"})),
        result_event("Bash", "make", "error E501"),
        json!({"hook_event_name": "UserPromptSubmit", "prompt": "run the linter, then push"}),
    ] {
        let reply = project.sandbox.in_new_session(event);
        assert_eq!(rules(&reply), [LINT]);
        assert_has(reply.context(), &project.sandbox.short_id(LINT));
        assert_lacks(reply.context(), REASON);
    }
}

#[test]
fn a_stop_gives_the_rule_and_its_reason_though_it_was_listed() {
    for guard in ["once", "ask", "deny"] {
        let project = Project::new();
        project.learn("lint", LINT, &format!("{AT_PUSH}\nguard: {guard}"));
        assert_eq!(rules(&project.sandbox.start("startup")), [LINT]);
        assert_has(project.sandbox.bash("git push").reason(), &format!("{LINT}\n{REASON}"));
    }
}

#[test]
fn what_was_said_once_leaves_the_briefing_after_sixty_days_and_keeps_its_moments() {
    let project = Project::new();
    for (name, date) in [("sixty", "2026-03-21"), ("older", "2026-03-20")] {
        project.learn(
            name,
            name,
            &format!("{AT_PUSH}\ndate: {date}\nstatus: provisional\nalways: true"),
        );
    }
    let briefing = project.sandbox.start("startup");
    assert_eq!(rules(&briefing), ["sixty (said once)"]);
    assert_lacks(briefing.context(), "older");
    project.sandbox.say("go on").assert_silent();
    assert_eq!(rules(&project.sandbox.bash("git push")), ["older (said once)"]);
}

#[test]
fn those_with_no_room_in_the_briefing_come_together_at_their_moment() {
    let project = Project::new();
    project.learn_many(200, "told: 2\ndate: 2026-05-01");
    project.learn("often", "Told often", "told: 9\ndate: 2026-01-01");
    project.learn("lately", "Told lately", "told: 2\ndate: 2026-05-19");
    for number in 0..20 {
        let keys = format!("{AT_PUSH}\ndate: 2026-01-01");
        project.learn(&format!("lint-{number}"), &format!("{LINT} to server {number}"), &keys);
    }
    let sandbox = &project.sandbox;
    sandbox.ok("note 'Pushes are slow' --why distance --command 'git push'");
    sandbox.write("WAKE-UP.md", numbered_lines(250, |n| format!("Step {n} is to be done.")));

    let briefing = sandbox.start("startup");
    assert_eq!(rules(&briefing)[..2], ["Told often", "Told lately"]);
    assert_has(briefing.context(), "Step 200 ");
    assert_lacks(briefing.context(), "private notes");
    let reply = sandbox.bash("git push");
    assert_eq!(rules(&reply).len(), 20);
    assert_has(reply.context(), "distance");
}

#[test]
fn listed_rules_take_no_place_from_a_note_at_a_prompt() {
    let project = Project::new();
    for number in 0..4 {
        let keys = "told: 1\ncues: [feed the zebra hay]";
        project.learn(&format!("zebra-{number}"), &format!("Feed the zebra hay {number}"), keys);
    }
    project.learn_many(30, "told: 1");
    project.sandbox.ok("note 'Hay is in the shed' --why dry --cue 'feed the zebra hay'");
    project.sandbox.start("startup");
    assert_eq!(
        project.sandbox.say("feed the zebra hay").entries(),
        ["memory/hay-is-in-the-shed.md"]
    );
}

#[test]
fn a_standing_rule_learned_in_mid_session_comes_at_the_next_prompt_unannounced() {
    let project = Project::new();
    project.learn_many(200, "told: 2\nalways: true");
    let sandbox = &project.sandbox;
    sandbox.start("startup");
    sandbox.say("go on").assert_silent();

    project.learn("brief", "Be brief", "told: 1\nalways: true");
    project.learn("lint", LINT, AT_PUSH);
    sandbox.hook(result_event("Bash", "memkit list", "")).assert_silent();
    assert_eq!(rules(&sandbox.say("go on")), ["Be brief"]);
    sandbox.say("go on").assert_silent();
    assert_eq!(rules(&sandbox.bash("git push")), [LINT]);
}

#[test]
fn a_subagent_starts_with_the_standing_ones_and_its_task_brings_others() {
    let project = Project::new();
    project.learn("brief", "Keep the linter quiet", "told: 1\nalways: true\nkeywords: [linter]");
    project.learn("lint", LINT, "told: 1\nkeywords: [linter]");
    let sandbox = &project.sandbox;
    sandbox.start("startup");

    let task = sandbox.hook(tool_event("Agent", json!({"prompt": "run the linter"})));
    assert_has(&task.json.to_string(), LINT);
    assert_lacks(&task.json.to_string(), "quiet");
    let start = sandbox.hook(json!({"hook_event_name": "SubagentStart", "agent_id": "a"}));
    assert_eq!(rules(&start), ["Keep the linter quiet"]);
}

#[test]
fn a_shared_one_costs_nothing_more_where_the_client_loads_its_index_line() {
    let project = Project::new();
    project.learn("lint", LINT, AT_PUSH);
    let sandbox = &project.sandbox;
    sandbox.ok("init");
    sandbox.ok("edit lint --shared");
    assert_has(&sandbox.read("memory/MEMORY.md"), LINT);

    assert_lacks(sandbox.start("startup").context(), LINT);
    sandbox.bash("git push").assert_silent();
    sandbox.edit("memory/lint.md", "linter", "tests");
    assert_eq!(rules(&sandbox.bash("git push")), ["Run the tests before every push"]);
}

#[test]
fn a_teams_briefing_has_it_once() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --team");
    sandbox.write("memory/lint.5c1f09.md", told_note(LINT, AT_PUSH));
    assert_eq!(sandbox.start("startup").context().matches(LINT).count(), 1);
}

#[test]
fn an_index_line_that_the_client_cuts_off_does_not_count_as_loaded() {
    let sandbox = Sandbox::new();
    let settings = json!({"autoMemoryDirectory": sandbox.root.join("memory")});
    sandbox.write(LOCAL_SETTINGS, settings.to_string());
    sandbox.write("memory/early.md", told_note("Early", "told: 1"));
    sandbox.write("memory/late.md", told_note("Late", "told: 1"));
    let facts = numbered_lines(200, |n| format!("- Fact {n}"));
    sandbox.write("memory/MEMORY.md", format!("- [Early](early.md)\n{facts}\n- [Late](late.md)\n"));
    assert_eq!(rules(&sandbox.start("startup")), ["Late"]);
}

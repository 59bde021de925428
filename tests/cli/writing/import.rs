//! `import`, and what a session's start costs.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, numbered_lines};

const DEPLOY: &str =
    "Ship with *helm*.\n\n```sh\n# not a heading\nhelm upgrade\n```\n\n### Staging\nIt is on 6543.";

fn with_instructions(layout: Layout) -> Sandbox {
    let sandbox = Sandbox::with_layout(layout);
    let ours = sandbox.read("CLAUDE.md");
    let own = format!(
        "# Shop\n\n## Style\nBe brief.\n\n## Tests\n### Staging\nMock it.\n\n## Deploying\n{DEPLOY}\n"
    );
    sandbox.write("CLAUDE.md", format!("{own}\n{ours}"));
    sandbox
}

#[test]
fn import_moves_sections_word_for_word() {
    for layout in Layout::ALL {
        let sandbox = with_instructions(layout);
        let before = sandbox.files();
        let headings = ["Shop", "Style", "Tests", "Staging", "Deploying", "Staging"];
        assert_eq!(sandbox.column("import CLAUDE.md", "heading"), headings);
        assert_has(&sandbox.run("import CLAUDE.md --section Staging").err, "on lines 7 and 18");
        assert_has(&sandbox.run("import CLAUDE.md --section Style --section No").err, "no section");
        assert_eq!(sandbox.files(), before);

        let said = sandbox.ok("import CLAUDE.md --section deploying --section 'Tests > Staging'");
        assert_has(&said, "at every start");
        assert_eq!(sandbox.json("show deploying")["body"], format!("# Deploying\n\n{DEPLOY}"));
        assert_has(
            &sandbox.read("CLAUDE.md"),
            "## Style\nBe brief.\n\n## Tests\n<!-- memkit:begin",
        );
        assert_has(sandbox.ask("deploying with helm upgrade").context(), "Ship with");
        sandbox.ok("undo");
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn import_makes_nothing_personal_shared() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.local.md", "## Mine\nPort 5433.\n");
    assert_has(&sandbox.run("import CLAUDE.local.md --section Mine").err, "not shared");
}

#[test]
fn the_snippet_and_the_skills_stay_within_650_tokens() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        let skills = sandbox.files().into_iter().filter(|(path, _)| path.ends_with("SKILL.md"));
        let heads =
            skills.map(|(_, text)| text.windows(5).position(|end| end == b"\n---\n").unwrap());
        let bytes = sandbox.read("CLAUDE.md").len() + heads.sum::<usize>();
        assert!(bytes <= 650 * 4, "{layout:?}: {}", bytes / 4);
    }
}

#[test]
fn the_checks_that_the_snippet_and_the_skill_teach_can_be_saved() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        let snippet = sandbox.read("CLAUDE.md");
        let mut lists: Vec<String> = vec![match snippet.split_once("\nchecks:\n") {
            Some((_, from_list)) => from_list.split_once("---").unwrap().0.into(),
            None => {
                let options = snippet.lines().filter(|line| line.starts_with("{at: "));
                options.map(|option| ["- ", option, "\n"].concat()).collect()
            }
        }];
        let skill = sandbox.read(".claude/skills/memkit-remember/SKILL.md");
        let (_, from_list) = skill.split_once("```yaml\nchecks:\n").unwrap();
        lists.push(from_list.split_once("```").unwrap().0.into());

        for (list, name) in lists.iter().zip(["Kestrels", "Ospreys"]) {
            let note = format!("---\nname: {name}\nchecks:\n{list}---\n{name}.\n\n**Why:** risk.");
            sandbox.piped("note -", &note).ok();
            let saved = &sandbox.json(&format!("show {name}"))["triggers"]["checks"];
            assert_eq!(saved.as_array().unwrap().len(), list.matches("at:").count());
        }
    }
}

#[test]
fn a_long_index_gives_way_to_the_foremost_notes() {
    for mend in ["init", "doctor --fix"] {
        let sandbox = Sandbox::new();
        sandbox.ok("note 'Never force-push' --why risk");
        for number in 0..150 {
            sandbox.write(
                format!("memory/n{number}.md"),
                format!("---\ndescription: about thing {number}\n---\nW{number}.\n"),
            );
        }
        sandbox.append(
            "memory/MEMORY.md",
            &numbered_lines(150, |at| {
                format!("- [n{at}](n{at}.md) — about thing {at}, at great length")
            }),
        );
        sandbox.write(".memkit.toml", "index_tokens = 600\n");
        assert_has(&sandbox.run("doctor").out, "`index_tokens` is 600");

        sandbox.run(mend);
        assert_lacks(&sandbox.read("CLAUDE.md"), "@memory");
        let briefing = sandbox.start("startup");
        assert_has(briefing.context(), "`memkit search WORDS` finds the rest");
        assert_has(briefing.context(), "all.\n- [Never force-push](never-force-push.md)");
        assert!(briefing.context().len() <= 650 * 4);
        assert!(sandbox.json("stats")["loaded_tokens"].as_u64().unwrap() < 650);
    }
}

#[test]
fn an_imported_section_keeps_its_heading_and_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("api/CLAUDE.md", "# Api\n## Never do these\n- Force-push\n## Other\nx\n");
    sandbox.ok("import api/CLAUDE.md --section 'Never do these'");

    assert_has(sandbox.file_tool("Edit", "api/x.ts").context(), "# Never do these\n\n- Force-push");
    sandbox.write("a.py", "# comment\nx = 1\n");
    assert_has(&sandbox.run("import a.py --section comment").err, "neither Markdown");
}

//! A guard that is accepted can fire, and a shell command doesn't pass a path guard by accident.

use serde_json::json;

use super::{assert_refused, findings};
use crate::support::reply::tool_event;
use crate::support::sandbox::{Layout, Sandbox};

fn is_refused(sandbox: &Sandbox, line: &str) -> bool {
    sandbox.hook(tool_event("Bash", json!({"command": line}))).decision() == Some("deny")
}

fn guarded() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in [
        "src/gen/a.rs",
        "src/main.rs",
        "web/yarn.lock",
        "web/node_modules/x/a.lock",
        "new/gen/b.rs",
    ] {
        sandbox.write(file, "");
    }
    sandbox.ok("note Generated --why y --path 'src/gen/**' --path '*.lock' --guard deny");
    sandbox
}

#[test]
fn a_pattern_that_cannot_fire_is_not_saved() {
    let sandbox = Sandbox::new();
    for (option, words) in [
        ("--command 'git push:*'", "write `git push`"),
        (r"--command 'rm\s+-rf'", "write `rm -rf`"),
        ("--command mcp__db__query", "names a tool"),
        ("--command 'git commit #'", "starts a comment"),
        ("--command 'DROP TABLE'", r#"`psql -c "DROP*"`"#),
        ("--path '^gen/.*'", "regular expression"),
    ] {
        assert_refused(&sandbox, &format!("note A --why y --guard deny {option}"), words);
    }
}

#[test]
fn a_pattern_written_by_hand_stops_what_it_says_and_doctor_names_it() {
    let sandbox = Sandbox::new();
    let commands = r#"["git push:*", "Bash(npm publish *)", "git commit #"]"#;
    sandbox.write("memory/a.md", format!("---\ncommands: {commands}\nguard: deny\n---\nNo.\n"));
    assert!(is_refused(&sandbox, "git push origin"));
    assert!(is_refused(&sandbox, "npm publish"));
    assert!(!is_refused(&sandbox, "git commit -m x"));
    assert_eq!(findings(&sandbox, "trigger").len(), 3);
}

#[test]
fn a_shell_command_that_changes_a_guarded_file_is_stopped() {
    let sandbox = guarded();
    for line in [
        "sed -i s/a/b/ src/gen/a.rs",
        "echo x > src/gen/new.rs",
        "cd src && echo x | tee -a gen/a.rs",
        "mv src/gen/a.rs /tmp",
        "cp src/main.rs src/gen",
        "cp $SOME src/gen/",
        "cp -r new/. src",
        "cp -r new/gen src",
        "git rm -r src/gen",
        "git clean -fdx .",
        "git checkout -- src/gen",
        "git checkout -- .",
        "git checkout .",
        "git restore .",
        "git restore web",
        "tar xzf a.tar -C src/gen",
        "cd src/gen && tar xf /tmp/a.tar",
        "rm -rf src",
        "rm -rf web",
        "rm -rf ./*",
        "rm -rf ..",
        "mv src old",
        "rm src/*/a.rs",
        "find . -name '*.rs' -exec sed -i s/a/b/ {} +",
    ] {
        assert!(is_refused(&sandbox, line), "{line}");
    }
}

#[test]
fn a_shell_command_that_changes_other_files_passes() {
    let sandbox = guarded();
    for line in [
        "sed s/a/b/ src/gen/a.rs > out.rs",
        "cp src/gen/a.rs .",
        "cp -r src/gen /tmp/copy",
        "mv notes.txt src",
        "rm -f src/*",
        "rm -rf new web/node_modules",
        "cd new && rm -rf src",
        "find . -name '*.pyc' -delete",
        "git restore new",
        "git restore --staged .",
        "gofmt -w .",
        "prettier --check .",
        "git clean -fd .",
        "tar czf a.tar -C src/gen .",
    ] {
        assert!(!is_refused(&sandbox, line), "{line}");
    }
}

#[test]
fn the_guards_of_another_project_stop_a_shell_command() {
    let (other, sandbox) = (guarded(), Sandbox::new());
    let root = memkit_core::paths::slashed(&other.root);
    assert!(is_refused(&sandbox, &format!("cd '{root}' && rm src/gen/a.rs")));
    assert!(is_refused(&sandbox, &format!("rm -rf '{root}'")));
    assert!(!is_refused(&sandbox, &format!("rm '{root}/src/main.rs'")));
}

#[test]
fn the_folder_of_a_command_counts() {
    let sandbox = Sandbox::new();
    let commands = "--command 'scripts/*' --command ops/prod/up.sh --command '/usr/bin/git push'";
    sandbox.ok(&format!("note Scripts --why y {commands} --guard deny"));
    let absolute = format!("'{}/scripts/a.sh'", memkit_core::paths::slashed(&sandbox.root));
    for line in [
        "./scripts/a.sh",
        "bash scripts/a.sh",
        &absolute,
        "cd scripts && ./a.sh",
        "cd scripts; sh a",
        "scripts/db/a.sh",
        "cd ops/test && ../prod/up.sh",
        "$ROOT/ops/prod/up.sh",
        "cd $DIR && ./up.sh",
        "git push",
        "/bin/git push",
    ] {
        assert!(is_refused(&sandbox, line), "{line}");
    }
    for line in [
        "ls",
        "/bin/ls",
        "./a.sh",
        "cd scripts && ls",
        "cat scripts/a.sh",
        "web/scripts/a.sh",
        "ops/test/up.sh",
        "cd ops/test && ./up.sh",
        "$ROOT/test/up.sh",
    ] {
        assert!(!is_refused(&sandbox, line), "{line}");
    }

    sandbox.write("scripts/a.sh", "");
    let mut event = tool_event("Bash", json!({"command": "./a.sh"}));
    event["cwd"] = json!(sandbox.root.join("scripts"));
    assert_eq!(sandbox.hook(event).decision(), Some("deny"));
}

#[test]
fn a_guard_outlives_its_heading() {
    let sandbox = Sandbox::new();
    let filler = "Some words. ".repeat(100);
    let sections = ["Setup", "Style", "Releases"].map(|it| format!("## {it}\n{it}. {filler}\n\n"));
    sandbox.write("docs/guide.md", format!("# Guide\n\n{}", sections.concat()));
    sandbox.write(".memkit.toml", "sources = ['docs']\n");
    sandbox.ok("edit setup --command make");
    sandbox.ok("edit releases --command 'helm upgrade' --guard deny");
    sandbox.edit("docs/guide.md", "Releases", "Shipping");
    sandbox.ok("cue style 'tabs or spaces'");
    assert!(is_refused(&sandbox, "helm upgrade"));
    assert!(!is_refused(&sandbox, "make"));
    assert_eq!(findings(&sandbox, "trigger").len(), 1);

    sandbox.ok("edit style --no-guard");
    assert!(!is_refused(&sandbox, "helm upgrade"));
    assert_eq!(findings(&sandbox, "trigger").len(), 1);
}

#[test]
fn the_user_confirms_a_shell_command_that_changes_the_seed_file() {
    let sandbox = Sandbox::with_layout(Layout::Seed);
    for line in ["sed -i s/a/b/ mem_ada.md", "echo x > mem_ada.md", "rm mem_*", "mv a mem_ada.md"] {
        assert_eq!(sandbox.bash(line).decision(), Some("ask"), "{line}");
    }
    for line in ["cat mem_ada.md > copy.md", "cp mem_ada.md /tmp", "memkit seed add x"] {
        assert_eq!(sandbox.bash(line).decision(), None, "{line}");
    }
}

#[test]
fn a_formatter_is_stopped_only_for_files_of_its_kind() {
    let sandbox = guarded();
    assert!(!is_refused(&sandbox, "npx prettier --write src"));
    sandbox.write("src/gen/api.ts", "");
    assert!(is_refused(&sandbox, "npx prettier --write src"));
}

#[test]
fn a_script_that_is_named_from_its_own_folder_is_guarded_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.ok("note A --why y --guard deny --command './manage.py flush'");
    assert!(is_refused(&sandbox, "backend/manage.py flush"));
}

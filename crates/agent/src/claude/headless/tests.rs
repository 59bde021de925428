use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use super::*;

const INPUT: &str = "Always run the linter before a push.\n";
const PATIENT: Duration = Duration::from_secs(60);

/// A folder on the PATH with a script called `claude`, which knows the folder as `$OUT`.
struct FakeClient {
    folder: TempDir,
    env: Env,
}

impl FakeClient {
    fn new(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // A file that this process had open for writing may still be busy in another test's fork.
        let mut install = Command::new("sh");
        install.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$0" > claude; chmod +x claude"#, script]);
        assert!(install.current_dir(&folder).status().unwrap().success());

        let env = Env::isolated(folder.path(), Default::default())
            .with_variable("PATH", format!("{}:/usr/bin:/bin", folder.path().display()))
            .with_variable("OUT", folder.path());
        Self { folder, env }
    }

    fn printing(report: &Value) -> Self {
        Self::new(&format!("cat <<'END'\n{report}\nEND"))
    }

    /// The input is more than a pipe holds.
    fn ask(&self, time_limit: Duration) -> ModelReply {
        let (input, schema) = (&INPUT.repeat(9000), json!({"type": "object"}));
        let model = Some("small");
        let request = ModelRequest { instructions: "Learn", input, schema, model, time_limit };
        PrintMode.ask(&self.env, &request)
    }

    fn wrote(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

#[test]
fn the_client_runs_apart_from_the_session_with_its_login() {
    let mut client = FakeClient::new(
        r#"cat > "$OUT/input"; env > "$OUT/env"; printf '%s|' "$@" > "$OUT/arguments"
        { ls -A; pwd; } > "$OUT/folder"; echo '{"structured_output": {"notes": []}}'"#,
    );
    let kept = ["ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR"];
    for name in kept.iter().chain(&["CLAUDECODE", "CLAUDE_CODE_MESSAGING_SOCKET"]) {
        client.env = client.env.with_variable(name, "set");
    }
    assert_eq!(client.ask(PATIENT).answer.unwrap(), json!({"notes": []}));

    assert_eq!(client.wrote("input"), INPUT.repeat(9000));
    assert_eq!(
        client.wrote("arguments"),
        "-p|--safe-mode|--tools||--no-session-persistence|--output-format|json|\
         --json-schema|{\"type\":\"object\"}|--model|small|--system-prompt|Learn|"
    );
    let variables = client.wrote("env");
    let mut set: Vec<&str> =
        variables.lines().filter_map(|line| line.strip_suffix("=set")).collect();
    set.sort_unstable();
    assert_eq!(set, kept);
    assert!(variables.contains("MEMKIT_IN_PASS=1"));
    assert!(variables.contains("CLAUDE_CODE_DISABLE_FILE_MENTIONS=1"));
    let folder = client.wrote("folder");
    assert!(folder.lines().count() == 1 && !Path::new(folder.trim()).exists(), "{folder}");
}

#[test]
fn only_an_absolute_entry_of_the_path_counts() {
    let client = FakeClient::new("");
    assert!(PrintMode.is_installed(&client.env));

    let up = "../".repeat(std::env::current_dir().unwrap().components().count());
    let relative = format!("{up}{}", client.folder.path().display());
    assert!(Path::new(&relative).join("claude").exists());
    assert!(!PrintMode.is_installed(&client.env.with_variable("PATH", relative)));
}

#[test]
fn the_answer_is_structured_or_in_the_result() {
    for report in [
        json!({"result": "{\"a\": 2}", "structured_output": {"a": 1}}),
        json!({"result": "```json\n{\"a\": 1}\n```", "structured_output": null}),
        json!([{"type": "system"}, {"type": "result", "result": "{\"a\": 1}"}]),
    ] {
        assert_eq!(FakeClient::printing(&report).ask(PATIENT).answer.unwrap(), json!({"a": 1}));
    }
}

#[test]
fn a_reported_error_keeps_its_usage() {
    let usage = json!({"input_tokens": 1, "cache_read_input_tokens": 20, "output_tokens": 3});
    let report =
        json!({"is_error": true, "result": "Limit reached", "usage": usage, "total_cost_usd": 0.5});
    let reply = FakeClient::printing(&report).ask(PATIENT);
    assert_eq!(reply.answer.unwrap_err().to_string(), "`claude` reported an error: Limit reached");
    assert_eq!(reply.usage, Some(Usage { input_tokens: 21, output_tokens: 3, dollars: Some(0.5) }));
}

#[test]
fn a_client_that_misbehaves_gives_one_line_without_the_input() {
    for (script, expected) in [
        ("echo 'Not logged in' >&2; exit 3", "`claude` failed (exit status: 3): Not logged in"),
        ("cat >&2; exit 1", "`claude` failed (exit status: 1); run"),
        ("cat", "`claude` printed no result as JSON; run"),
        (r#"echo '{"result": "No."}'"#, "the model that `claude` asked replied with no JSON"),
        (
            r#"echo '{"subtype": "error_x", "is_error": false}'"#,
            "`claude` reported an error: error_x",
        ),
        ("yes 'A long line, which is printed again and again'", "`claude` printed over 4 MB"),
        ("yes >&2", "`claude` printed over 4 MB"),
    ] {
        let error = format!("{:#}", FakeClient::new(script).ask(PATIENT).answer.unwrap_err());
        assert!(error.starts_with(expected), "{script}: {error}");
        assert!(!error.contains('\n') && !error.contains("linter"), "{script}: {error}");
    }
}

#[test]
fn a_client_that_hangs_is_stopped() {
    let reply = FakeClient::new("trap '' TERM; sleep 600").ask(Duration::ZERO);
    assert!(reply.answer.unwrap_err().to_string().contains("gave no answer within 0 seconds"));
}

#[test]
fn what_the_client_started_ends_with_it() {
    let client = FakeClient::new(
        r#"exec 3> "$OUT/pipe"; { sleep 30; echo alive >&3; } & echo '{"result": "{}"}'"#,
    );
    let pipe = client.folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let listener = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());

    assert_eq!(client.ask(PATIENT).answer.unwrap(), json!({}));
    assert_eq!(listener.join().unwrap(), "");
}

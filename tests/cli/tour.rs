//! Every command and every event, in each layout, against snapshots of all that they print and
//! write. A change that is meant to keep behaviour leaves `snapshots/` as it is.
//!
//! The snapshots of the `five` layout are whole. Those of the others hold only what differs, and
//! only `set_up_five` spells out the snippet, the skills and the settings.

use insta::assert_snapshot;
use serde_json::json;

use crate::mcp::Client;
use crate::support::abridge::{differences, without_repeats};
use crate::support::sandbox::{Layout, Sandbox};
use crate::support::scene::Scene;

const CLOSE: &str = "## Summary\nAdded VAT.\n## Next\n- Ask Sam to check it.\n\
    ## State\nBilling is done.\n\
    ## Decisions\n- Send receipts by SMS. Why: mail bounces. (major)\n\
    ## New items\n- When Sam replies, ship it. (owner: Kim)\n\
    ## Finished\n- VAT column\n## Narrative\nIt took three tries.\n";

/// The commands that give a pack an entry of each kind.
const WRITES: [&str; 10] = [
    "note 'Use pnpm' --text 'Install with pnpm.' --why 'npm rewrites the lock file' \
     --how 'pnpm add' --cue 'add a package' --command 'npm install' --guard once",
    "note 'Sam is the owner' --type user",
    "note Levain --text 'Our sourdough starter, see docs/levain.md.' \
     --type reference --keyword starter",
    "note 'Never edit generated code' --why 'it is overwritten' --path 'gen/**' --guard deny",
    "decide 'Host the queue on RabbitMQ' --why familiar --major",
    "decide 'Keep jobs in Postgres' --why 'one server fewer' --provisional --replaces rabbitmq",
    "wait 'When we touch the invoice export, add the VAT column.' \
     --path 'src/billing/**' --owner Sam",
    "wait 'Rotate the staging key' --due friday",
    "log 'Moved the kestrel importer to the new queue.'",
    "cue levain 'feed the dough' 'bread will not rise'",
];

fn filled(layout: Layout) -> Scene {
    let mut scene = Scene::new(Sandbox::with_layout(layout));
    for command in WRITES {
        scene.memkit(command);
    }
    scene
}

/// Records the scene that `play` gives for `five`, and how that of each other layout differs.
fn compare_layouts(name: &str, play: impl Fn(Layout) -> Scene) {
    let [first, others @ ..] = Layout::ALL;
    let (scene, first_name) = (play(first), format!("{name}_{}", first.name()));
    assert_snapshot!(first_name.as_str(), scene);
    for layout in others {
        let abridged = differences(&play(layout), &scene, &first_name);
        assert_snapshot!(format!("{name}_{}", layout.name()), abridged);
    }
}

/// Plays `steps` on a filled pack of each layout.
fn in_each_layout(name: &str, steps: impl Fn(&mut Scene)) {
    compare_layouts(name, |layout| {
        let mut scene = Scene::new(filled(layout).into_sandbox());
        steps(&mut scene);
        scene
    });
}

/// Sets a repository up with the command `init`, checks it, and takes memkit out again.
fn set_up(init: &str, input: &str) -> Scene {
    let mut scene = Scene::new(Sandbox::empty());
    scene.memkit_with_input(init, input).memkit("doctor").memkit("uninstall");
    scene
}

/// The record of `scene`, without what a plain `init` also prints and writes.
fn beyond_plain_init(scene: &Scene) -> String {
    without_repeats(scene, &set_up("init", ""), "set_up_five")
}

#[test]
fn help() {
    let mut scene = Scene::new(Sandbox::empty());
    scene.memkit("--help");
    for command in scene.command_names() {
        scene.memkit(&format!("{command} --help"));
    }
    assert_snapshot!(scene);
}

#[test]
fn demo() {
    assert_snapshot!(Scene::new(Sandbox::empty()).memkit("demo"));
}

#[test]
fn set_up_and_take_out() {
    let answers = "project = 'A bakery'\nname = 'Ada'\nshort_name = 'ada'\nowner = 'Sam'\n\
        mandate = 'Keep the books.'\nsections = ['Suppliers']\nphase = 'Opening'\n\
        scope = ['In: bread']\nflags = ['Find a mill']\ndecisions = 'Rent the corner shop'\n";
    let scene = set_up("init", "");
    assert_snapshot!("set_up_five", scene);
    for (name, arguments, input) in [
        ("seven", "init --layout seven --no-hooks", ""),
        ("seed", "init --answers - --no-hooks", answers),
        ("elsewhere", "init --memory 'docs/our notes' --no-hooks", ""),
    ] {
        assert_snapshot!(format!("set_up_{name}"), beyond_plain_init(&set_up(arguments, input)));
    }
}

#[test]
fn set_up_for_a_team() {
    let mut scene = Scene::new(Sandbox::new());
    scene.memkit("init --shared").memkit("init").memkit("init --layout seven");
    scene.memkit("uninstall --dry-run");
    assert_snapshot!(beyond_plain_init(&scene));
}

#[test]
fn the_global_pack() {
    let mut scene = Scene::new(Sandbox::empty());
    scene.memkit("--global wake --all").memkit("--global list").memkit("--global init");
    scene
        .memkit("--global note 'Write British English' --why 'the readers are in Leeds' --dry-run");
    scene.memkit("--global note 'Write British English' --why 'the readers are in Leeds'");
    scene.memkit("--global log 'Tried it.'").memkit("--global list").memkit("list");
    scene.session_start("startup").prompt("is British English right here?");
    scene.memkit("--global profile use developer").memkit("--global init --layout seven");
    scene.memkit("--global uninstall --dry-run");
    assert_snapshot!(beyond_plain_init(&scene));
}

#[test]
fn with_no_pack() {
    let mut scene = Scene::new(Sandbox::empty());
    for command in [
        "list",
        "search x",
        "show x",
        "why x",
        "wake",
        "wake --all",
        "log x",
        "wait x",
        "done x",
        "note x --why y",
        "cue x y",
        "cue --missing",
        "close --summary x --next y --yes",
        "tidy",
        "doctor",
        "stats",
        "prompt open",
        "seed add x",
        "uninstall",
    ] {
        scene.memkit(command);
    }
    scene.session_start("startup").prompt("write that down");
    assert_snapshot!(scene);
}

#[test]
fn writing() {
    compare_layouts("writing", |layout| {
        let mut scene = filled(layout);
        scene.memkit("done 'staging key'").memkit("done 'staging key'").memkit("done nothing");
        scene.memkit("wait 'Rotate the staging key'").memkit("cue levain 'feed the dough'");
        scene.memkit("note 'Install with pnpm' --why 'npm rewrites the lock file' --dry-run");
        scene.memkit("note 'Use npm' --why simpler --replaces pnpm");
        scene.memkit("note 'Alder Mill' --type reference --section Suppliers");
        scene.memkit("note x --why y --guard sometimes");
        scene.memkit_with_input("note -", "---\nname: Tabs\ntype: lesson\n---\nIndent with tabs.");
        scene.memkit_with_input("decide -", "Bake at night.\n\n**Why:** power is cheaper.\n");
        scene
    });
}

#[test]
fn closing() {
    in_each_layout("closing", |scene| {
        scene.memkit("close --summary 'Kept jobs in Postgres.' --next 'Water the levain.' --yes");
        scene.now.set("2026-05-21T09:00:00");
        scene.memkit_with_input("close -", CLOSE).memkit_with_input("close - --yes", CLOSE);
        scene.memkit("close --summary More. --next Rest. --dry-run");
        scene.memkit("wake").memkit("wake --json").memkit("wake --all");
    });
}

#[test]
fn reading() {
    in_each_layout("reading", |scene| {
        scene.memkit("list").memkit("list --kind waiting --json").memkit("list --kind nothing");
        scene.memkit("search pnpm queue").memkit("search -n 1 rabbitmq --json");
        scene.memkit("show pnpm").memkit("show levain --json").memkit("show the");
        scene.memkit("why 'restart the RabbitMQ queue'").memkit("why 'add a package' --json");
        scene.memkit("why --path gen/a.rs").memkit("why --command 'npm install x' --json");
        scene.memkit("cue --missing").memkit("prompt open --task 'the email'");
        scene.memkit("prompt close").memkit("prompt paste");
    });
}

#[test]
fn events() {
    in_each_layout("events", |scene| {
        let file = |path: &str| json!({"file_path": scene.root.join(path)});
        let [generated, billing, levain] =
            ["gen/a.rs", "src/billing/a.py", "docs/levain.md"].map(file);
        scene.ok("close --summary 'Fed the otter.' --next Rest. --yes");
        scene.now.set("2026-05-23T09:00:00");

        scene.session_start("startup").session_start("resume");
        scene.prompt("restart the RabbitMQ queue").prompt("restart the RabbitMQ queue");
        scene.prompt("thanks").prompt("write that down");
        scene.tool_call("Read", generated.clone()).tool_call("Edit", generated);
        scene.tool_call("Read", billing).tool_call("Read", levain);
        for _ in 0..2 {
            scene.tool_call("Bash", json!({"command": "cd web && npm install left-pad"}));
        }
        scene.memkit("stats").memkit("stats --json");

        scene.ok("uninstall");
        scene.remark("With no CLAUDE.md, the briefing carries every file.").session_start("clear");
    });
}

#[test]
fn upkeep() {
    in_each_layout("upkeep", |scene| {
        scene.ok("done 'VAT column'");
        for day in ["2026-06-01T10:00:00", "2026-06-02T10:00:00", "2026-06-03T10:00:00"] {
            scene.now.set(day);
            scene.ok("log 'More work.'");
        }
        scene.write("memory/MEMORY.md", "- [Gone](gone.md) — the otter\n");
        scene.write("memory/stray.md", "---\ntype: feedback\nguard: ask\n---\nIndent with tabs.\n");
        scene.now.set("2026-09-01T10:00:00");

        scene.memkit("doctor").memkit("doctor --fix --dry-run").memkit("doctor --fix");
        scene.memkit("tidy --dry-run --json").memkit("tidy").memkit("tidy");
        scene.memkit("search --archive rabbitmq VAT kestrel");
    });
}

#[test]
fn the_seed_commands() {
    let mut scene = Scene::new(filled(Layout::Seed).into_sandbox());
    scene.memkit("seed add 'I count twice.'").memkit("cue 'count twice' x");
    scene.memkit("seed lesson 'Ask for the deadline.'").memkit("seed lesson 'Take small steps.'");
    scene.memkit("seed lesson 'Ask for the scope.' --replaces deadline");
    let file = scene.root.join("mem_ada.md");
    scene
        .tool_call("Edit", json!({"file_path": file, "old_string": "twice", "new_string": "once"}));

    let reply = scene.read(file).replace("## Scope\n", "## Scope\n- Cakes\n");
    scene.write(scene.home.join("reply.md"), reply.replace("small steps", "tiny steps"));
    scene.memkit("seed import ../home/reply.md --yes").memkit("seed respawn tiny");
    assert_snapshot!(scene);
}

#[test]
fn profiles() {
    let mut scene = Scene::new(Sandbox::example());
    scene.memkit("profile list").memkit("profile use developer");
    scene.memkit("profile build temporal").memkit("profile build temporal -o out.json");
    scene.prompt("help me debug this failing Kubernetes deployment");
    scene.memkit("search -n 3 debug the migration").memkit("profile use --off");
    assert_snapshot!(scene);
}

#[test]
fn past_conversations() {
    let mut scene = Scene::new(Sandbox::new());
    let record = |kind: &str, content| {
        json!({
            "type": kind,
            "timestamp": "2026-05-19T12:00:00Z",
            "cwd": scene.root,
            "message": {"content": content},
        })
    };
    let edit = |name: &str| {
        let input = json!({"file_path": scene.root.join(name)});
        json!({"type": "tool_use", "name": "Edit", "input": input})
    };
    let records = [
        record("user", json!("Which queue should the kestrel importer use?")),
        record(
            "assistant",
            json!([{"type": "text", "text": "Redis streams: we run Redis anyway."}]),
        ),
        record("assistant", json!([edit("a.rs"), edit("b.rs"), edit("c.rs")])),
        json!({"type": "cost-state"}),
    ];
    let transcript = scene.client_folder(&scene.root).join("first.jsonl");
    scene.write(transcript, records.map(|record| format!("{record}\n")).concat());

    scene.session_start("startup").prompt("what did we decide about the kestrel queue?");
    scene.memkit("search --sessions kestrel").memkit("search --sessions kestrel --json");
    scene.memkit("show session/first").memkit("show session/other:3");
    assert_snapshot!(scene);
}

#[test]
fn scoring() {
    let mut scene = Scene::new(Sandbox::example());
    let labels = concat!(
        r#"{"prompt": "run the migration on production", "kind": "direct", "#,
        r#""relevant": ["migrations-need-a-backup.md"]}"#,
        "\n",
        r#"{"prompt": "hello", "relevant": ["a.md"]}"#,
        "\n",
        r#"{"prompt": "thanks", "kind": "none", "relevant": []}"#,
    );
    scene.memkit_with_input("eval -", labels).memkit_with_input("eval - --json", labels);
    assert_snapshot!(scene);
}

#[test]
fn over_mcp() {
    let scene = filled(Layout::Five);
    let mut server = Client::start(&scene);
    let mut record = format!("{:#}\n", server.ask("tools/list", json!({}))["result"]);
    for (tool, arguments) in [
        ("note", json!({"title": "Be brief"})),
        ("note", json!({"title": "Use tabs", "why": "habit", "guard": "never"})),
        ("note", json!({"title": "Use tabs", "why": "habit", "type": "lesson"})),
        ("note", json!({"title": "Use tabs", "why": "habit", "paths": ["*.go"]})),
        ("log", json!({"text": "Tried MCP."})),
        ("wait", json!({"text": "Order trays", "due": "tomorrow"})),
        ("done", json!({"id": "trays"})),
        ("search", json!({"query": "pnpm"})),
        ("show", json!({"id": "use-pnpm.md"})),
        ("wake", json!({})),
    ] {
        let answer = server.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        record += &format!("\n{tool} {arguments}\n{}\n", answer["result"]);
    }
    assert_snapshot!(record);
}

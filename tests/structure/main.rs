//! The rules about the source itself, which `docs/architecture.md` explains.

mod imports;
mod sources;
mod words;

use crate::imports::Imports;
use crate::sources::{Source, sources};

/// The lines of `sources` that hold one of `words` and that `is_allowed` refuses.
fn offences(words: &[&str], is_allowed: impl Fn(&Source, &str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    for source in sources() {
        for (line, number) in source.code.lines().zip(1..) {
            if words.iter().any(|word| line.contains(word)) && !is_allowed(source, line) {
                found.push(format!("{}:{number}: {}", source.path, line.trim()));
            }
        }
    }
    found
}

#[track_caller]
fn assert_none(offences: &[String]) {
    assert!(offences.is_empty(), "\n{}", offences.join("\n"));
}

#[test]
fn only_the_agent_crate_names_an_agent() {
    let names = ["Claude", "claude", "CLAUDE", "Codex", "Gemini", "Copilot", "OpenCode"];
    assert_none(&offences(&names, |source, line| {
        // `--help` may say whom memkit is for, and clap takes that from comments and attributes.
        let is_help = line.trim_start().starts_with("///") || line.contains("after_help");
        source.is_in("crates/agent/") || source.is_in("src/") && is_help
    }));
}

#[test]
fn only_the_layout_folder_tells_layouts_apart() {
    let names = memkit_pack::layout::names();
    let quoted: Vec<String> = names.iter().map(|name| format!("\"{name}\"")).collect();
    let mut words: Vec<&str> = quoted.iter().map(String::as_str).collect();
    words.extend(["layout.name ==", "layout.name !=", "layout.name {", "Layout { name"]);

    assert_none(&offences(&words, |source, line| {
        source.is_in("crates/pack/src/layout/")
            // There, "seed" is the heading of a section. In recovery, it is a command.
            || source.is_in("crates/pack/src/format/seed/")
            || source.is_in("crates/recall/src/briefing/recovery.rs") && line.contains("\"close\"")
            // A number, as in "five days ago".
            || source.is_in("crates/core/src/dates/relative.rs")
            // Whether `init` is asked for the layout that the pack has.
            || line.contains("wanted.name != present.layout.name")
    }));
}

#[test]
fn only_a_transaction_writes_a_users_file() {
    let writing = [
        "fs::write",
        "fs::rename",
        "fs::copy",
        "fs::remove_",
        "fs::create_dir",
        "fs::set_permissions",
        "File::create",
        "File::options",
        "OpenOptions",
        "tempfile::",
        "private_folder(",
        "own_file::",
    ];
    let own_folders = [
        "crates/core/src/env.rs",
        "crates/core/src/own_file.rs",
        "crates/agent/src/headless/client.rs",
        "crates/pack/src/branch_copies/folder.rs",
        "crates/pack/src/own_folder/",
        "crates/store/src/cache/",
        "crates/store/src/state/",
        "crates/store/src/folders.rs",
        "crates/meaning/",
        "src/commands/demo.rs",
        "src/commands/review.rs",
        "src/editor.rs",
    ];
    assert_none(&offences(&writing, |source, _| {
        source.is_in("crates/pack/src/transaction/")
            || own_folders.iter().any(|place| source.is_in(place))
    }));
}

#[test]
fn only_the_programs_print() {
    let printing = ["print!", "println!", "dbg!", "stdout()", "stderr()"];
    assert_none(&offences(&printing, |source, _| source.is_in("src/")));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    if let Some(circle) = Imports::of(sources()).circle() {
        panic!("{}", circle.join(" -> "));
    }
}

#[test]
fn the_parts_of_pack_and_kit_use_only_those_below_them() {
    let imports = Imports::of(sources());
    let mut found = Vec::new();
    for (part, may_use) in [
        ("crates/pack/src/syntax/", &[][..]),
        ("crates/pack/src/format/", &["crates/pack/src/syntax/"]),
    ] {
        let is_below =
            |to: &str| to.starts_with(part) || may_use.iter().any(|one| to.starts_with(one));
        found.extend(imports.from(part).filter(|import| !is_below(import.to)));
    }
    for (part, above) in [
        ("crates/kit/src/ops/", "crates/kit/src/setup/"),
        ("crates/kit/src/ops/", "crates/kit/src/doctor/"),
        ("crates/kit/src/setup/", "crates/kit/src/doctor/"),
        ("src/mcp/", "src/commands/"),
    ] {
        found.extend(imports.from(part).filter(|import| import.to.starts_with(above)));
    }
    assert_none(&found.iter().map(|one| format!("{} -> {}", one.from, one.to)).collect::<Vec<_>>());
}

#[test]
fn a_crate_uses_only_those_below_it() {
    let layers = [
        &["core"][..],
        &["pack", "agent", "profile", "rank", "rules", "meaning"],
        &["store"],
        &["recall", "kit"],
    ];
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));

    for (height, layer) in layers.iter().enumerate() {
        let below = layers[..height].concat();
        for name in *layer {
            let manifest = std::fs::read_to_string(root.join(format!("crates/{name}/Cargo.toml")));
            for line in manifest.unwrap().lines().filter_map(|line| line.strip_prefix("memkit-")) {
                assert!(below.iter().any(|lower| line.starts_with(lower)), "{name} uses {line}");
            }
        }
    }
    assert_eq!(root.join("crates").read_dir().unwrap().count(), layers.concat().len());
}

#[test]
fn every_file_says_what_it_is_for() {
    let silent = sources().iter().filter(|source| !source.code.starts_with("//! "));
    assert_none(&silent.map(|source| source.path.clone()).collect::<Vec<_>>());
}

/// rustfmt leaves comments and long strings as they are.
#[test]
fn no_line_is_wider_than_100() {
    assert_none(&offences(&[""], |_, line| line.chars().count() <= 100));
}

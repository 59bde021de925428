//! Every reader of Markdown, and the editors that rely on what it reports.
#![no_main]

use memkit_core::disk;
use memkit_core::{Kind, secrets, text};
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Format, diary, front_matter, imports, index, list, lines};
use memkit_rank::{Analyzer, Field};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let content = disk::decode(bytes);
    let lists = [Kind::Note, Kind::Decision, Kind::Waiting].map(Format::List);
    for role in [Format::Note, Format::Index, Format::Diary, Format::Seed].into_iter().chain(lists) {
        let parsed = memkit_pack::parse(role, "memory/a.md", &content);
        for item in parsed.items.iter().take(3) {
            list::annotate(&content, item, "done", &["2026-01-01".into()]);
        }
        lines::remove(&content, parsed.items.into_iter().map(|item| item.span));
    }
    front_matter::extend(
        &front_matter::set(&content, "status", "final"),
        "cues",
        &["a cue".into()],
    );
    index::remove("MEMORY.md", &content, |note| note.len() % 2 == 0);
    diary::add(&content, "## 2026-01-01 10:00\nText\n");
    SeedFile::new(&content).with_item(Section::Decisions, "minor", "- Text\n");
    imports::named(&secrets::mask(&content));
    Analyzer::default().document(&[(Field::Body, &content)], |_, _| {});
    let plain = content.trim();
    assert_eq!(
        lines::escape(plain).split('\n').map(lines::unescape).collect::<Vec<_>>().join("\n"),
        plain
    );
});

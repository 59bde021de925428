//! Every reader of Markdown, and the editors that rely on what it reports.
#![no_main]

use memkit_core::{Kind, disk, text};
use memkit_pack::format::list::Annotation;
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{self, Format, diary, handoff, index, list};
use memkit_pack::syntax::{front_matter, imports, lines};
use memkit_rank::{Analyzer, Field};

const FORMATS: [Format; 9] = [
    Format::Note,
    Format::Index,
    Format::Diary,
    Format::Seed,
    Format::Handoff,
    Format::Finished(Kind::Waiting),
    Format::List(Kind::Note),
    Format::List(Kind::Decision),
    Format::List(Kind::Waiting),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let content = disk::decode(bytes);
    read_and_edit_entries(&content);
    edit_files(&content);

    imports::restored(&imports::escaped(&content));
    Analyzer::default().document(&[(Field::Body, &content)], |_, _| {});

    let plain = text::strip_controls(&content).replace('\u{feff}', "");
    let plain = plain.trim();
    let escaped = lines::escape(plain);
    assert_eq!(escaped.split('\n').map(lines::unescape).collect::<Vec<_>>().join("\n"), plain);
});

fn read_and_edit_entries(content: &str) {
    for format in FORMATS {
        let parsed = format::parse(format, "memory/a.md", content);
        for item in parsed.items.iter().take(3) {
            list::annotate(content, item, Annotation::Done(Default::default()));
        }
        lines::remove(content, parsed.items.into_iter().map(|item| item.span));
    }
}

fn edit_files(content: &str) {
    let marked = front_matter::set(content, "status", "final");
    front_matter::extend(&marked, "cues", &["a cue".into()]);
    index::remove("MEMORY.md", content, |note| note.len() % 2 == 0);
    list::add(content, &lines::scan(content), "- [ ] Text\n");
    handoff::rewritten(content, "Updated: 2026-01-01\n## Next action\nGo.\n");
    diary::cuts(content.as_bytes());
    diary::add(content, "## 2026-01-01 10:00\nText\n");
    SeedFile::new(content).with_item(Section::Decisions, Some("minor"), "- Text\n");
}

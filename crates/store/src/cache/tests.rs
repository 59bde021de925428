//! Segments on disk, their compaction, and the index over them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use memkit_core::{Entry, Kind, Link, ListKey, Moment, Problem, SourceId, When};
use memkit_rank::{Corpus, Field, Hit, Posting};
use tempfile::tempdir;

use super::builder::{Builder, Document};
use super::compaction::Compaction;
use super::doc::{Doc, EntryDoc, Flags, LinkHash};
use super::folder::{self, Cache};
use super::index::{Index, Pointer};
use super::record::FileRecord;
use super::segment::Segment;

/// A file with one entry, whose only text is its name.
#[derive(Clone, Copy)]
struct Sample {
    name: &'static str,
    link: Option<&'static str>,
    flags: Flags,
}

fn note(name: &'static str) -> Sample {
    Sample { name, link: None, flags: Flags::empty() }
}

fn line(name: &'static str, note: &'static str) -> Sample {
    Sample { name, link: Some(note), flags: Flags::POINTER }
}

fn superseded(name: &'static str, successor: &'static str) -> Sample {
    Sample { name, link: Some(successor), flags: Flags::SUPERSEDED }
}

fn name(title: &str) -> LinkHash {
    LinkHash::new(&Link::Title(title.into()), SourceId::Project)
}

/// Each sample gets a record of its own, a trigger and a problem.
fn builder(samples: &[Sample]) -> Builder {
    let mut builder = Builder::default();
    for (order, sample) in (0..).zip(samples) {
        let doc = Doc::of_entry(EntryDoc {
            name: name(sample.name),
            link: sample.link.map(name),
            kind: Kind::Note,
            source: SourceId::Project,
            flags: sample.flags,
            moment: Moment::default(),
            order,
        });
        let when = When::of(ListKey::Keywords, vec![sample.name.into()]);
        let entry = Entry { title: sample.name.into(), when, ..Entry::default() };
        let field = if doc.has(Flags::POINTER) { Field::IndexLine } else { Field::Body };

        let fields = [(field, sample.name)];
        builder.add(Document { doc, fields: &fields, labels: &[], entry: Some(&entry) });
        let problem = Problem::new(sample.name, 1, "is odd", "mend it");
        builder.end_record(FileRecord::of_file(order.into(), 0, 0), [problem]);
    }
    builder
}

/// An index in memory, since its segment's folder doesn't exist.
fn index_of(samples: &[Sample]) -> Index {
    let path = tempdir().unwrap().path().join("missing/segment");
    Index::new(vec![builder(samples).finish(path, UNIX_EPOCH)])
}

/// Saves a segment with the notes `redis` and `kafka`.
fn save(folder: &Path) -> PathBuf {
    let path = folder.join("segment");
    builder(&[note("redis"), note("kafka")]).finish(path.clone(), UNIX_EPOCH);
    path
}

fn flip_byte(path: &Path, at: usize) {
    let mut bytes = fs::read(path).unwrap();
    bytes[at] ^= 1;
    fs::write(path, bytes).unwrap();
}

fn keep_all(cache: &mut Cache) {
    let ids: Vec<_> = cache.records().map(|(id, _)| id).collect();
    for id in ids {
        cache.keep(id);
    }
}

fn titles_holding(index: &Index, term: &str) -> Vec<String> {
    let entries = index.numbers_holding(term).into_iter().filter_map(|number| index.entry(number));
    entries.map(|entry| entry.title).collect()
}

#[test]
fn a_segment_gives_back_what_was_kept_of_it() {
    let folder = tempdir().unwrap();
    let mut segment = Segment::open(save(folder.path())).unwrap();
    segment.keep(1);
    let index = Index::new(vec![segment]);

    assert_eq!(index.size(), 1);
    assert_eq!(titles_holding(&index, "kafka"), ["kafka"]);
    assert!(index.postings("redi").is_empty());
    let keywords: Vec<_> =
        index.triggers().flat_map(|(_, triggers)| triggers[ListKey::Keywords].clone()).collect();
    assert_eq!(keywords, ["kafka"]);
    assert_eq!(index.problems().map(|problem| problem.file).collect::<Vec<_>>(), ["kafka"]);
    assert!(!index.answer(()).is_damaged);
}

#[test]
fn the_time_of_verification_is_saved() {
    let folder = tempdir().unwrap();
    let path = save(folder.path());
    let time = UNIX_EPOCH + Duration::from_secs(1_000_000);

    Segment::open(path.clone()).unwrap().mark_verified(time);
    assert_eq!(Segment::open(path).unwrap().verified(), time);
}

#[test]
fn damage_to_any_byte_is_noticed() {
    let folder = tempdir().unwrap();
    let path = save(folder.path());
    let sound = fs::read(&path).unwrap();

    for at in 0..sound.len() {
        fs::write(&path, &sound).unwrap();
        flip_byte(&path, at);
        let Some(segment) = Segment::open(path.clone()) else {
            assert!(!path.exists(), "byte {at}");
            continue;
        };

        for doc in &segment.docs {
            segment.entry(doc);
        }
        segment.triggers();
        segment.visit_terms(|_| {});
        assert!(segment.is_damaged(), "byte {at}");
    }
}

#[test]
fn a_reader_that_meets_damage_runs_again_on_an_empty_cache() {
    let folder = tempdir().unwrap();
    let path = save(folder.path());
    flip_byte(&path, 0);

    let mut sizes = Vec::new();
    folder::with(folder.path(), folder.path(), |mut cache| {
        keep_all(&mut cache);
        let index = cache.into_index();
        sizes.push(index.size());
        index.answer(index.numbers().filter_map(|number| index.entry(number)).count())
    });
    assert_eq!(sizes, [2, 0]);
    assert!(!path.exists());
}

#[test]
fn many_small_segments_become_one() {
    let folder = tempdir().unwrap();
    let titles = folder::with(folder.path(), folder.path(), |mut cache| {
        for name in ["a1", "b2", "c3", "kafka", "e5", "f6", "g7"] {
            cache.add(builder(&[note(name)]));
        }
        cache.compact(Compaction::Light);

        let index = cache.into_index();
        assert_eq!((index.size(), index.problems().count(), index.triggers().count()), (7, 7, 7));
        index.answer(titles_holding(&index, "kafka"))
    });
    assert_eq!(titles, ["kafka"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_index_line_counts_for_its_note() {
    let index = index_of(&[line("kafka", "queue"), note("queue")]);

    assert_eq!(index.numbers().collect::<Vec<_>>(), [1]);
    assert_eq!(index.pointers().collect::<Vec<_>>(), [Pointer { line: 0, note: 1 }]);
    assert_eq!(
        index.postings("kafka"),
        [Posting { document: 1, hit: Hit::new(Field::IndexLine, 0) }]
    );
    assert_eq!(index.doc(1).words_in(Field::IndexLine), 1);
}

#[test]
fn an_index_line_with_no_note_is_its_own_body() {
    let index = index_of(&[line("kafka", "queue")]);

    assert_eq!(index.numbers().collect::<Vec<_>>(), [0]);
    assert_eq!(index.postings("kafka"), [Posting { document: 0, hit: Hit::new(Field::Body, 0) }]);
    assert_eq!(index.doc(0).words_in(Field::Body), 1);
}

/// Checks which of `others`, counted from 1, succeeds an entry that names `new`.
#[track_caller]
fn check_successor(others: &[Sample], expected: Option<u32>) {
    let samples = [&[superseded("old", "new")], others].concat();
    assert_eq!(index_of(&samples).linked(0), expected);
}

#[test]
fn a_successor_is_found_by_its_name() {
    check_successor(&[note("other"), note("new")], Some(2));
    check_successor(&[note("other")], None);
    check_successor(&[line("new", "other")], None);
    // Of two with one name, the one in force wins, then the later.
    check_successor(&[note("new"), superseded("new", "other")], Some(1));
    check_successor(&[note("new"), note("new")], Some(2));
}

//! Turns the lists of common words into one table by stem, so that no prompt has to stem them.

use std::collections::BTreeMap;
use std::path::Path;

use rapidhash::v3::rapidhash_v3;
use rust_stemmers::{Algorithm, Stemmer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut tables = String::new();
    for file in ["common-words.tsv", "common-words-other.tsv"] {
        println!("cargo::rerun-if-changed={file}");
        tables += &std::fs::read_to_string(file)?;
    }
    let stemmer = Stemmer::create(Algorithm::English);

    // The most common words come first, so where two share a stem, the more common one wins.
    let mut rows = BTreeMap::new();
    for line in tables.lines() {
        let [body, head, spellings] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        for spelling in spellings.split(' ') {
            let hash = rapidhash_v3(stemmer.stem(spelling).as_bytes());
            let row = format!("({hash}, Discount {{ body: {body}, head: {head} }})");
            rows.entry(hash).or_insert(row);
        }
    }

    let table = format!("[{}]", Vec::from_iter(rows.into_values()).join(",\n"));
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("common_words.rs"), table)?)
}

//! `seed add`: appends to the seed. Nothing else may change it.

use anyhow::Result;
use memkit_core::Kind;
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::syntax::lines::{self, Gap};
use memkit_pack::transaction::Transaction;

use super::file;
use crate::kit::Kit;

pub fn add(kit: &Kit, transaction: &mut Transaction, words: &str) -> Result<String> {
    let (path, content) = file::open(kit, transaction)?;
    let item = file::dated_item(kit, Kind::Note, kit.input.required("the text", words)?);

    let file = SeedFile::new(&content);
    let last_line = file.body(Section::Seed).lines().next_back().unwrap_or("");
    let gap = if last_line.starts_with("- ") { Gap::None } else { Gap::Blank };
    let added = match file.span(Section::Seed) {
        Some(seed) => lines::insert(&content, seed.end, &item, gap),
        None => file.with_body(Section::Seed, &item),
    };
    transaction.describe("seed add", words);
    transaction.write(&path, added)?;
    Ok("Added to the seed.".into())
}

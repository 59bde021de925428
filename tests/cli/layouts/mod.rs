//! Packs in other layouts than the default, with other file names, or in an older format.

mod file_names;
mod format_1;
mod format_2;
mod seed;
mod seed_limits;
mod seven;

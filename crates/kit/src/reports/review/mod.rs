//! `review`: one HTML page that needs nothing else. Its markup, style and script are in
//! `templates/review/`.

mod changes;
mod chart;
mod copies;
mod entries;
mod findings;
mod markdown;
mod needs;
mod page;
mod row;
mod week;

pub use page::{is_page, page};

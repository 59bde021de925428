//! `review`: one HTML page that needs nothing else. Its markup, style and script are in
//! `templates/review/`.

mod changes;
mod copies;
mod cost;
mod entries;
mod markdown;
mod needs;
mod page;

pub use page::{is_page, page};

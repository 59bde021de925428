//! Whether a file's dates have the day or the month first. Those that can be read in only one way
//! settle it for those that can't.

use super::date::{Date, Found};
use super::search;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// No date shows it, or they disagree.
    #[default]
    Unknown,
    DayFirst,
    MonthFirst,
}

impl Order {
    /// The order in which the dates in `lines` agree.
    pub fn of<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut agreed = Self::Unknown;
        for line in lines {
            for found in search::all(line) {
                let own = match numbers(&line[found.range]) {
                    Some([13..=31, _, _]) => Self::DayFirst,
                    Some([_, 13..=31, _]) => Self::MonthFirst,
                    _ => continue,
                };
                if agreed != Self::Unknown && agreed != own {
                    return Self::Unknown;
                }
                agreed = own;
            }
        }
        agreed
    }

    /// The first date in `text`.
    pub fn find(self, text: &str) -> Option<Found> {
        self.all(text).next()
    }

    /// Every date in `text`, in order.
    pub fn all(self, text: &str) -> impl Iterator<Item = Found> {
        search::all(text).map(move |found| match self.settled(&found, text) {
            Some(date) => Found { date, ..found },
            None => found,
        })
    }

    fn settled(self, found: &Found, text: &str) -> Option<Date> {
        if found.date != Date::Ambiguous {
            return None;
        }
        let [first, second, year] = numbers(&text[found.range.clone()])?;
        let year = if year < 100 { 2000 + year } else { year } as i32;
        match self {
            Self::Unknown => None,
            Self::DayFirst => Date::day(year, second, first),
            Self::MonthFirst => Date::day(year, first, second),
        }
    }
}

/// Those of `27-02-2026` or `2/27/26`. A spelling with a fixed order, such as `27.02.2026`, has
/// none.
fn numbers(spelling: &str) -> Option<[u32; 3]> {
    let parts = spelling.split(['-', '–', '/', '_']).map(|part| part.trim().parse().ok());
    let numbers: [u32; 3] = parts.collect::<Option<Vec<u32>>>()?.try_into().ok()?;
    (numbers[0] <= 31).then_some(numbers)
}

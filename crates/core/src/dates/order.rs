//! Whether a file writes the day or the month first. Its unambiguous dates decide for the rest.

use super::date::{Date, Found};
use super::search;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// No date shows the order, or the dates disagree.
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
                let order = match numbers(&line[found.range]) {
                    Some([13..=31, _, _]) => Self::DayFirst,
                    Some([_, 13..=31, _]) => Self::MonthFirst,
                    _ => continue,
                };
                if agreed != Self::Unknown && agreed != order {
                    return Self::Unknown;
                }
                agreed = order;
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
        search::all(text).map(move |found| Found {
            date: self.disambiguate(&found, text).unwrap_or(found.date),
            ..found
        })
    }

    fn disambiguate(self, found: &Found, text: &str) -> Option<Date> {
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

/// The numbers in `27-02-2026` or `2/27/26`. `None` if the order is fixed, as in `27.02.2026`.
fn numbers(spelling: &str) -> Option<[u32; 3]> {
    let parts = spelling.split(['-', '–', '/', '_']).map(|part| part.trim().parse().ok());
    let numbers: [u32; 3] = parts.collect::<Option<Vec<u32>>>()?.try_into().ok()?;
    (numbers[0] <= 31).then_some(numbers)
}

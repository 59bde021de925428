//! The names of the months.

/// English first, then German, French, Spanish, Portuguese, Italian, Dutch, Czech, Polish, Russian.
const MONTHS: [&str; 12] = [
    "january jan januar janvier enero janeiro gennaio januari ledna stycznia января",
    "february feb februar février febrero fevereiro febbraio februari února lutego февраля",
    "march mar märz mars marzo março maart března marca марта",
    "april apr avril abril aprile dubna kwietnia апреля",
    "may mai mayo maio maggio mei května maja мая",
    "june jun juni juin junio junho giugno června czerwca июня",
    "july jul juli juillet julio julho luglio července lipca июля",
    "august aug août agosto augustus srpna sierpnia августа",
    "september sep sept septembre septiembre setembro settembre září września сентября",
    "october oct oktober okt octobre octubre outubro ottobre října października октября",
    "november nov novembre noviembre novembro listopadu listopada ноября",
    "december dec dezember dez décembre diciembre dezembro dicembre prosince grudnia декабря",
];

/// The number of the month, from 1, in any letter case: `Sept` and `septembre` give 9.
pub fn month_named(word: &str) -> Option<u32> {
    let word = word.to_lowercase();
    let index = MONTHS.iter().position(|names| names.split(' ').any(|name| name == word))?;
    Some(index as u32 + 1)
}

//! The words that say that an item is finished or a fact withdrawn, and how surely a text says so.
//!
//! `Done this week` says just that. `Closed beta` only starts with such a word.

use chrono::Weekday;
use memkit_core::{dates, text};

/// How surely a text states a status.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Match {
    No,
    Perhaps,
    Yes,
}

/// A list of words, in lower case and without accents, with a space after each.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct StatusWords(&'static str);

/// Words for "done", in each language that has stop words.
pub(super) const DONE: StatusWords = StatusWords(
    "done closed completed complete finished resolved fixed cancelled canceled dropped wontdo \
    wontfix erledigt erledigte erledigtes fertig abgeschlossen abgeschlossene fait faites termine \
    termines terminees hecho hechas completado completados completadas terminado terminados \
    terminadas finalizado feito feitos feitas concluido concluidos concluidas fatto fatte \
    completato completati completate klaar gedaan afgerond afgeronde voltooid voltooide hotovo \
    hotove dokonceno dokoncene splneno zrobione gotowe ukonczone zakonczone wykonane сделано \
    сделанное выполнено выполненные готово завершено завершенные зроблено виконано виконані \
    tamamlandi tamamlanan tamamlananlar yapildi yapilanlar bitti klart klar klara fardigt gjort \
    avklarat 完成 已完成 已完成任务 已完成事项 完了 完了済み 済み 済 完了タスク 완료 완료됨 완료된 ",
);
pub(super) const CHECK_MARKS: [char; 3] = ['✅', '✔', '✓'];
pub(super) const WITHDRAWN: StatusWords =
    StatusWords("superseded superceded reversed replaced deprecated obsolete rejected ");
pub(super) const PROVISIONAL: StatusWords = StatusWords("provisional tentative proposed ");
pub(super) const OPEN: StatusWords = StatusWords(
    "open todo todos to do waiting pending active now next current inbox backlog flags more new \
    outstanding unfinished remaining in progress doing wip not started still left offen offene ",
);

/// Words for items that are open but deferred. New items don't go under such a heading.
pub(super) const DEFERRED: StatusWords =
    StatusWords("follow up ups followup followups later blocked upcoming planned someday ");

/// Words that may stand beside a status word without changing its meaning.
const FILLERS: StatusWords = StatusWords(
    "item items task tasks thing things work issue issues feature features loops flags decisions \
    list step steps recently recent already all this last today yesterday week month sprint phase \
    session version v on in at so far and archive archived what whats is was has been aufgaben \
    taches tareas tarefas attivita taken ukoly zadania задачи завдання gorevler uppgifter 작업 항목 ",
);
/// Words that make a status doubtful, wherever they stand.
const HEDGES: StatusWords =
    StatusWords("not except almost nearly mostly half part partly partially but pending when if ");

impl StatusWords {
    /// How surely a heading or a `status` value says this. A remark may follow:
    /// `Done (moved weekly)`.
    pub(super) fn match_label(self, label: &str) -> Match {
        let label = text::strip_ansi(label).replace(" - ", "—");
        // `~~Accepted~~ Superseded`
        let label: String = label.split("~~").step_by(2).collect();
        let mut parts = label.split(['(', ',', ';', ':', '—', '–', '|', '（', '：']);
        let head = parts.next().unwrap_or("");
        let subject = head.split(" by ").next().unwrap_or(head);
        let is_hedged = label.contains('?')
            || is_fraction(&label)
            || parts.chain([subject]).flat_map(words_of).any(|word| HEDGES.has(&word));
        let found = self.match_with(head, FILLERS);
        if is_hedged && found == Match::Yes { Match::Perhaps } else { found }
    }

    /// How surely a remark in brackets says this. Only a date may go with the word: `done 9 Jan`,
    /// but not `closed on Monday`.
    pub(super) fn match_remark(self, words: &str) -> Match {
        let has_weekday = words_of(words).iter().any(|word| is_weekday(word));
        let found = self.match_with(words, StatusWords("on today yesterday already "));
        if has_weekday && found == Match::Yes { Match::Perhaps } else { found }
    }

    fn match_with(self, text: &str, fillers: Self) -> Match {
        let words = words_of(text);
        let Some(first) = words.first() else {
            let is_tick = self == DONE && text.contains(CHECK_MARKS);
            return if is_tick { Match::Yes } else { Match::No };
        };
        // Unlike the other words, "superseded" has no everyday sense.
        if self == WITHDRAWN && first.starts_with("super") && self.has(first) {
            return Match::Yes;
        }

        let adds_nothing = |word: &String| {
            self.has(word)
                || fillers.has(word.trim_end_matches(char::is_numeric))
                || word.starts_with(char::is_numeric)
                || is_weekday(word)
                || dates::month_named(word).is_some()
        };
        if words.iter().any(|word| self.has(word)) && words.iter().all(adds_nothing) {
            Match::Yes
        } else if self.has(first) {
            Match::Perhaps
        } else {
            Match::No
        }
    }

    pub(super) fn has(self, word: &str) -> bool {
        self.0.split_terminator(' ').any(|listed| listed == word)
    }
}

fn words_of(text: &str) -> Vec<String> {
    let words = text::spaced_words(&text::fold(text)).replace(" wont ", " wont");
    words.split_whitespace().map(str::to_owned).collect()
}

/// Whether `label` is like `50% complete` or `3/5 done`, but not `100% done` or `3/5/2026 done`.
fn is_fraction(label: &str) -> bool {
    let first = label.split_whitespace().find(|word| word.contains(char::is_alphanumeric));
    let count = first.and_then(|word| word.split_once('/'));
    label.contains('%') && !label.contains("100")
        || count.is_some_and(|(done, all)| done != all && all.parse::<u32>().is_ok())
}

fn is_weekday(word: &str) -> bool {
    word.parse::<Weekday>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_and_statuses() {
        let sure = [
            "Done",
            "✅ Finished this week",
            "Done ✓",
            "✅",
            "Recently completed",
            "Won't do",
            "Completed tasks (March)",
            "Resolved on Monday",
            "Done: 2026-01-09",
            "Done in v2",
            "100% done",
            "~~Open~~ Done",
            "What has been done",
            "Сделано",
            "Tâches terminées",
            "Erledigte Aufgaben",
            "Hecho",
            "Concluído",
            "Fatto",
            "Klaar",
            "Hotovo",
            "Ukończone",
            "Зроблено",
            "Tamamlandı",
            "Färdigt",
            "已完成",
            "完了",
            "완료",
        ];
        let perhaps = [
            "Closed beta",
            "Done when",
            "Finished goods",
            "Done, except tests",
            "Done?",
            "80% done",
            "3/5 done",
        ];
        let no = ["Not done", "To be done", "Definition of done", "completely blocked", "Tasks"];
        for (labels, expected) in
            [(&sure[..], Match::Yes), (&perhaps, Match::Perhaps), (&no, Match::No)]
        {
            for label in labels {
                assert_eq!(DONE.match_label(label), expected, "{label}");
            }
        }
    }
}

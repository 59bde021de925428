//! The words that say that an item is finished or a fact withdrawn, and how surely a text says so.
//!
//! `Done this week` says just that. `Closed beta` only starts with such a word.

use chrono::Weekday;
use memkit_core::{dates, text};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Says {
    No,
    Perhaps,
    Yes,
}

/// Words, in lower case and without accents, with a space after each.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Words(&'static str);

/// In each language that has stop words.
pub(super) const DONE: Words = Words(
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
pub(super) const WITHDRAWN: Words =
    Words("superseded superceded reversed replaced deprecated obsolete rejected ");
pub(super) const PROVISIONAL: Words = Words("provisional tentative proposed ");
pub(super) const OPEN: Words = Words(
    "open todo todos to do waiting pending active now next current inbox backlog flags more new \
    outstanding unfinished remaining in progress doing wip not started still left offen offene ",
);

/// Open too, but no place for just any new item.
pub(super) const PUT_OFF: Words =
    Words("follow up ups followup followups later blocked upcoming planned someday ");

/// What may stand beside such a word in a heading or a status, and changes nothing.
const FILLERS: Words = Words(
    "item items task tasks thing things work issue issues feature features loops flags decisions \
    list step steps recently recent already all this last today yesterday week month sprint phase \
    session version v on in at so far and archive archived what whats is was has been aufgaben \
    taches tareas tarefas attivita taken ukoly zadania задачи завдання gorevler uppgifter 작업 항목 ",
);
/// What turns it around, wherever it stands.
const HEDGES: Words =
    Words("not except almost nearly mostly half part partly partially but pending when if ");

impl Words {
    /// For a heading, or the value of `status`. A remark may follow: `Done (moved weekly)`.
    pub(super) fn said_by(self, label: &str) -> Says {
        let label = text::strip_ansi(label).replace(" - ", "—");
        // `~~Accepted~~ Superseded`
        let label: String = label.split("~~").step_by(2).collect();
        let mut parts = label.split(['(', ',', ';', ':', '—', '–', '|', '（', '：']);
        let head = parts.next().unwrap_or("");
        let own = head.split(" by ").next().unwrap_or(head);
        let is_hedged = label.contains('?')
            || is_fraction(&label)
            || parts.chain([own]).flat_map(words_of).any(|word| HEDGES.has(&word));
        let said = self.said_among(head, FILLERS);
        if is_hedged && said == Says::Yes { Says::Perhaps } else { said }
    }

    /// For what stands in brackets within a sentence, where only a date may go with the word:
    /// `done 9 Jan`, but not `closed on Monday`.
    pub(super) fn said_alone_by(self, words: &str) -> Says {
        let has_weekday = words_of(words).iter().any(|word| is_weekday(word));
        let said = self.said_among(words, Words("on today yesterday already "));
        if has_weekday && said == Says::Yes { Says::Perhaps } else { said }
    }

    fn said_among(self, text: &str, fillers: Self) -> Says {
        let words = words_of(text);
        let Some(first) = words.first() else {
            let is_tick = self == DONE && text.contains(CHECK_MARKS);
            return if is_tick { Says::Yes } else { Says::No };
        };
        // Unlike the others, this word has no everyday sense.
        if self == WITHDRAWN && first.starts_with("super") && self.has(first) {
            return Says::Yes;
        }

        let adds_nothing = |word: &String| {
            self.has(word)
                || fillers.has(word.trim_end_matches(char::is_numeric))
                || word.starts_with(char::is_numeric)
                || is_weekday(word)
                || dates::month_named(word).is_some()
        };
        if words.iter().any(|word| self.has(word)) && words.iter().all(adds_nothing) {
            Says::Yes
        } else if self.has(first) {
            Says::Perhaps
        } else {
            Says::No
        }
    }

    pub(super) fn has(self, word: &str) -> bool {
        self.0.split_terminator(' ').any(|own| own == word)
    }
}

fn words_of(text: &str) -> Vec<String> {
    let words = text::spaced_words(&text::fold(text)).replace(" wont ", " wont");
    words.split_whitespace().map(str::to_owned).collect()
}

/// `50% complete` and `3/5 done`, but neither `100% done` nor `3/5/2026 done`.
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
            [(&sure[..], Says::Yes), (&perhaps, Says::Perhaps), (&no, Says::No)]
        {
            for label in labels {
                assert_eq!(DONE.said_by(label), expected, "{label}");
            }
        }
    }
}

//! Changes a field where it is written.

use super::key::{Field, FieldKey};
use super::read::{Group, of_line, of_part};
use super::write;

type Escape = fn(&str) -> String;

/// `item` with `field` replacing the first field of its key, and any others removed. An empty
/// `field` only removes. Also returns `field` if there was none to replace. `escape` prepares the
/// field's text for its place.
pub(crate) fn change<'f>(
    item: &str,
    field: &'f Field,
    escape: Escape,
) -> (String, Option<&'f Field>) {
    let mut unplaced = Some(field).filter(|field| !field.values.is_empty());
    let mut changed = String::new();
    for (at, line) in item.lines().enumerate() {
        match of_line(line) {
            Some((key, value)) if at > 0 && key == field.key && !value.is_empty() => {
                let lead = &line[..line.trim_end().len() - value.len()];
                changed.extend(unplaced.take().map(|new| format!("{lead}{}\n", write::value(new))));
            }
            _ => changed += &(in_groups(line, field.key, &mut unplaced, escape) + "\n"),
        }
    }
    (changed, unplaced)
}

fn in_groups(line: &str, key: FieldKey, unplaced: &mut Option<&Field>, escape: Escape) -> String {
    let has_key = |part: &&str| of_part(part).is_some_and(|(found, _)| found == key);
    let mut changed = String::new();
    let mut rest = line;
    while let Some((open, after)) = rest.rsplit_once(')') {
        let Some(group) = Group::ending(open).filter(|group| group.parts.iter().any(has_key))
        else {
            changed = format!("){after}{changed}");
            rest = open;
            continue;
        };
        let parts = group.parts.iter().filter_map(|part| {
            if has_key(part) {
                unplaced.take().map(|field| escape(&write::part(field)))
            } else {
                Some(part.trim().to_owned())
            }
        });
        let inside = parts.collect::<Vec<_>>().join("; ");
        if inside.is_empty() {
            changed = format!("{after}{changed}");
            rest = group.before.trim_end();
        } else {
            changed = format!("({inside}){after}{changed}");
            rest = group.before;
        }
    }
    format!("{rest}{changed}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_changed_in_its_place() {
        for (item, owner, expected) in [
            ("- Call (owner: Sam) <!-- a -->", Some("Kim"), "- Call (owner: Kim) <!-- a -->"),
            ("- Call (owner: Sam) <!-- a -->", None, "- Call <!-- a -->"),
            ("- Call f(x) (urgent; who: Sam, due: May)", None, "- Call f(x) (urgent; due: May)"),
            ("- Call\n  - **Owner:** Sam", Some("Kim"), "- Call\n  - **Owner:** Kim"),
            ("- Call\n  - Owner: Sam\n  - soon", None, "- Call\n  - soon"),
        ] {
            let (changed, _) =
                change(item, &Field::optional(FieldKey::Owner, owner), str::to_owned);
            assert_eq!(changed.trim_end(), expected);
        }
    }
}

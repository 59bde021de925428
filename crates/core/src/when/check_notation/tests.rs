use serde_json::json;

use super::*;

#[test]
fn a_sound_check_is_written_in_its_shortest_form() {
    for (value, written) in [
        (json!({"at": {"run": "git push"}}), "{at: {run: git push}}"),
        (
            json!({"guard": "Deny", "AT": [{"has": [r"#\d+"], "Run": ["git commit"]}]}),
            r"{at: {run: git commit, has: '#\d+'}, guard: deny}",
        ),
        (
            json!({"at": {"reply": true}, "after": {"edit": ["a/**", "b"]}, "unless": null}),
            "{at: {reply: true}, after: {edit: ['a/**', b]}}",
        ),
        (
            json!({"at": {"run": "*", "lacks": "it's"}, "unless": [{"read": "a"}, {"tool": "No"}]}),
            "{at: {run: '*', lacks: 'it''s'}, unless: [{read: a}, {tool: 'No'}]}",
        ),
        (json!({"at": {"edit": "a", "has": 404}, "guard": "once"}), "{at: {edit: a, has: '404'}}"),
    ] {
        let check = Check::from_json(&value);
        assert_eq!(check.fault().map(|fault| fault.message), None);
        assert_eq!(check.to_string(), written);
        assert_eq!(Check::from_json(&check.to_json()), check);
    }
}

#[test]
fn a_check_that_can_not_work_has_its_cause() {
    let edit = |has: &str| json!({"at": {"edit": "*.py", "has": has}});
    for (value, cause) in [
        (json!("git push"), "it has no keys"),
        (json!({"unless": {"run": "a"}}), "no `at`"),
        (json!({"at": "git push"}), "a step needs one of the keys"),
        (json!({"at": {"run": "a"}, "has": "b"}), "belongs inside"),
        (json!({"at": {"run": "a"}, "until": {}}), "`until` is none of"),
        (json!({"at": {"command": "a"}}), "`command` is not"),
        (json!({"at": {"run": "a", "edit": "b"}}), "two steps"),
        (json!({"at": {"run": "a", "has": null}}), "`has` is empty"),
        (json!({"at": {"run": []}}), "`run` is empty"),
        (json!({"at": {"reply": "sorry"}}), "takes only `true`"),
        (json!({"at": {"run": "a"}, "guard": "block"}), "neither `ask` nor `deny`"),
        (json!({"at": {"prompt": true}}), "never stopped"),
        (json!({"at": {"run": "a"}, "unless": {"reply": true}}), "only be under `at`"),
        (json!({"at": {"edit": "a"}, "unless": {"edit": "a"}}), "always met"),
        (json!({"at": {"read": "a", "has": "b"}}), "no text"),
        (json!({"at": {"run": "a", "has": "b", "lacks": "b"}}), "are the same"),
        (json!({"at": {"run": "a && b"}}), "several commands"),
        (json!({"at": {"edit": "../a"}}), "can never match"),
        (json!({"at": {"tool": "Edit|Write"}}), "no tool's name"),
        (edit("print("), "unclosed group"),
        (edit("a(?!b)"), "look-around"),
        (edit("\u{8}any\u{8}"), "backspace"),
        (edit("/any/i"), "slashes"),
        (edit("‘any’"), "curly"),
        (edit("a-z0-9"), "brackets"),
        (edit("a|"), "matches any text"),
        (edit("(a{1000}){1000}"), "too large"),
    ] {
        let message = Check::from_json(&value).fault().map(|fault| fault.message);
        assert!(message.as_ref().is_some_and(|it| it.contains(cause)), "{value}: {message:?}");
    }
}

#[test]
fn an_unreadable_check_is_kept_as_it_was() {
    let list = json!([{"at": {"rn": "a"}}, {"at": {"run": "b"}}]);
    let checks = Check::list_from_json(&list);
    assert_eq!(Value::from_iter(checks.iter().map(Check::to_json)), list);
    assert_eq!(checks.iter().map(|check| check.at.len()).collect::<Vec<_>>(), [0, 1]);
}

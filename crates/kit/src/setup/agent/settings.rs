//! Our part of an agent's settings file. Everything else in it stays as it is written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use memkit_agent::wiring::{Form, HookCommand, Permissions, Wiring};
use memkit_pack::transaction::Transaction;
use serde_json::{Map, Value, json};

use super::hook_line::{self, PROGRAM};
use super::json;
use crate::kit::Kit;

const HOOKS: &str = "hooks";

/// What the agent may run unasked: whatever reads or only adds. `--dry-run` comes first, where it
/// can't be the value of another option, and it outranks `--yes`.
const ALLOWED: &[&str] = &[
    "note *",
    "log *",
    "wait *",
    "done *",
    "decide *",
    "cue *",
    "seed add *",
    "seed lesson *",
    "search *",
    "show *",
    "list *",
    "why *",
    "wake *",
    "prompt *",
    "stats *",
    "doctor",
    "close --dry-run *",
    "learn",
    "learn --instructions",
];
/// Some of [`ALLOWED`] that every release has written.
const ALWAYS_ALLOWED: [&str; 3] = ["note *", "seed lesson *", "prompt *"];

/// Whether an agent may run `command`, such as `seed add`, unasked and with any arguments.
pub fn is_pre_approved(command: &str) -> bool {
    let mut open_ended = ALLOWED.iter().filter_map(|rule| rule.strip_suffix('*'));
    open_ended.any(|start| format!("{command} ").starts_with(start))
}

/// Whether the `text` of a settings file has our hook or, as with the plugin, only our permissions.
pub(crate) fn has_ours(text: &str) -> bool {
    let has_rule = |rule: &&str| text.contains(&format!("(memkit {rule})"));
    text.contains(PROGRAM) || ALWAYS_ALLOWED.iter().all(has_rule)
}

pub(crate) struct SettingsFile {
    pub path: PathBuf,
    /// Its path as messages give it.
    pub name: String,
    values: Map<String, Value>,
    /// Its text, and its values, as they were read.
    text: String,
    original: Map<String, Value>,
}

/// One place where the settings run our hook.
pub(crate) struct Handler<'a> {
    /// The name of the settings file.
    pub file: &'a str,
    pub event: &'a str,
    pub command: &'a str,
    pub matcher: Option<&'a str>,
    /// Whether the command is the user's own, and runs ours among other things.
    pub is_wrapped: bool,
}

impl SettingsFile {
    pub(crate) fn open(kit: &Kit, transaction: &mut Transaction, path: &Path) -> Result<Self> {
        let name = kit.shown(path);
        let text = transaction.text(path)?;
        Self::parse(&kit.wiring(), path, &name, &text).map_err(|error| {
            anyhow!(
                "{name}:{}: is not valid JSON settings ({error}), so it was left as it is; correct \
                it (no comments or trailing commas), then run this again",
                error.line()
            )
        })
    }

    pub(crate) fn parse(
        wiring: &Wiring,
        path: &Path,
        name: &str,
        text: &str,
    ) -> serde_json::Result<Self> {
        let commented = || if wiring.allows_comments { json::with_comments(text) } else { None };
        let values = if text.trim().is_empty() {
            Map::new()
        } else {
            serde_json::from_str(text).or_else(|error| commented().ok_or(error))?
        };
        let (path, name, text) = (path.to_owned(), name.to_owned(), text.to_owned());
        Ok(Self { path, name, original: values.clone(), values, text })
    }

    pub(crate) fn save(&self, transaction: &mut Transaction) -> Result<()> {
        if !self.is_changed() {
            return Ok(());
        }
        transaction.write(&self.path, json::rewrite(&self.text, &self.values)?)
    }

    pub(super) fn is_changed(&self) -> bool {
        self.values != self.original
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether the two differ in nothing but empty lists and objects.
    pub(super) fn is_equivalent(&self, other: &Self) -> bool {
        without_empty(&self.values) == without_empty(&other.values)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    /// With `None`, the key is removed.
    pub(crate) fn set(&mut self, key: &str, value: Option<Value>) {
        match value {
            Some(value) => _ = self.values.insert(key.to_owned(), value),
            None => _ = self.values.shift_remove(key),
        }
    }

    /// The handlers that run our hook and nothing else.
    pub(crate) fn our_handlers(&self) -> Vec<Handler<'_>> {
        let mut found = self.handlers_running_us();
        found.retain(|handler| !handler.is_wrapped);
        found
    }

    pub(crate) fn handlers_running_us(&self) -> Vec<Handler<'_>> {
        let (file, mut found) = (&self.name, Vec::new());
        for (event, groups) in self.get(HOOKS).and_then(Value::as_object).into_iter().flatten() {
            for group in items(groups) {
                for handler in handlers(group) {
                    let command = handler["command"].as_str().unwrap_or("");
                    if command.contains(PROGRAM) {
                        let (matcher, is_wrapped) = (group["matcher"].as_str(), !is_ours(handler));
                        found.push(Handler { file, event, command, matcher, is_wrapped });
                    }
                }
            }
        }
        found
    }

    /// Makes `command` our one handler for each event.
    pub(super) fn add_hooks(&mut self, wiring: &Wiring, command: HookCommand) -> Result<()> {
        if let Some(version) = wiring.version {
            self.values.entry("version").or_insert(version.into());
        }
        let handler = (wiring.handler)(command);
        for hook in wiring.hooks {
            let mut running = self.handlers_running_us();
            running.retain(|ours| ours.event == hook.event);
            let is_covered =
                running.iter().any(|ours| ours.is_wrapped && ours.matcher == hook.matcher);
            let count = running.iter().filter(|ours| !ours.is_wrapped).count();

            let groups = self.list(&[HOOKS, hook.event])?;
            let handler = with_users_keys(&handler, groups);
            let group = group_of(handler, hook.matcher, wiring.form);
            if is_covered {
                remove_ours(groups);
            } else if count != 1 || !groups.contains(&group) {
                // A client may know the hooks that the user has trusted by their places.
                let place = groups.iter().position(is_all_ours).unwrap_or(groups.len());
                remove_ours(groups);
                groups.insert(place, group);
            }
        }
        Ok(())
    }

    /// Allows the agent our harmless commands.
    pub(super) fn add_permissions(&mut self, wiring: &Wiring) -> Result<()> {
        if let Some(permissions) = wiring.permissions {
            let allowed = self.list(permissions.list)?;
            for rule in our_rules(permissions) {
                if !allowed.contains(&rule) {
                    allowed.push(rule);
                }
            }
        }
        Ok(())
    }

    pub(super) fn remove_hooks(&mut self) {
        let events: Vec<String> =
            self.our_handlers().iter().map(|ours| ours.event.into()).collect();
        for event in events {
            self.shrink(&[HOOKS, &event], remove_ours);
        }
    }

    /// Takes out our rules, except those that the user had in `old` already.
    pub(super) fn remove_permissions(&mut self, wiring: &Wiring, old: &Self) {
        let Some(permissions) = wiring.permissions else { return };
        let theirs = old.items_at(permissions.list);

        let mut added = our_rules(permissions);
        added.retain(|rule| !theirs.contains(rule));
        self.shrink(permissions.list, |allowed| allowed.retain(|rule| !added.contains(rule)));
    }

    /// The value that `keys` lead to, from the outermost object inwards.
    pub(super) fn value_at(&self, keys: &[&str]) -> Option<&Value> {
        let (first, rest) = keys.split_first()?;
        rest.iter().try_fold(self.get(first)?, |value, key| value.get(key))
    }

    pub(super) fn items_at(&self, keys: &[&str]) -> &[Value] {
        self.value_at(keys).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// The list at `keys`, which is added if it is missing.
    pub(super) fn list(&mut self, keys: &[&str]) -> Result<&mut Vec<Value>> {
        list_in(&mut self.values, keys).with_context(|| {
            format!(
                "{}: `{}` is not a list inside an object, so the file was left as it is; correct \
                it, then run this again",
                self.name,
                keys.join(".")
            )
        })
    }

    /// Changes the list at `keys`, and removes the keys that this leaves empty.
    pub(super) fn shrink(&mut self, keys: &[&str], change: impl FnOnce(&mut Vec<Value>)) {
        if self.items_at(keys).is_empty() {
            return;
        }
        if let Some(list) = list_in(&mut self.values, keys) {
            change(list);
        }
        remove_if_empty(&mut self.values, keys);
    }
}

fn list_in<'a>(object: &'a mut Map<String, Value>, keys: &[&str]) -> Option<&'a mut Vec<Value>> {
    match keys.split_first()? {
        (key, []) => object.entry(*key).or_insert(json!([])).as_array_mut(),
        (key, rest) => list_in(object.entry(*key).or_insert(json!({})).as_object_mut()?, rest),
    }
}

/// Removes each of `keys` that holds nothing, from the innermost outwards.
fn remove_if_empty(object: &mut Map<String, Value>, keys: &[&str]) {
    let Some((key, rest)) = keys.split_first() else { return };
    if let Some(Value::Object(inner)) = object.get_mut(*key) {
        remove_if_empty(inner, rest);
    }
    if object.get(*key).is_some_and(is_empty) {
        object.shift_remove(*key);
    }
}

fn is_empty(value: &Value) -> bool {
    *value == json!({}) || *value == json!([])
}

/// An item of an event's list.
fn group_of(mut handler: Value, matcher: Option<&str>, form: Form) -> Value {
    match (form, matcher) {
        (Form::Grouped, Some(matcher)) => return json!({"matcher": matcher, HOOKS: [handler]}),
        (Form::Grouped, None) => return json!({HOOKS: [handler]}),
        (_, Some(matcher)) => handler["matcher"] = matcher.into(),
        (_, None) => {}
    }
    handler
}

/// The handlers of a group. In the flat form, the group is a handler itself.
fn handlers(group: &Value) -> impl Iterator<Item = &Value> {
    items(&group[HOOKS]).chain(group.get("command").map(|_| group))
}

fn our_rules(permissions: Permissions) -> Vec<Value> {
    let rules = |shell| ALLOWED.iter().map(move |rule| json!(format!("{shell}(memkit {rule})")));
    permissions.shells.iter().flat_map(rules).collect()
}

/// Whether a handler runs our hook and nothing else: by any path, or in the portable form. One such
/// as `./audit.sh && memkit-recall` is the user's.
fn is_ours(handler: &Value) -> bool {
    let command = handler["command"].as_str().unwrap_or("").trim();
    if let Some(program) = hook_line::program_in(command) {
        return program.contains(PROGRAM);
    }
    let command = match command.rsplit_once(" --agent ") {
        Some((program, name)) if memkit_agent::named(name).is_some() => program,
        _ => command,
    };
    let bare = command.trim_matches(['"', '\'']);
    let program = bare.trim_end_matches(".exe").rsplit(['/', '\\']).next();
    let is_quoted = bare != command && !bare.contains(['"', '\'']);
    // With `args` the client uses no shell, so a space is part of the path.
    let is_one_word = handler["args"].is_array()
        || is_quoted
        || !bare.replace("\\ ", "").contains([' ', ';', '&', '|', '\n']);
    program == Some(PROGRAM) && is_one_word
}

/// `handler`, with what the user has set on the one that it replaces, such as a longer `timeout`.
fn with_users_keys(handler: &Value, groups: &[Value]) -> Value {
    let mut handler = handler.clone();
    let old = groups.iter().flat_map(handlers).find(|old| is_ours(old));
    for (key, value) in old.and_then(Value::as_object).into_iter().flatten() {
        if !matches!(key.as_str(), "type" | "command" | "args" | "matcher") {
            handler[key] = value.clone();
        }
    }
    handler
}

/// Takes our handlers out of an event's groups, and the groups that held nothing else.
fn remove_ours(groups: &mut Vec<Value>) {
    groups.retain(|group| !is_all_ours(group));
    for group in groups {
        if let Some(Value::Array(handlers)) = group.get_mut(HOOKS) {
            handlers.retain(|handler| !is_ours(handler));
        }
    }
}

fn is_all_ours(group: &Value) -> bool {
    handlers(group).any(is_ours) && handlers(group).all(is_ours)
}

/// The items of a list. Anything else has none.
fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn without_empty(values: &Map<String, Value>) -> Map<String, Value> {
    let mut kept = Map::new();
    for (key, value) in values {
        let value = match value {
            Value::Object(object) => Value::Object(without_empty(object)),
            other => other.clone(),
        };
        if !is_empty(&value) {
            kept.insert(key.clone(), value);
        }
    }
    kept
}

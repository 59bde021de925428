//! Our part of the client's settings. Everything else in the file keeps its value and its order.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use memkit_core::paths;
use memkit_pack::draft::Draft;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Kit;

pub(crate) const PROGRAM: &str = "memkit-recall";
pub(crate) const EVENTS: [&str; 3] = ["SessionStart", "UserPromptSubmit", "PreToolUse"];
const TOOLS: &str = "Bash|Read|Edit|MultiEdit|Write|NotebookEdit";
const TIMEOUT_SECONDS: u32 = 10;
/// Silent where memkit isn't installed, and never exit status 2.
const PORTABLE: &str = "command -v memkit-recall >/dev/null 2>&1 && memkit-recall || true";
/// What Claude may run unasked: whatever reads or only adds. Never `close` or `tidy`.
const ALLOWED: [&str; 16] = [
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
];
pub(crate) const AUTO_MEMORY: &str = "autoMemoryDirectory";

pub(crate) enum Handler<'a> {
    At(&'a Path),
    Portable,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub values: Map<String, Value>,
    original: Map<String, Value>,
    name: String,
    indent: String,
}

fn rules() -> impl Iterator<Item = Value> {
    ALLOWED.iter().map(|command| json!(format!("Bash(memkit {command})")))
}

fn is_ours(handler: &Value) -> bool {
    let command = handler["command"].as_str().unwrap_or("").trim().trim_matches(['"', '\'']);
    command == PORTABLE
        || command.trim_end_matches(".exe").rsplit(['/', '\\']).next() == Some(PROGRAM)
        || command.starts_with("command -v memkit-recall")
}

impl Settings {
    pub(crate) fn open(kit: &Kit, draft: &mut Draft, file: &Path) -> Result<Self> {
        Self::parse(kit.project.shown(file), &draft.read(file)?.unwrap_or_default())
    }

    pub(crate) fn parse(name: String, content: &str) -> Result<Self> {
        let values: Map<String, Value> = serde_json::from_str(if content.trim().is_empty() { "{}" } else { content })
            .map_err(|error| anyhow!("{name}:{}: is not valid JSON settings ({error}), so it was left as it is; correct it (no comments or trailing commas), then run this again", error.line()))?;
        let indent = content.lines().find_map(|line| {
            line.split_once('"')
                .map(|parts| parts.0)
                .filter(|start| !start.is_empty() && start.trim().is_empty())
        });
        Ok(Self {
            original: values.clone(),
            values,
            name,
            indent: indent.unwrap_or("  ").to_owned(),
        })
    }

    pub(crate) fn save(&self, draft: &mut Draft, file: &Path) -> Result<()> {
        if self.values == self.original {
            return Ok(());
        }
        let mut bytes = Vec::new();
        self.values.serialize(&mut serde_json::Serializer::with_formatter(
            &mut bytes,
            serde_json::ser::PrettyFormatter::with_indent(self.indent.as_bytes()),
        ))?;
        draft.write(file, String::from_utf8(bytes)? + "\n")
    }

    /// Each of our handlers, with its event.
    pub(crate) fn our_handlers(&self) -> Vec<(&str, &Value)> {
        let events = self.values.get("hooks").and_then(Value::as_object).into_iter().flatten();
        let groups = events.flat_map(|(event, groups)| {
            groups.as_array().into_iter().flatten().map(move |group| (event.as_str(), group))
        });
        groups
            .flat_map(|(event, group)| {
                group["hooks"].as_array().into_iter().flatten().map(move |handler| (event, handler))
            })
            .filter(|found| is_ours(found.1))
            .collect()
    }

    pub(crate) fn install(&mut self, handler: &Handler) -> Result<()> {
        let handler = match handler {
            Handler::At(path) => {
                json!({"type": "command", "command": path.to_string_lossy(), "args": [], "timeout": TIMEOUT_SECONDS})
            }
            Handler::Portable => {
                json!({"type": "command", "command": PORTABLE, "timeout": TIMEOUT_SECONDS})
            }
        };
        for event in EVENTS {
            let group = if event == "PreToolUse" {
                json!({"matcher": TOOLS, "hooks": [handler]})
            } else {
                json!({"hooks": [handler]})
            };
            let is_single =
                self.our_handlers().iter().filter(|found| found.0 == event).count() == 1;
            let groups = self.list("hooks", event)?;
            if !is_single || !groups.contains(&group) {
                remove_ours(groups);
                groups.push(group);
            }
        }
        let allowed = self.list("permissions", "allow")?;
        allowed.extend(rules().filter(|rule| !allowed.contains(rule)).collect::<Vec<_>>());
        Ok(())
    }

    /// The list at `outer.inner`, added if it is missing.
    fn list(&mut self, outer: &str, inner: &str) -> Result<&mut Vec<Value>> {
        let list = self
            .values
            .entry(outer)
            .or_insert(json!({}))
            .as_object_mut()
            .and_then(|object| object.entry(inner).or_insert(json!([])).as_array_mut());
        list.with_context(|| format!("{}: `{outer}.{inner}` is not a list inside an object, so the file was left as it is; correct it, then run this again", self.name))
    }

    /// Changes the list at `outer.inner`, and removes the keys that this leaves empty.
    fn shrink(&mut self, outer: &str, inner: &str, change: impl FnOnce(&mut Vec<Value>)) {
        let Some(object) = self.values.get_mut(outer).and_then(Value::as_object_mut) else {
            return;
        };
        let Some(list) =
            object.get_mut(inner).and_then(Value::as_array_mut).filter(|list| !list.is_empty())
        else {
            return;
        };
        change(list);
        if list.is_empty() && object.shift_remove(inner).is_some() && object.is_empty() {
            self.values.shift_remove(outer);
        }
    }

    pub(crate) fn remove_hooks(&mut self) {
        for event in self.our_handlers().iter().map(|found| found.0.to_owned()).collect::<Vec<_>>()
        {
            self.shrink("hooks", &event, remove_ours);
        }
    }

    /// Takes out what `init` put in. `before` is the file as `init` found it, where that is known.
    pub(crate) fn uninstall(
        mut self,
        kit: &Kit,
        draft: &mut Draft,
        file: &Path,
        before: Option<&Option<String>>,
    ) -> Result<()> {
        let found = Self::parse(String::new(), before.and_then(Option::as_deref).unwrap_or(""))?;
        if before.is_some() || !self.our_handlers().is_empty() {
            let theirs = found
                .values
                .get("permissions")
                .and_then(|permissions| permissions["allow"].as_array());
            self.shrink("permissions", "allow", |allowed| {
                allowed.retain(|rule| {
                    !rules().any(|ours| ours == *rule)
                        || theirs.is_some_and(|theirs| theirs.contains(rule))
                })
            });
        }
        self.remove_hooks();
        let pointed = self
            .values
            .get(AUTO_MEMORY)
            .and_then(Value::as_str)
            .and_then(|folder| paths::real(folder.as_ref()));
        if pointed.is_some() && pointed == kit.project.memory.as_deref().and_then(paths::real) {
            match found.values.get(AUTO_MEMORY) {
                Some(previous) => self.values.insert(AUTO_MEMORY.into(), previous.clone()),
                None => self.values.shift_remove(AUTO_MEMORY),
            };
        }
        match before {
            _ if self.values == self.original => Ok(()),
            // With nothing else changed since, the file gets back its very bytes.
            Some(Some(text)) if without_empty(&self.values) == without_empty(&found.values) => {
                draft.write(file, text.clone())
            }
            _ if self.values.is_empty() => draft.remove(file),
            _ => self.save(draft, file),
        }
    }
}

/// Takes our handlers out of an event's groups, and the groups that this empties.
fn remove_ours(groups: &mut Vec<Value>) {
    groups.retain_mut(|group| match group.get_mut("hooks").and_then(Value::as_array_mut) {
        Some(handlers) if handlers.iter().any(is_ours) => {
            handlers.retain(|handler| !is_ours(handler));
            !handlers.is_empty()
        }
        _ => true,
    });
}

fn without_empty(values: &Map<String, Value>) -> Map<String, Value> {
    let pruned = values.iter().map(|(key, value)| {
        (
            key.clone(),
            value.as_object().map_or_else(|| value.clone(), |object| without_empty(object).into()),
        )
    });
    pruned.filter(|(_, value)| *value != json!({}) && *value != json!([])).collect()
}

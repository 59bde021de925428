//! YAML as a tree that keeps the order of keys and the line of each value.

use std::fmt;

use memkit_core::Problem;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::Spanned;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub line: usize,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// Reads the file `name`. The parser's own budget refuses alias bombs and deep nesting.
pub(crate) fn parse(name: &str, text: &str) -> Result<Node, Problem> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line() as usize);
        let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        Problem::new(
            name,
            line,
            format!("is not a valid profile: {cause}"),
            "correct the YAML there",
        )
        .hiding()
    })
}

impl Node {
    pub(crate) fn pairs(&self) -> &[(String, Self)] {
        if let Data::Map(pairs) = &self.data { pairs } else { &[] }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.pairs().iter().find(|pair| pair.0 == key).map(|pair| &pair.1)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Data::Scalar(value) = &self.data { value.as_str() } else { None }
    }

    /// The tree as JSON, with nothing dropped or filled in.
    pub(crate) fn json(&self) -> Value {
        match &self.data {
            Data::Scalar(value) => value.clone(),
            Data::List(items) => items.iter().map(Self::json).collect(),
            Data::Map(pairs) => {
                Value::Object(pairs.iter().map(|(key, node)| (key.clone(), node.json())).collect())
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Spanned::<Data>::deserialize(deserializer)
            .map(|spanned| Self { line: spanned.referenced.line() as usize, data: spanned.value })
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyData)
    }
}

struct AnyData;

macro_rules! scalars {
    ($($visit:ident($kind:ty)),+) => {
        $(fn $visit<E: de::Error>(self, value: $kind) -> Result<Data, E> {
            Ok(Data::Scalar(value.into()))
        })+
    };
}

impl<'de> Visitor<'de> for AnyData {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML value")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E: de::Error>(self) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<Data, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| pairs.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Data::Map)
    }
}

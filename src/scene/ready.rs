//! Styles that can start from a ready one: in a file, `"style": NAME` picks it, and any field given beside that wins.

use schemars::Schema;
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess};
use serde_json::{Map, Value, json};

/// Each ready style's name and JSON. The first is the default.
pub type Shelf = &'static [(&'static str, &'static str)];

/// Gives a struct its ready styles. It must derive its serde traits with `remote = "Self"`.
macro_rules! ready_styles {
    ($style:ident, $shelf:ident, $example:literal) => {
        impl $style {
            /// Each ready style with its name.
            pub fn ready() -> impl Iterator<Item = (&'static str, Self)> {
                $shelf.iter().map(|&(name, json)| (name, serde_json::from_str(json).expect("a test reads every style")))
            }
        }

        impl Default for $style {
            fn default() -> Self {
                static FIRST: std::sync::LazyLock<$style> =
                    std::sync::LazyLock::new(|| $style::ready().next().expect("there are ready styles").1);
                FIRST.clone()
            }
        }

        impl serde::Serialize for $style {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $style {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Visitor;
                impl<'de> serde::de::Visitor<'de> for Visitor {
                    type Value = $style;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                        write!(formatter, "a style, such as {{ \"style\": {:?}, \"line\": 2 }}", $example)
                    }

                    fn visit_map<A: serde::de::MapAccess<'de>>(self, given: A) -> Result<$style, A::Error> {
                        let fields = $crate::scene::ready::Completed::new(given, $shelf);
                        $style::deserialize(serde::de::value::MapAccessDeserializer::new(fields))
                    }
                }
                deserializer.deserialize_map(Visitor)
            }
        }
    };
}
pub(super) use ready_styles;

fn names(shelf: Shelf) -> Vec<&'static str> {
    shelf.iter().map(|&(name, _)| name).collect()
}

/// Any field of a style may be left to the ready style that it names.
pub fn allow_a_ready_style(schema: &mut Schema, shelf: Shelf) {
    schema.remove("required");
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("style".into(), json!({ "enum": names(shelf) }));
    }
}

/// The given fields, then those that they lack from their ready style. Passing the given ones straight through,
/// rather than merging two JSON objects, keeps the place of an error.
pub struct Completed<A> {
    given: A,
    shelf: Shelf,
    base: &'static str,
    seen: Vec<String>,
    lacking: Option<Vec<(String, Value)>>,
}

impl<A> Completed<A> {
    pub fn new(given: A, shelf: Shelf) -> Self {
        Self { given, shelf, base: shelf[0].1, seen: Vec::new(), lacking: None }
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Completed<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        let name = loop {
            if let Some(lacking) = &self.lacking {
                break lacking.last().map(|(name, _)| name.clone());
            }
            match self.given.next_key::<String>()? {
                Some(name) if name == "style" => {
                    self.base = ready_json(self.shelf, &self.given.next_value::<String>()?)?
                }
                Some(name) => {
                    self.seen.push(name.clone());
                    break Some(name);
                }
                None => {
                    let base: Map<String, Value> = serde_json::from_str(self.base).map_err(de::Error::custom)?;
                    self.lacking = Some(base.into_iter().filter(|(name, _)| !self.seen.contains(name)).collect());
                }
            }
        };
        name.map(|name| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match self.lacking.as_mut().and_then(Vec::pop) {
            Some((_, value)) => seed.deserialize(value).map_err(de::Error::custom),
            None => self.given.next_value_seed(seed),
        }
    }
}

fn ready_json<E: de::Error>(shelf: Shelf, wanted: &str) -> Result<&'static str, E> {
    let found = shelf.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, json)| *json);
    found.ok_or_else(|| E::custom(format!("no style is named {wanted:?}; there are {:?}", names(shelf))))
}

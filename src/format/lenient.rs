//! Reads JSON values as people and scripts write them: keywords in any letter case, and `24.0` for 24.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::{Error, Value};
use serde_path_to_error::Track;

use crate::scene::limits::Fault;

/// Above this, not every whole number is an `f64`.
const LARGEST_WHOLE: f64 = 1e15;

pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    read_with(value, |tracked| T::deserialize(tracked))
}

/// Runs `deserialize`, and gives its error the place within `value` where it arose.
pub fn read_with<'a, T>(
    value: &'a Value,
    deserialize: impl FnOnce(serde_path_to_error::Deserializer<'_, '_, Lenient<'a>>) -> Result<T, Error>,
) -> Result<T, Fault> {
    let mut track = Track::new();
    let outcome = deserialize(serde_path_to_error::Deserializer::new(Lenient(value), &mut track));
    outcome.map_err(|error| Fault::new(track.path().to_string().trim_start_matches('.'), error.to_string()))
}

#[derive(Clone, Copy)]
pub struct Lenient<'a>(&'a Value);

impl Lenient<'_> {
    /// Bit for bit, so that -0.0 stays as it was saved.
    fn whole(self) -> Option<i64> {
        let is_whole = |real: &f64| real.abs() < LARGEST_WHOLE && (*real as i64 as f64).to_bits() == real.to_bits();
        self.0.as_i64().or(self.0.as_f64().filter(is_whole).map(|real| real as i64))
    }

    fn integer<T: TryFrom<i128>>(self, expected: &str) -> Result<T, Error> {
        let whole = self.0.as_u64().map(i128::from).or(self.whole().map(i128::from));
        let whole = whole.ok_or_else(|| self.is_not(expected))?;
        T::try_from(whole).map_err(|_| Error::custom(format!("{whole} is out of range; expected {expected}")))
    }

    fn is_not(self, expected: &str) -> Error {
        let found = match self.0 {
            Value::Null => Unexpected::Unit,
            Value::Bool(switch) => Unexpected::Bool(*switch),
            Value::Number(number) => Unexpected::Float(number.as_f64().unwrap_or_default()),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        Error::invalid_type(found, &expected)
    }
}

impl<'de> IntoDeserializer<'de, Error> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match (self.0, self.whole()) {
            (_, Some(whole)) => visitor.visit_i64(whole),
            (Value::Array(items), _) => SeqDeserializer::new(items.iter().map(Lenient)).deserialize_any(visitor),
            (Value::Object(fields), _) => {
                MapDeserializer::new(fields.iter().map(|(name, value)| (name.as_str(), Lenient(value))))
                    .deserialize_any(visitor)
            }
            (scalar, _) => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        keywords: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let keyword = |word: &'de String| {
            keywords.iter().copied().find(|known| known.eq_ignore_ascii_case(word)).unwrap_or(word.as_str())
        };
        match self.0 {
            Value::String(word) => visitor.visit_enum(keyword(word).into_deserializer()),
            Value::Object(fields) if fields.len() == 1 => {
                let only = fields.iter().map(|(word, value)| (keyword(word), Lenient(value)));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(only)))
            }
            _ => Err(self.is_not(&format!("one of {}", keywords.join(", ")))),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.0.as_f64().ok_or_else(|| self.is_not("a number"))?)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i32(self.integer("a whole number")?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u32(self.integer("a whole number from 0 up")?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.integer("a whole number from 0 up")?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i64 u8 u16 f32 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier
    }
}

//! Reads a keyable value: a plain one, or its keys.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, IntoDeserializer, Unexpected, value};
use serde::{Deserialize, Deserializer};

use super::{Key, Keyable, Keyed, ValueForm};

// Not `untagged`, which would hide the cause of an error behind "did not match any variant".
impl<'de, T: Keyable + Deserialize<'de>> Deserialize<'de> for Keyed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeyedVisitor(PhantomData))
    }
}

struct KeyedVisitor<T>(PhantomData<T>);

impl<'de, T: Keyable + Deserialize<'de>> KeyedVisitor<T> {
    fn fixed<D: Deserializer<'de>>(self, form: ValueForm, found: Unexpected, value: D) -> Result<Keyed<T>, D::Error> {
        if form == T::FORM {
            T::deserialize(value).map(Keyed::Fixed)
        } else {
            Err(de::Error::invalid_type(found, &self))
        }
    }
}

impl<'de, T: Keyable + Deserialize<'de>> de::Visitor<'de> for KeyedVisitor<T> {
    type Value = Keyed<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plain = match T::FORM {
            ValueForm::Number => "a number",
            ValueForm::Pair => "[x, y]",
            ValueForm::Path => "SVG path data",
        };
        write!(formatter, "{plain}, or {{ \"keys\": [...] }}")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Keyed<T>, E> {
        self.fixed(ValueForm::Number, Unexpected::Float(number), number.into_deserializer())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Keyed<T>, E> {
        self.fixed(ValueForm::Number, Unexpected::Signed(number), number.into_deserializer())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Keyed<T>, E> {
        self.fixed(ValueForm::Number, Unexpected::Unsigned(number), number.into_deserializer())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Keyed<T>, E> {
        self.fixed(ValueForm::Path, Unexpected::Str(text), text.into_deserializer())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Keyed<T>, A::Error> {
        self.fixed(ValueForm::Pair, Unexpected::Seq, value::SeqAccessDeserializer::new(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Keyed<T>, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys<T> {
            keys: Vec<Key<T>>,
        }
        let Keys::<T> { mut keys } = Keys::deserialize(value::MapAccessDeserializer::new(fields))?;
        keys.sort_by_key(|key| key.frame);
        if keys.is_empty() {
            return Err(de::Error::custom("there are no keys; give at least one, or a plain value"));
        }
        match keys.windows(2).find(|pair| pair[0].frame == pair[1].frame) {
            Some(pair) => Err(de::Error::custom(format!("frame {} has two keys; keep one", pair[0].frame))),
            None => Ok(Keyed::from_keys(keys)),
        }
    }
}

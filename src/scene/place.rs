//! Finds where in a JSON text a field such as `elements[2].speed` stands.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer};

/// The line and column of `place`, or of the nearest thing around it that the text does have.
pub fn locate(text: &str, mut place: &str) -> Option<(usize, usize)> {
    loop {
        if let Err(found) = walk(text, Some(place)) {
            return Some((found.line(), found.column()));
        }
        place = &place[..place.rfind(['.', '['])?];
    }
}

/// Refuses a field given twice, of which a JSON reader would silently keep one.
pub fn refuse_repeats(text: &str) -> serde_json::Result<()> {
    walk(text, None)
}

fn walk(text: &str, goal: Option<&str>) -> serde_json::Result<()> {
    Walk { here: String::new(), goal }.deserialize(&mut serde_json::Deserializer::from_str(text))
}

/// Reads past everything, and stops with an error at its goal: the error carries the position.
struct Walk<'a> {
    here: String,
    goal: Option<&'a str>,
}

impl Walk<'_> {
    fn pass<E: de::Error>(&self) -> Result<(), E> {
        if self.goal == Some(&self.here) { Err(E::custom("found")) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.pass()
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        self.pass()
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        self.pass()
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        self.pass()
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        self.pass()
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        self.pass()
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.pass()?;
        let mut index = 0;
        while items.next_element_seed(Walk { here: format!("{}[{index}]", self.here), goal: self.goal })?.is_some() {
            index += 1;
        }
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.pass()?;
        let mut seen = HashSet::new();
        while let Some(name) = fields.next_key::<String>()? {
            let here = if self.here.is_empty() { name.clone() } else { format!("{}.{name}", self.here) };
            if !seen.insert(name) {
                return Err(de::Error::custom(format!("`{here}` is given twice; keep one")));
            }
            fields.next_value_seed(Walk { here, goal: self.goal })?;
        }
        Ok(())
    }
}

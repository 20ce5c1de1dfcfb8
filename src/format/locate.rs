//! Finds where in a JSON text a field such as `elements[2].speed` stands.

use std::collections::HashSet;
use std::fmt::{self, Write};

use serde::de::{self, DeserializeSeed, Deserializer};

/// Read into a tree, each takes some fifty times the memory of its text.
const MAX_VALUES: usize = 2_000_000;

/// The line and column of `place`, or of the nearest thing around it that the text does have.
pub fn position(text: &str, mut place: &str) -> Option<(usize, usize)> {
    loop {
        if let Err(found) = walk(text, Some(place)) {
            return Some((found.line(), found.column()));
        }
        place = &place[..place.rfind(['.', '['])?];
    }
}

/// Refuses a field given twice, of which a JSON reader would silently keep one, and a text with too many values.
pub fn survey(text: &str) -> serde_json::Result<()> {
    walk(text, None)
}

fn walk(text: &str, goal: Option<&str>) -> serde_json::Result<()> {
    Walk { here: String::new(), goal, values: 0 }.deserialize(&mut serde_json::Deserializer::from_str(text))
}

/// Reads past everything, and stops with an error at its goal: the error carries the position.
struct Walk<'a> {
    here: String,
    goal: Option<&'a str>,
    values: usize,
}

impl Walk<'_> {
    fn pass<E: de::Error>(&mut self) -> Result<(), E> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(E::custom(format!("it has over {MAX_VALUES} values, which is the limit; use fewer keys")));
        }
        if self.goal == Some(&self.here) { Err(E::custom("found")) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for &mut Walk<'_> {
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
        let outer = self.here.len();
        for index in 0.. {
            _ = write!(self.here, "[{index}]");
            let item = items.next_element_seed(&mut *self)?;
            self.here.truncate(outer);
            if item.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.pass()?;
        let (outer, mut seen) = (self.here.len(), HashSet::new());
        while let Some(name) = fields.next_key::<String>()? {
            self.here.extend([if outer == 0 { "" } else { "." }, &name]);
            if !seen.insert(name) {
                return Err(de::Error::custom(format!("`{}` is given twice; keep one", self.here)));
            }
            fields.next_value_seed(&mut *self)?;
            self.here.truncate(outer);
        }
        Ok(())
    }
}

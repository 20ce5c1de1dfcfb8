//! What an element is known by.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::random;

/// Unique in its scene. References and randomness use it, never a name or a place in the list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an id is a whole number or text")]
pub enum ElementId {
    Number(u64),
    Text(Arc<str>),
}

impl ElementId {
    /// A key for randomness.
    pub fn key(&self) -> u64 {
        match self {
            Self::Number(number) => random::mix(0, *number),
            Self::Text(text) => random::hash_bytes(text.as_bytes()),
        }
    }
}

impl fmt::Display for ElementId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

//! Where material leaves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{PATH, channels};
use crate::scene::fields::Fields;
use crate::scene::keys::Keyed;

/// Removes any material inside a closed path, or crossing an open one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sink {
    pub path: Keyed<Path>,
}

channels! {
    Sink {
        path => PATH,
    }
}

impl Fields for Sink {
    fn is_drawn(&self) -> bool {
        false
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }
}

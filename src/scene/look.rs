//! How a liquid is drawn. Nothing here affects the take.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub kind: LookKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LookKind {
    Points,
    Sprites,
    Squares,
    #[default]
    Metaballs,
}

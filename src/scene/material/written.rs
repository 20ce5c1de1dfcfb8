//! A material as a file has it: with the fields of its own kind, whose defaults depend on that kind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Material, MaterialKind};
use crate::scene::defaults::is_default;
use crate::scene::keys::Keyed;
use crate::scene::look::Look;

/// Each field is listed with the kinds that have it.
macro_rules! written {
    ($($(#[$doc:meta])* $field:ident: $kinds:pat,)*) => {
        #[derive(Default, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[schemars(rename = "Material")]
        pub struct Written {
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<String>,
            kind: MaterialKind,
            $(
                $(#[$doc])*
                #[serde(skip_serializing_if = "Option::is_none")]
                $field: Option<Keyed<f64>>,
            )*
            /// The spacing of a gas's grid in pixels, if that is not the world's.
            #[serde(skip_serializing_if = "Option::is_none")]
            cell: Option<f64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            look: Option<Look>,
        }

        impl From<Material> for Written {
            fn from(material: Material) -> Self {
                let (kind, is_gas) = (material.kind, material.is_gas());
                Self {
                    name: Some(material.name),
                    kind,
                    $($field: matches!(kind, $kinds).then_some(material.$field),)*
                    cell: material.cell.filter(|_| is_gas),
                    look: Some(material.look).filter(|look| !(is_gas && is_default(look))),
                }
            }
        }

        impl TryFrom<Written> for Material {
            type Error = String;

            fn try_from(written: Written) -> Result<Self, String> {
                let (kind, usual) = (written.kind, Self::of_kind(written.kind));
                $(if written.$field.is_some() {
                    check_kind(stringify!($field), kind, |kind| matches!(kind, $kinds))?;
                })*
                if written.cell.is_some() {
                    check_kind("cell", kind, |kind| kind != Liquid)?;
                }
                Ok(Self {
                    name: written.name.unwrap_or(usual.name),
                    kind,
                    $($field: written.$field.unwrap_or(usual.$field),)*
                    cell: written.cell,
                    look: written.look.unwrap_or(usual.look),
                })
            }
        }
    };
}

use MaterialKind::{Fire, Liquid, Smoke};

written! {
    /// A liquid's thickness, from 0 to 10.
    viscosity: Liquid,
    /// A liquid's surface tension, from 0 to 10.
    tension: Liquid,
    /// A liquid's, relative to water.
    density: Liquid,
    /// A gas's lift at full heat, in px/s².
    buoyancy: Smoke | Fire,
    /// The rate at which a gas loses heat, each second.
    cooling: Smoke | Fire,
    /// A gas's vorticity confinement, each second.
    swirl: Smoke | Fire,
    /// How long a gas lasts, in seconds.
    life: Smoke | Fire,
    /// How much a fire's fuel swells as it burns, from 0 to 1.
    expansion: Fire,
    /// How much smoke a fire leaves, from 0 to 1.
    smoke: Fire,
}

fn check_kind(field: &str, kind: MaterialKind, has_it: fn(MaterialKind) -> bool) -> Result<(), String> {
    let kinds = Vec::from_iter(MaterialKind::ALL.into_iter().filter(|&it| has_it(it)).map(MaterialKind::name));
    match has_it(kind) {
        true => Ok(()),
        false => Err(format!("{field:?} is for {}, and this material's kind is {}", kinds.join(" or "), kind.name())),
    }
}

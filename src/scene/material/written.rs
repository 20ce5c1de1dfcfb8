//! A material as a file has it: with the fields of its own kind, whose defaults depend on that kind.

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use super::{Material, MaterialKind};
use crate::scene::defaults::is_default;
use crate::scene::keys::Keyed;
use crate::scene::limits::Fault;
use crate::scene::look::Look;

type KindTest = fn(MaterialKind) -> bool;

/// Each field is listed with the kinds that have it.
macro_rules! written {
    ($($(#[$doc:meta])* $field:ident: $kinds:pat,)*) => {
        #[derive(Default, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[schemars(rename = "Material", transform = restrict_to_kinds)]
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
            #[schemars(with = "Look")]
            look: Option<Look>,
        }

        /// The fields that only some kinds have, each with the test of those.
        const OF_SOME_KINDS: &[(&str, KindTest)] =
            &[$((stringify!($field), |kind| matches!(kind, $kinds)),)* ("cell", |kind| matches!(kind, Smoke | Fire))];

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
            type Error = Fault;

            fn try_from(written: Written) -> Result<Self, Fault> {
                let (kind, usual) = (written.kind, Self::of_kind(written.kind));
                let are_given = [$(written.$field.is_some(),)* written.cell.is_some()];
                let mut given = OF_SOME_KINDS.iter().zip(are_given).filter(|(_, is_given)| *is_given);
                given.try_for_each(|(&(field, has_it), _)| check_kind(field, kind, has_it))?;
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

fn check_kind(field: &str, kind: MaterialKind, has_it: KindTest) -> Result<(), Fault> {
    let kinds = Vec::from_iter(MaterialKind::ALL.into_iter().filter(|&it| has_it(it)).map(MaterialKind::name));
    match has_it(kind) {
        true => Ok(()),
        false => Err(Fault::new(
            field,
            format!("it is for {}, and this material's kind is {}", kinds.join(" or "), kind.name()),
        )),
    }
}

/// Each kind has its own defaults, and may not have the fields of another.
fn restrict_to_kinds(schema: &mut Schema) {
    let condition = |kind: MaterialKind| {
        let usual = json!(Material::of_kind(kind));
        let field = |&(name, has_it): &(&str, KindTest)| {
            (name.to_owned(), if has_it(kind) { json!({ "default": usual[name] }) } else { false.into() })
        };
        let required: &[&str] = if is_default(&kind) { &[] } else { &["kind"] };
        let is_of_kind = json!({ "properties": { "kind": { "const": kind.name() } }, "required": required });
        json!({ "if": is_of_kind, "then": { "properties": Map::from_iter(OF_SOME_KINDS.iter().map(field)) } })
    };
    schema.insert("allOf".into(), MaterialKind::ALL.map(condition).into_iter().collect());
}

//! A frame's particles as named columns, which are far smaller and quicker to read than a map for each.

use std::collections::BTreeMap;

use ciborium::Value;
use serde::{Deserialize, Serialize};

use crate::liquid::MAX_PARTICLES;
use crate::take::record::{Particle, Role};

/// A column's name in the file, and how to get and set its 32 bits. Names, once stored, are never changed.
type Column = (&'static str, fn(&Particle) -> u32, fn(&mut Particle, u32));

macro_rules! real {
    ($name:literal, $($field:tt)+) => {
        ($name, |one| one.$($field)+.to_bits(), |one, bits| one.$($field)+ = f32::from_bits(bits))
    };
}

const ROLES: [Role; 5] = [Role::Free, Role::Strand, Role::Gob, Role::Gathered, Role::Posed];

const COLUMNS: &[Column] = &[
    ("id low", |one| one.id as u32, |one, bits| one.id |= u64::from(bits)),
    ("id high", |one| (one.id >> 32) as u32, |one, bits| one.id |= u64::from(bits) << 32),
    real!("x", position[0]),
    real!("y", position[1]),
    real!("vx", velocity[0]),
    real!("vy", velocity[1]),
    real!("shift x", shift[0]),
    real!("shift y", shift[1]),
    real!("weight", weight),
    real!("age", age),
    real!("alone", alone),
    real!("impact", impact),
    real!("flown", flown),
    real!("launch x", launch[0]),
    real!("launch y", launch[1]),
    real!("landed", landed),
    real!("thrown", thrown),
    real!("froth", froth),
    real!("churned", churned),
    ("liquid", |one| one.liquid.into(), |one, bits| one.liquid = bits as u8),
    ("layer", |one| one.layer.into(), |one, bits| one.layer = bits as u8),
    ("trail", |one| one.trail.0, |one, bits| one.trail.0 = bits),
    (
        "role",
        |one| ROLES.iter().position(|&role| role == one.role).unwrap_or(0) as u32,
        |one, bits| one.role = ROLES.get(bits as usize).copied().unwrap_or_default(),
    ),
];

/// A column holds every particle's lowest byte, then every one's next, and so on: like bytes together pack well.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Columns {
    count: usize,
    columns: BTreeMap<String, Value>,
}

impl Columns {
    pub fn of(particles: &[Particle]) -> Self {
        let column = |&(name, get, _): &Column| {
            let words: Vec<u32> = particles.iter().map(get).collect();
            let planes = (0..4).flat_map(|plane| words.iter().map(move |word| word.to_le_bytes()[plane]));
            (name.into(), Value::Bytes(planes.collect()))
        };
        Self { count: particles.len(), columns: COLUMNS.iter().map(column).collect() }
    }

    /// A column that an older file lacks leaves its default. `None` if one has the wrong length.
    pub fn particles(&self) -> Option<Vec<Particle>> {
        let count = Some(self.count).filter(|&count| count <= MAX_PARTICLES)?;
        let mut particles = vec![Particle::default(); count];
        for (name, _, set) in COLUMNS {
            let Some(column) = self.columns.get(*name) else { continue };
            let bytes = column.as_bytes().filter(|bytes| bytes.len() == 4 * count)?;
            for (index, particle) in particles.iter_mut().enumerate() {
                set(particle, u32::from_le_bytes(std::array::from_fn(|plane| bytes[plane * count + index])));
            }
        }
        Some(particles)
    }
}

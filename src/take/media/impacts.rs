//! Impacts as part of a record. They have no solver: `impact::Finder` finds them in the rest of it.

use super::{Record, Snapshot, Table};
use crate::scene::Scene;
use crate::take::between::Tween;
use crate::take::cycle::ImpactLoop;
use crate::take::impact::Impact;

impl Snapshot for Vec<Impact> {
    type Looper = ImpactLoop;
    type Stored = Self;
    const TABLES: &'static [Table] = &[];

    fn between([_, after]: [&Record; 2], span: Tween, scene: &Scene) -> Self {
        let early = (1.0 - f64::from(span.fraction)) / scene.canvas.fps;
        let younger = after.impacts.iter().map(|impact| Impact { age: impact.age - early, ..*impact });
        younger.filter(|impact| impact.age >= 0.0).collect()
    }

    fn store(&self) -> Self {
        self.clone()
    }

    fn restore(stored: Self) -> Option<Self> {
        Some(stored)
    }

    fn population(&self) -> usize {
        0
    }

    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

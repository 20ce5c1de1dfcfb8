//! Impacts as part of a record. They have no solver: `impact::Finder` finds them in the rest of it.

use glam::DVec2;

use super::{Record, Snapshot, Table};
use crate::scene::Scene;
use crate::take::between::Tween;
use crate::take::cycle::ImpactLoop;
use crate::take::impact::Impact;

impl Snapshot for Vec<Impact> {
    type Looper = ImpactLoop;
    type Stored = Self;
    const TABLES: &'static [Table] = &[];

    fn between([before, after]: [&Record; 2], span: Tween, scene: &Scene) -> Self {
        let (frame, fraction) = (scene.canvas.fps.recip(), f64::from(span.fraction));
        let younger = |impact: &Impact| {
            // A loop shows one impact at several ages.
            let is_same = |was: &&Impact| was.id == impact.id && (impact.age - was.age - frame).abs() < 0.5 * frame;
            let from = before.impacts.iter().find(is_same).map_or([0.0; 2], |was| was.carried);
            let carried = DVec2::from(from).lerp(impact.carried.into(), fraction).into();
            Impact { age: impact.age - (1.0 - fraction) * frame, carried, ..*impact }
        };
        after.impacts.iter().map(younger).filter(|impact| impact.age >= 0.0).collect()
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

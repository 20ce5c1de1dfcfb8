//! Material that pours in.

use kurbo::Circle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{AT, FRACTION, Spec, VELOCITY, channels};
use crate::scene::defaults::{fixed, is_default};
use crate::scene::fields::Fields;
use crate::scene::keys::{Keyed, Pair};
use crate::scene::time::Frame;

/// A round nozzle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub at: Keyed<Pair>,
    #[serde(default = "fixed::<20>")]
    pub radius: Keyed<f64>,
    #[serde(default)]
    pub velocity: Keyed<Pair>,
    /// px²/s; without it, 2 · radius · speed. A source that has no velocity either wells up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<Keyed<f64>>,
    /// Whole discs a second, in place of a stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blobs: Option<Keyed<f64>>,
    /// The fraction of the nozzle's own motion that the material leaves with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inherit: Keyed<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Source {
    pub fn new(at: Pair, radius: f64, velocity: Pair) -> Self {
        let (at, radius, velocity) = (at.into(), radius.into(), velocity.into());
        Self { at, radius, velocity, rate: None, blobs: None, inherit: Keyed::default(), material: None }
    }

    /// Whether nothing says how much it makes. One whose velocity is only keyed down to zero is a closed tap instead.
    pub fn wells_up(&self) -> bool {
        let is_at_rest = |velocity: &Pair| *velocity == [0.0; 2];
        let never_moves =
            is_at_rest(self.velocity.first()) && self.velocity.keys().iter().all(|key| is_at_rest(&key.value));
        never_moves && self.rate.is_none() && self.blobs.is_none()
    }
}

channels! {
    Source {
        at => AT,
        radius => Spec::new("Radius", 0.5..=2000.0).slider(1.0..=200.0).tooltip("Of the nozzle, in canvas pixels."),
        velocity => Spec::new("Velocity", VELOCITY)
            .tooltip("The material's, rightwards and downwards, in pixels a second."),
        inherit => Spec::new("Fling", FRACTION).tooltip("How much of the nozzle's own motion the material leaves with."),
        rate => Spec::new("Rate", 0.0..=1e8).slider(0.0..=200_000.0).tooltip("Square pixels of material a second."),
        blobs => Spec::new("Blobs a second", 0.0..=1000.0).slider(0.0..=24.0)
            .tooltip("Whole discs, in place of a stream."),
    }
}

impl Fields for Source {
    fn is_drawn(&self) -> bool {
        false
    }

    fn disc(&self, frame: Frame, fraction: f64) -> Option<Circle> {
        let [x, y] = self.at.within(frame, fraction);
        Some(Circle::new((x, y), self.radius.within(frame, fraction)))
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn makes_material(&self) -> bool {
        true
    }

    fn place_mut(&mut self) -> Option<&mut Keyed<Pair>> {
        Some(&mut self.at)
    }
}

//! A field that pushes particles and gases, or a goal that a crowd walks to.

use kurbo::Circle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{AT, SPIN, Spec, VELOCITY, channels};
use crate::scene::defaults::{fixed, is_default};
use crate::scene::fields::Fields;
use crate::scene::keys::{Keyed, Pair};
use crate::scene::time::Frame;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Force {
    pub effect: Effect,
    pub at: Keyed<Pair>,
    #[serde(default = "fixed::<200>")]
    pub radius: Keyed<f64>,
    /// Wind, drag and a vortex act everywhere, rather than fade past the radius.
    #[serde(default, skip_serializing_if = "is_default")]
    pub everywhere: bool,
    /// The only group that it acts on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// An attractor's or a repulsor's strongest, in px/s².
    #[serde(default = "fixed::<3000>")]
    pub acceleration: Keyed<f64>,
    /// The wind's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Keyed<Pair>,
    /// The speed of the wind's eddies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub eddies: Keyed<f64>,
    /// A vortex's, in degrees a second, clockwise.
    #[serde(default = "fixed::<360>")]
    pub spin: Keyed<f64>,
    /// The rate at which particles take up the air's motion, each second.
    #[serde(default = "fixed::<3>")]
    pub grip: Keyed<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Attract,
    Repel,
    Vortex,
    Wind,
    Drag,
    Goal,
}

impl Force {
    pub fn new(effect: Effect, at: Pair, radius: f64) -> Self {
        Self {
            effect,
            at: at.into(),
            radius: radius.into(),
            everywhere: false,
            group: String::new(),
            acceleration: fixed::<3000>(),
            velocity: Keyed::default(),
            eddies: Keyed::default(),
            spin: fixed::<360>(),
            grip: fixed::<3>(),
        }
    }
}

channels! {
    Force {
        at => AT,
        radius => Spec::new("Radius", 1.0..=10_000.0).slider(1.0..=200.0)
            .tooltip("How far it acts at full strength, in canvas pixels."),
        acceleration if |force| matches!(force.effect, Effect::Attract | Effect::Repel)
            => Spec::new("Pull or push", 0.0..=1e6).slider(0.0..=10_000.0)
                .tooltip("At its strongest, in pixels a second each second."),
        spin if |force| force.effect == Effect::Vortex
            => Spec::new("Spin", SPIN).slider(-720.0..=720.0).angle()
                .tooltip("The vortex's, in degrees a second, clockwise."),
        velocity if |force| force.effect == Effect::Wind
            => Spec::new("Velocity", VELOCITY)
                .tooltip("The wind's, rightwards and downwards, in pixels a second."),
        eddies if |force| force.effect == Effect::Wind
            => Spec::new("Eddies", 0.0..=*VELOCITY.end()).slider(0.0..=1000.0)
                .tooltip("Their speed. They are about as wide as its radius."),
        grip if |force| matches!(force.effect, Effect::Vortex | Effect::Wind | Effect::Drag)
            => Spec::new("Grip", 0.0..=100.0).slider(0.0..=20.0)
                .tooltip("How fast particles and gases take up its motion."),
    }
}

impl Fields for Force {
    fn disc(&self, frame: Frame, fraction: f64) -> Option<Circle> {
        let [x, y] = self.at.within(frame, fraction);
        Some(Circle::new((x, y), self.radius.within(frame, fraction)))
    }
}

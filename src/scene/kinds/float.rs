//! A rigid piece that the liquid moves and is moved by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{FRACTION, PATH, SPIN, Spec, VELOCITY, channels};
use crate::scene::color::Color;
use crate::scene::defaults::{is_default, yes};
use crate::scene::fields::Fields;
use crate::scene::keys::{Keyed, Pair};

/// Its shape, placement, velocity and spin are those of its first frame. From there it is on its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Float {
    pub path: Keyed<Path>,
    /// Relative to water.
    #[serde(default = "wood")]
    pub density: Keyed<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Keyed<Pair>,
    /// Degrees a second, clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Keyed<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bounce: Keyed<f64>,
    #[serde(default = "wood")]
    pub friction: Keyed<f64>,
    /// Whether it is painted into the picture.
    #[serde(default = "yes")]
    pub visible: bool,
    #[serde(default = "varnish")]
    pub color: Color,
}

impl Float {
    pub fn new(path: Path) -> Self {
        let (velocity, spin, bounce) = Default::default();
        Self {
            path: path.into(),
            density: wood(),
            velocity,
            spin,
            bounce,
            friction: wood(),
            visible: true,
            color: varnish(),
        }
    }
}

channels! {
    Float {
        path => PATH,
        density => Spec::new("Density", 0.01..=20.0).slider(0.05..=3.0)
            .tooltip("Water is 1. It floats on any liquid that is denser."),
        velocity => Spec::new("Velocity", VELOCITY)
            .tooltip("On its first frame: rightwards and downwards, in pixels a second."),
        spin => Spec::new("Spin", SPIN).slider(-720.0..=720.0).angle()
            .tooltip("On its first frame: degrees a second, clockwise."),
        bounce => Spec::new("Bounce", FRACTION)
            .tooltip("The fraction of its speed that it keeps when it hits a solid."),
        friction => Spec::new("Friction", FRACTION).tooltip("How much it grips what it slides on."),
    }
}

impl Fields for Float {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn forget_look(&mut self) {
        (self.visible, self.color) = (false, Color::CLEAR);
    }

    fn shows_at_once(&self) -> bool {
        true
    }

    fn carries(&self) -> bool {
        true
    }
}

/// Where a float has got to, in canvas pixels, degrees and seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FloatPose {
    /// Its `ElementId::key`.
    pub key: u64,
    /// Its centre of mass as it was placed on its first frame, and now.
    pub home: Pair,
    pub centre: Pair,
    /// Clockwise since its first frame, counting whole turns.
    pub rotation: f64,
    pub velocity: Pair,
    pub spin: f64,
}

impl FloatPose {
    /// The rigid motion from where it was placed on its first frame.
    pub fn canvas_from_placed(&self) -> kurbo::Affine {
        let ((sin, cos), [x, y]) = (libm::sincos(self.rotation.to_radians()), self.centre);
        kurbo::Affine::new([cos, sin, -sin, cos, x, y]).pre_translate((-self.home[0], -self.home[1]).into())
    }
}

fn wood() -> Keyed<f64> {
    0.5.into()
}

fn varnish() -> Color {
    Color([0xd9, 0x8f, 0x4e, 0xff])
}

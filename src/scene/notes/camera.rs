//! The camera, which carries the exported region about the canvas.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{ANGLE, COORDINATE, Spec, channels};
use crate::scene::keys::{Keyed, Pair};

/// Its keys are on the output's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// How far the middle of the picture has moved across and down the canvas, in canvas pixels.
    pub pan: Keyed<Pair>,
    /// At 2 it sees half as far each way.
    pub zoom: Keyed<f64>,
    /// Degrees that its frame is turned clockwise on the canvas.
    pub turn: Keyed<f64>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { pan: Keyed::default(), zoom: 1.0.into(), turn: Keyed::default() }
    }
}

channels! {
    Camera {
        pan => Spec::new("Pan", COORDINATE).tooltip("Rightwards and downwards, in canvas pixels."),
        zoom => Spec::new("Zoom", Camera::ZOOMS[0]..=Camera::ZOOMS[1]).slider(0.5..=4.0)
            .tooltip("At 2 the camera sees half as far each way."),
        turn => Spec::new("Turn", ANGLE).slider(-180.0..=180.0).tooltip("Degrees, clockwise."),
    }
}

impl Camera {
    pub const ZOOMS: [f64; 2] = [0.05, 20.0];
}

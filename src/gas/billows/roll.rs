//! What the flow round a puff does to its shape: it rolls it, draws it out, and turns it the way that it goes.

use super::puff::{FEELERS, Origin, Puff};
use super::{Strain, feel};
use crate::gas::marker::Marker;
use crate::gas::step::Step;
use crate::geom::ease::{approach, smoothstep_between as ease};

/// It rolls at this many radians a second, and this much of a wheel's rate, and takes this much of the air's turning.
const IDLE_ROLL: f32 = 0.9;
const WHEEL_ROLL: f32 = 0.3;
const AIR_ROLL: f32 = 0.8;
/// That of a source rolls at this many instead, since it is watched for longer and all about it is on the move.
const STREAM_ROLL: f32 = 2.6;
/// Any faster, in radians a second, and its lobes would strobe.
const FASTEST_ROLL: f32 = 3.5;
/// It takes this much of the air's strain, up to this much in all.
const PLIANCY: f32 = 0.35;
const MOST_STRAIN: f32 = 0.36;
/// It rounds up again at this rate each second while it is whole, and at this as it dies.
const ROUNDING: [f32; 2] = [5.0, 1.5];
/// A loose one is drawn out along its way by up to this strain, between these speeds in radii a second.
const SMEAR: f32 = 0.3;
const SMEARING: [f32; 2] = [0.5, 7.0];
/// Its `veer` follows its path at this rate each second.
const BENDING: f32 = 5.0;

impl Puff {
    /// It comes round to face the way that it goes at the rate `veering`, each second.
    pub(super) fn roll(&mut self, marker: &mut Marker, veering: f32, step: &Step) {
        let (dt, wear) = (step.stage.dt, self.wear(marker));
        let (speed, radius) = (marker.velocity.length(), marker.radius.max(0.2 * marker.scale));
        let gradient = feel(marker, FEELERS * marker.radius, step).1;
        let turning = 0.5 * (gradient.x_axis.y - gradient.y_axis.x);
        let turning = turning + (self.swirl.turning - turning) * self.swirl.hold;
        let idle = if self.origin == Origin::Source { STREAM_ROLL } else { IDLE_ROLL };
        let roll = self.hand() * (idle + WHEEL_ROLL * speed / radius) * (1.0 - 0.8 * wear) + AIR_ROLL * turning;
        self.spin = roll / (1.0 + (roll / FASTEST_ROLL) * (roll / FASTEST_ROLL)).sqrt();
        marker.angle += dt * self.spin;

        let way = marker.velocity / speed.max(radius);
        let heading = (self.heading + way * (veering * dt).min(0.9)).normalize_or(self.heading);
        let veer = self.heading.perp_dot(heading) * marker.scale / (speed.max(radius) * dt);
        (self.heading, self.veer) = (heading, self.veer + (veer - self.veer) * approach(BENDING, dt));

        let smear = Strain::along(heading, SMEAR * self.loose * ease(SMEARING[0], SMEARING[1], speed / radius));
        let strained =
            self.strain.turned(0.5 * turning * dt) + Strain::rate(gradient) * (PLIANCY * self.settled(marker) * dt);
        let rounding = ROUNDING[0] + (ROUNDING[1] - ROUNDING[0]) * ease(0.0, 0.4, wear);
        self.strain = strained.lerp(smear, approach(rounding, dt)).at_most(MOST_STRAIN);
    }
}

//! The settings of a body's burst.

use super::form::Form;
use crate::scene::burst::Burst;
use crate::scene::channel::FRACTION;
use crate::scene::kinds::Body;

pub fn show(form: &mut Form, body: &mut Body) {
    // So that a drop and a lake both become stars in about three frames.
    let speed = (6.0 * body.path.first().bounds().size().max_side()).round().clamp(1.0, *Burst::SPEEDS.end());
    let help = "It flies apart from its pivot, in spikes that the scene's seed places.";
    form.optional("Bursts", help, &mut body.burst, || Burst { speed, ..Burst::default() });
    let Some(Burst { speed, spikes, unevenness, spread, direction }) = &mut body.burst else { return };
    form.number("Burst speed", "Of the longest spike, in pixels a second.", speed, Burst::SPEEDS);
    form.number("Spikes", "How many there are.", spikes, Burst::SPIKES);
    form.number("Unevenness", "From spikes that are all alike to a few long among short.", unevenness, FRACTION);
    form.number("Spread", "The degrees that they fan out over.", spread, Burst::SPREADS);
    if *spread < 360.0 {
        form.number("Direction", "Of the fan, in degrees clockwise from straight up.", direction, Burst::DIRECTIONS);
    }
}

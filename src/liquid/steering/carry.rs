//! What is special to liquid in being carried by a stroke: strands that cross, and gobs. The steering itself is in
//! `directing`.

use super::ActiveStroke;
use super::gob::{self, StrandPoint};
use crate::directing::{self, Hold, Response, flow_velocity};
use crate::liquid::particles::{Motion, ParticleState, Tag};
use crate::stage::Stage;
use crate::stage::space::Space;

/// Liquid that is fed out of a solid joins the grid this many cells from it.
const EMERGENCE: f32 = 2.0;

/// Hands a loose particle to the highest stroke that will take it.
#[inline]
pub fn catch(motion: &Motion, tag: &mut Tag, strokes: &[ActiveStroke]) {
    for &ActiveStroke { guide, index, .. } in strokes.iter().rev() {
        let Some(place) = directing::catch(guide, motion.position) else { continue };
        let threw_it = tag.state != ParticleState::Free && tag.holder == index;
        if !threw_it && guide.liquid.is_none_or(|liquid| liquid == tag.liquid) {
            let (t, flow) = (place / guide.profile.centreline.end(), flow_velocity(guide, place, Response::FULL));
            let native = guide.layer_at(place) > 0 && !tag.state.is_ghost();
            (tag.state, tag.holder) = (ParticleState::Strand { t, flow, layer: 0, native, emerging: false }, index);
            return;
        }
    }
}

/// Takes a particle of a strand through the sub-step. `stroke` is its holder, if that is still on the stage.
#[inline]
pub fn carry(motion: &mut Motion, tag: &mut Tag, stroke: Option<&ActiveStroke>, stage: &Stage, space: &Space) {
    let ParticleState::Strand { t: last_t, flow: last_flow, native, emerging, .. } = tag.state else { return };

    let hold = stroke.and_then(|stroke| Hold::follow(stroke.guide, last_t, motion.position));
    let Some((stroke, hold)) = stroke.zip(hold) else {
        tag.state = ParticleState::Free;
        return;
    };

    let point = StrandPoint::of(&hold, stroke);
    if hold.is_past_end() {
        return gob::throw_off_end(motion, tag, stroke, &point);
    } else if gob::shed(motion, tag, stroke, &point, last_t..hold.t()) {
        return;
    }

    let (layer, native) = layer(&hold, native);
    let emerging = emerging && !stage.obstacles.is_open(motion.position - EMERGENCE * hold.tangent, space);
    let response = Response { lookahead: if layer > 0 || emerging { 0.5 * stage.dt } else { 0.0 }, ..Response::FULL };
    let flow = hold.steer(&mut motion.velocity, last_flow, response, stage.dt);
    motion.velocity -= stage.gravity * (stage.dt * hold.lift(response));
    tag.state = ParticleState::Strand { t: hold.t(), flow, layer, native, emerging };
}

/// Its layer, and whether it is still part of what lay in the crossing where it was caught.
#[inline]
fn layer(hold: &Hold, was_native: bool) -> (u8, bool) {
    let crossing = hold.guide.layer_at(hold.place);
    if was_native && crossing > 0 { (0, true) } else { (crossing, false) }
}

//! When a stroke takes hold of a particle, and when it lets go.

use glam::Vec2;

use crate::stage::guide::{Guide, Section};

/// A particle is released this many half-widths from the line: with no pull, and at full pull.
const RELEASE_DISTANCE: [f32; 2] = [1.05, 2.5];
/// A stroke that has ended releases all that is still stuck in it after this many times the flow's time from end to
/// end, and this many seconds more.
const OVERDUE_TRIPS: f32 = 1.5;
const OVERDUE_SECONDS: f32 = 0.5;

/// A particle in a stroke's own coordinates.
#[derive(Clone, Copy)]
pub struct Hold<'a> {
    pub guide: &'a Guide,
    /// Its place on the centreline.
    pub place: f32,
    pub section: Section,
    pub tangent: Vec2,
    /// From the line to the particle.
    pub offset: Vec2,
    /// The part of that along the tangent's `perp`.
    pub across: f32,
}

/// The place at which `guide` takes hold of a loose particle at `position`, if it does.
#[inline]
pub fn catch(guide: &Guide, position: Vec2) -> Option<f32> {
    let place = guide.profile.place_in_band(position)?;
    (guide.open && guide.strength > 0.0 && place < guide.drawn).then_some(place)
}

impl<'a> Hold<'a> {
    /// Finds a particle that was last at the fraction `t` of the line. `None` if the stroke releases it.
    #[inline]
    pub fn follow(guide: &'a Guide, t: f32, position: Vec2) -> Option<Self> {
        if guide.strength <= 0.0 || is_overdue(guide) {
            return None;
        }
        let centreline = &guide.profile.centreline;
        let mut place = centreline.follow(t * centreline.end(), position);
        if place >= centreline.end() && guide.is_circuit() {
            place = centreline.follow(0.0, position);
        }
        let ((centre, tangent), section) = (centreline.frame(place), guide.profile.section(place));
        let offset = position - centre;
        let hold = Self { guide, place, section, tangent, offset, across: offset.dot(tangent.perp()) };
        let distance = if hold.is_past_end() { hold.across.abs() } else { offset.length() };
        let [slack, taut] = RELEASE_DISTANCE;
        (distance <= hold.half_width() * (slack + (taut - slack) * guide.pull)).then_some(hold)
    }

    /// If so, the solver releases it, in whatever way suits its material.
    #[inline]
    pub fn is_past_end(&self) -> bool {
        self.place >= self.guide.profile.centreline.end()
    }

    /// The fraction of the line that it has gone.
    #[inline]
    pub fn t(&self) -> f32 {
        self.place / self.guide.profile.centreline.end()
    }

    #[inline]
    pub(super) fn half_width(&self) -> f32 {
        self.section.radius.max(self.section.flow_radius)
    }
}

#[inline]
fn is_overdue(guide: &Guide) -> bool {
    let is_in_time = (guide.overtime - OVERDUE_SECONDS) * guide.speed < OVERDUE_TRIPS * guide.profile.trip();
    !(guide.open || guide.speed > 0.0 && is_in_time)
}

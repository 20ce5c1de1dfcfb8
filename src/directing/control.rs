//! The velocity that a stroke gives to a particle that it holds: feed-forward, and a proportional correction.
//!
//! ```text
//! u  = s τ (1 − pull κ d) + w                  the flow
//! v ← v + strength pull (u − u_last)           feed-forward
//! v ← v + (u − c e n − v) (1 − exp(−k dt))     relaxation
//! ```
//!
//! The line has the speed s, tangent τ, normal n, curvature κ and own velocity w. The particle is d to its side, of
//! which e lies outside a dead zone. The rates k and c are those of steering and of centring. With `pull` and `lift`
//! at 0 this is the nudge of Churi, Bhagwat and Chaudhuri 2013, on particles rather than cells.

use glam::Vec2;

use super::Hold;
use crate::geom::ease::approach;
use crate::stage::guide::Guide;

/// The most that κ d may change the speed by. It matters only where a bend is as tight as the stroke is wide.
const MAX_BEND_CORRECTION: f32 = 0.6;
/// The least rate of centring, each second, and the rate for each half-width that the flow runs.
const CENTRING_RATE: f32 = 10.0;
const CENTRING_PER_RADIUS: f32 = 0.3;
/// The most of the error that one step may centre, for stability.
const MAX_CENTRING: f32 = 0.4;
/// In half-widths. A fed stroke has none to spare: it is born full to its edge.
const DEAD_ZONE: f32 = 0.8;
const FED_DEAD_ZONE: f32 = 1.0;
/// From this strength up a stroke lifts in full, and from this firmness up a particle takes the whole feed-forward.
const FULL_STRENGTH: f32 = 0.25;

/// How one particle answers a stroke.
#[derive(Clone, Copy)]
pub struct Response {
    /// A factor on the rates of steering and centring, from 0 to 1.
    pub firmness: f32,
    /// A factor on the stroke's speed.
    pub speed_factor: f32,
    /// How far ahead it reads the line, in seconds: half a step if it moves straight through each, and 0 if a grid
    /// moves it by the midpoint rule.
    pub lookahead: f32,
}

impl Response {
    pub const FULL: Self = Self { firmness: 1.0, speed_factor: 1.0, lookahead: 0.0 };
}

/// s τ + w: the flow on the line itself.
#[inline]
pub fn flow_velocity(guide: &Guide, place: f32, response: Response) -> Vec2 {
    let centreline = &guide.profile.centreline;
    let speed = guide.speed * guide.profile.section(place).speed_factor * response.speed_factor;
    let ahead = place + speed * response.lookahead * centreline.end() / centreline.length;
    speed * centreline.frame(ahead).1 + guide.motion_at(place)
}

impl Hold<'_> {
    /// Steers `velocity` through `dt`. Returns the flow, which is the next step's `last_flow`.
    #[inline]
    pub fn steer(&self, velocity: &mut Vec2, last_flow: Vec2, response: Response, dt: f32) -> Vec2 {
        let (guide, firmness) = (self.guide, response.firmness);
        if guide.keep_speed {
            return self.turn(velocity, firmness, dt);
        }
        // Turning with the line, not after it, is what gets a particle round a loop.
        let flow = self.flow_at(self.place, response);
        *velocity += (flow - last_flow) * (guide.strength * guide.pull * (firmness / FULL_STRENGTH).min(1.0));
        *velocity = self.relaxed(*velocity, flow, firmness, dt);
        flow
    }

    /// u, at `place` and as far to the side as the particle is. The outside of a bend has further to go: at one speed
    /// for all, a slug would shear into a thread.
    #[inline]
    pub fn flow_at(&self, place: f32, response: Response) -> Vec2 {
        let (guide, flow) = (self.guide, flow_velocity(self.guide, place, response));
        let bend =
            (guide.profile.centreline.curvature(place) * self.across).clamp(-MAX_BEND_CORRECTION, MAX_BEND_CORRECTION);
        flow - (flow - guide.motion_at(place)) * bend * guide.pull
    }

    /// The fraction of its weight that the stroke bears.
    #[inline]
    pub fn lift(&self, response: Response) -> f32 {
        self.guide.lift * (self.guide.strength * response.firmness / FULL_STRENGTH).min(1.0)
    }

    /// Steers a particle that keeps its own speed.
    #[inline]
    fn turn(&self, velocity: &mut Vec2, firmness: f32, dt: f32) -> Vec2 {
        let line_velocity = self.guide.motion_at(self.place);
        let flow = (*velocity - line_velocity).length() * self.tangent + line_velocity;
        let turned = self.relaxed(*velocity, flow, firmness, dt);
        let is_line_still = self.guide.motion.is_empty();
        *velocity = if is_line_still { turned.normalize_or(self.tangent) * velocity.length() } else { turned };
        flow
    }

    #[inline]
    fn relaxed(&self, velocity: Vec2, flow: Vec2, firmness: f32, dt: f32) -> Vec2 {
        let speed = self.guide.speed * self.section.speed_factor;
        let steering_rate = self.guide.strength * firmness * self.guide.steering_rate(speed, self.half_width());
        let goal = flow - firmness * self.centring_speed(dt) * self.tangent.perp();
        velocity + (goal - velocity) * approach(steering_rate, dt)
    }

    /// c e.
    #[inline]
    fn centring_speed(&self, dt: f32) -> f32 {
        let (guide, half_width) = (self.guide, self.half_width());
        let dead_zone = half_width * if guide.feed { FED_DEAD_ZONE } else { DEAD_ZONE };
        let error = self.across - self.across.clamp(-dead_zone, dead_zone);
        let radii_a_second = guide.pull * guide.speed * self.section.speed_factor / half_width;
        CENTRING_RATE.max(CENTRING_PER_RADIUS * radii_a_second).min(MAX_CENTRING / dt) * guide.pull * error
    }
}

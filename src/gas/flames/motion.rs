//! How flames move.
//!
//! At the air's full velocity a flame rolls up into mushrooms, and a candle's is as tall as a torch's. So each climbs
//! at a pace of its own, in proportion to its size, and takes only so much of the air's velocity on top of that.

use glam::Vec2;

use super::burner::Fuel;
use super::{Flight, Kind, Part, curl, whip};
use crate::gas::marker::Marker;
use crate::gas::step::{Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::stage::guide::Guide;

/// The beats a second of a small fire with this buoyancy, in px/s². Past this radius in pixels it is slower.
const TEMPO: f32 = 5.8;
const USUAL_BUOYANCY: f32 = 1800.0;
const LARGE_RADIUS: f32 = 90.0;
/// With no buoyancy it still flickers at this share of its tempo, and it never beats faster than this.
const LEAST_PACE: f32 = 0.4;
const MOST_TEMPO: f32 = 40.0;
/// A flame goes about this many scales in a beat. Of that, it climbs so many on its own at first, and so many more
/// for each beat of its age up to the last number.
const STRIDE: f32 = 1.6;
const CLIMB: [f32; 3] = [0.66, 0.3, 4.0];
/// It takes the whole wind, and this share of the rest of the air's velocity, which it feels so many scales round it.
const AIR_SHARE: f32 = 0.45;
const AIR_BREADTH: f32 = 0.9;
/// A candle takes this share of that. Radii in pixels: under the first a flame is as calm as one, and from the second
/// up it is in full.
const CALM_AIR: f32 = 0.15;
const UNREST: [f32; 2] = [5.0, 18.0];
/// The most that the air can come to along its rise and across it, in strides a beat.
const AIR_LIMITS: Vec2 = Vec2::new(0.28, 1.6);
/// An ember goes this many times as fast.
const EMBER_LIGHTNESS: f32 = 1.2;
/// A flame loses its throw at this rate for each life, and a flying burner at this rate each second.
const DRAG: f32 = 1.1;
const BURNER_DRAG: f32 = 0.3;
/// The head of a whip is stopped short as it cracks.
const CRACK_DRAG: f32 = 30.0;
/// Powers of 1 + (speed / its own pace)²: by these a moving burner's flames burn faster and it beats faster, a jet
/// beats faster, and both stream out.
const BURNING_HASTE: f32 = 0.21;
const BEATING_HASTE: f32 = 0.27;
const JET_HASTE: f32 = 0.26;
const STREAMING_HASTE: f32 = 0.3;
/// How much less a jet rises for each scale that it grows in a beat.
const JET_STIFFNESS: f32 = 4.0;
/// A burner forgets its speed at this rate each second. Until then its flames are spared this share of the air, which
/// is its own wake, and would roll them into a ball.
const FORGETTING: f32 = 3.2;
const SHELTER: f32 = 0.92;
/// They also climb faster by this share, in full from so many paces. So a torch stands up as soon as it stops.
const EAGERNESS: [f32; 2] = [0.9, 2.0];
/// A flame that a stroke takes forgets which way its fire streamed at this rate each second.
const REALIGNING: f32 = 20.0;
/// On a stroke, a tongue falls back at between these shares of the flow.
const LAG: [f32; 2] = [0.45, 0.7];
/// The share of its climb that it keeps on a fast stroke.
const HELD_CLIMB: f32 = 0.42;

/// How flames leave a burner.
pub struct Draught {
    pub heading: Vec2,
    pub tempo: f32,
    /// How many times faster than in still air they burn. Without it a swung torch would trail a thread.
    pub hurry: f32,
    /// From 0 in still air up to 1, where they stream out so far that they would merge into a hose.
    pub streaming: f32,
    /// See [`Flight::stoking`].
    pub stoking: f32,
    /// From 0 up to 1 as a burner that was fast comes to a stop.
    pub flaring: f32,
}

/// A flame's own rise.
struct Rise {
    up: Vec2,
    /// Beats a second, in still air.
    tempo: f32,
    /// Scales a beat are this many cells a second.
    speed: f32,
}

impl Rise {
    fn of(marker: &Marker, step: &Step) -> Self {
        let (buoyancy, cell) = (step.gas(marker.material).buoyancy, step.space.cell as f32);
        let pace = (buoyancy.length() * cell / USUAL_BUOYANCY).sqrt();
        let tempo = TEMPO / libm::cbrtf((1.0 + (marker.scale * cell / LARGE_RADIUS).powi(2)).sqrt());
        let speed = marker.scale * tempo * pace;
        Self { up: buoyancy.normalize_or(Vec2::NEG_Y), tempo: tempo * pace.max(LEAST_PACE), speed }
    }

    fn climb(&self, beats: f32) -> f32 {
        self.speed * (CLIMB[0] + CLIMB[1] * beats.min(CLIMB[2]))
    }

    /// What a flame takes of the air round `at`. Eddies smaller than itself would only crumple it.
    fn blown(&self, parcel: &Parcel, at: Vec2, step: &Step) -> Vec2 {
        let Marker { material, scale, .. } = parcel.marker;
        let round = [self.up, -self.up, self.up.perp(), -self.up.perp()].map(|way| at + way * scale * AIR_BREADTH);
        let air = 0.25 * round.into_iter().map(|at| step.air.velocity(material, at)).sum::<Vec2>();
        let share = AIR_SHARE * (CALM_AIR + (1.0 - CALM_AIR) * unrest(scale, step).powi(2));
        let air = step.air.wind().lerp(air, share * (1.0 - SHELTER * smoothstep(2.0 * parcel.flight.stoking)));
        let shares = Vec2::new(air.dot(self.up), air.dot(self.up.perp()));
        // A wind from above beats a flame down, as the wake of its own torch must not.
        let is_beaten = shares.x < 0.0 && step.air.wind().dot(self.up) < 0.0;
        let limits = if is_beaten { Vec2::splat(AIR_LIMITS.y) } else { AIR_LIMITS };
        let ratios = shares / (limits * STRIDE * scale * self.tempo);
        self.up.rotate(shares / (1.0 + ratios * ratios).map(f32::sqrt))
    }
}

/// From 0 for a candle to 1.
pub fn unrest(scale: f32, step: &Step) -> f32 {
    smoothstep_between(UNREST[0], UNREST[1], scale * step.space.cell as f32)
}

pub fn draught(burner: &Parcel, step: &Step) -> Draught {
    let (marker, rise) = (&burner.marker, Rise::of(&burner.marker, step));
    let blown = rise.blown(burner, marker.position, step);
    let jet = if let Fuel::Source(_) = burner.flight.fuel { burner.flight.thrown } else { Vec2::ZERO };
    let haste = |velocity: Vec2, power: f32| {
        libm::powf(1.0 + velocity.length_squared() / (STRIDE * marker.scale * rise.tempo).powi(2), power)
    };
    // In a mould its flames go most of the way with it.
    let passing =
        marker.velocity - if let Fuel::Mould(_) = burner.flight.fuel { burner.flight.thrown } else { Vec2::ZERO };
    let motion = if burner.held.guide(step).is_some() { Vec2::ZERO } else { passing };
    let pace = motion.length() / (STRIDE * marker.scale * rise.tempo);
    let stoking = pace.max(burner.flight.stoking * (1.0 - approach(FORGETTING, step.stage.dt)));
    let flaring = smoothstep((stoking - pace) / (1.0 + 0.5 * pace));
    let hurry = haste(motion * (1.0 - flaring), BURNING_HASTE);
    let heading = (rise.up * rise.climb(1.0) + blown + jet - passing).normalize_or(rise.up);
    Draught {
        heading,
        tempo: (rise.tempo * haste(jet, JET_HASTE) * haste(motion, BEATING_HASTE)).min(MOST_TEMPO),
        hurry,
        streaming: 1.0 - haste(jet - motion, -STREAMING_HASTE),
        stoking,
        flaring,
    }
}

impl Flight {
    /// Its speed to the side through the next `dt`, in scales a second.
    fn drift(&self, dt: f32) -> f32 {
        (self.sway.at(self.clock + self.tempo * dt) - self.sway.at(self.clock)) / dt
    }
}

/// How one moves that no stroke holds.
pub fn velocity(parcel: &Parcel, step: &Step) -> Vec2 {
    let (Parcel { marker, flight, .. }, dt) = (parcel, step.stage.dt);
    let Some(part) = Part::of(marker).filter(|it| !matches!(it.kind, Kind::Bed | Kind::Burner)) else {
        return if let Fuel::Source(_) = flight.fuel { Vec2::ZERO } else { flight.thrown };
    };
    let rise = Rise::of(marker, step);
    let lightness = if part.kind == Kind::Ember { EMBER_LIGHTNESS } else { 1.0 };
    // It feels the air on its fire's middle line. Beside that, the air that a fire draws in would squeeze it thin.
    let is_curl = part.kind == Kind::Curl;
    let aside = if is_curl { flight.curl.offset } else { flight.side * flight.sway.at(flight.clock) * marker.scale };
    let blown = rise.blown(parcel, marker.position - aside, step);
    let eagerness = 1.0 + EAGERNESS[0] * smoothstep(flight.stoking / EAGERNESS[1]);
    let own = (rise.up * rise.climb(flight.clock + 0.5 * flight.tempo * dt) * eagerness + blown) * lightness;
    if is_curl {
        return own * flight.curl.freedom(part.along) + flight.thrown;
    }
    let freedom = if part.kind == Kind::Fuel { smoothstep(part.burnt(marker)) } else { 1.0 };
    // A jet keeps its line while it is fast, and its flames fan out as they grow.
    let (growth, drift) = (flight.flare * flight.thrown.length(), flight.drift(dt) * marker.scale);
    // On a stroke, its sway is part of its slip.
    let drift = if parcel.held.guide(step).is_some() { 0.0 } else { drift };
    let own = own / (1.0 + JET_STIFFNESS * growth / (marker.scale * rise.tempo));
    own * freedom + flight.thrown + flight.side * (drift + flight.sway.at(flight.clock) * growth)
}

/// About the life in which the tongues of a burner get so high.
pub fn time_to_climb(burner: &Marker, height: f32, step: &Step) -> f32 {
    let rise = Rise::of(burner, step);
    height / rise.climb(2.0).max(f32::EPSILON)
}

/// The velocity at which it rises of itself.
pub fn climb(parcel: &Parcel, step: &Step) -> Vec2 {
    let rise = Rise::of(&parcel.marker, step);
    rise.up * rise.climb(parcel.flight.clock)
}

/// The velocity of one that `guide` holds at `place`, less that of the flow: along the line, and across it.
pub fn slip(parcel: &Parcel, guide: &Guide, place: f32, step: &Step) -> Vec2 {
    let Parcel { marker, flight, .. } = parcel;
    let drift = flight.drift(step.stage.dt) * marker.scale;
    match parcel.kind() {
        Some(Kind::Tongue | Kind::Fringe | Kind::Flicker | Kind::Gap | Kind::Ember) => {}
        Some(Kind::Trunk) => return drift * Vec2::Y,
        _ => return Vec2::ZERO,
    }
    // On a fast stroke it streams back, and on a slow one it stands up.
    let (flow, slowness) = (guide.speed * guide.profile.section(place).speed_factor, whip::slowness(guide, place));
    let stream = marker.scale * flight.tempo * (STRIDE + CLIMB[1] * flight.clock.min(CLIMB[2]));
    let (climb, tangent) = (climb(parcel, step), guide.profile.centreline.frame(place).1);
    let climb = Vec2::new(climb.dot(tangent), climb.dot(tangent.perp()));
    let own = climb * slowness - Vec2::X * stream.clamp(LAG[0] * flow, LAG[1] * flow);
    let lifted = climb.y * (1.0 - slowness) * HELD_CLIMB * smoothstep(flight.clock / 2.0);
    own + Vec2::Y * lifted - own.normalize_or(Vec2::NEG_X).perp() * drift
}

/// Puts a new marker where it is by the end of the sub-step in which it left `burner`.
pub fn launch(parcel: &mut Parcel, burner: &Parcel, step: &Step) {
    parcel.flight.clock = parcel.marker.age * parcel.flight.tempo;
    let aside = parcel.flight.sway.at(parcel.flight.clock) * parcel.marker.scale;
    note_aside(parcel);
    if !whip::launch(parcel, burner, aside, step) {
        let (from, age) = (burner.marker.position, parcel.marker.age);
        let velocity = velocity(parcel, step);
        let side = parcel.flight.side;
        let ahead = velocity - side * parcel.flight.drift(step.stage.dt) * parcel.marker.scale;
        parcel.marker.position = from + (ahead - burner.marker.velocity) * age + side * aside;
        parcel.marker.velocity = velocity;
    }
}

/// Takes a marker's flight through the sub-step.
pub fn age(parcel: &mut Parcel, step: &Step) {
    let (Some(&part), dt) = (Part::of(&parcel.marker), step.stage.dt) else { return };
    let (marker, flight) = (&mut parcel.marker, &mut parcel.flight);
    flight.clock += flight.tempo * dt;
    if part.kind == Kind::Curl {
        return curl::advance(parcel, step);
    }
    let growth = 1.0 + flight.flare * flight.thrown.length() * dt / marker.scale;
    (marker.scale, marker.radius) = (marker.scale * growth, marker.radius * growth);
    flight.thrown *=
        1.0 - approach(if part.kind == Kind::Fuel { BURNER_DRAG } else { DRAG / step.gas(marker.material).life }, dt);
    if let Some((guide, place)) = parcel.held.place(step) {
        let (tangent, carried) = (guide.profile.centreline.frame(place).1, guide.motion_at(place));
        flight.side = tangent.perp();
        // Its drift across a stroke that doesn't bear it would otherwise feed on itself.
        let flow = tangent * (marker.velocity - carried).dot(tangent) + carried * guide.lift;
        flight.thrown = whip::KEPT_SPEED * guide.strength * flow;
        flight.flare = 0.0;
        let kept = 1.0 - approach(REALIGNING * (1.0 - whip::slowness(guide, place)), dt);
        parcel.alter(|part| part.axis *= kept);
    }
    note_aside(parcel);
}

fn note_aside(parcel: &mut Parcel) {
    let aside = parcel.flight.side * parcel.flight.sway.aside(parcel.flight.clock);
    parcel.alter(|part| part.aside = aside);
}

/// Slows a burner that flies.
pub fn coast(burner: &mut Parcel, step: &Step) {
    let is_held = burner.held.guide(step).is_some();
    let thrown = if is_held { burner.marker.velocity } else { burner.flight.thrown };
    let drag = if burner.flight.fuel == Fuel::Crack { CRACK_DRAG } else { BURNER_DRAG };
    burner.flight.thrown = thrown * (1.0 - approach(drag, step.stage.dt));
}

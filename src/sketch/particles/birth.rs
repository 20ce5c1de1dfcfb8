//! Makes particles, and times those that an emitter makes in its own place.

use glam::Vec2;
use kurbo::Affine;
use serde::{Deserialize, Serialize};

use super::breed::Breed;
use super::integrate::Phase;
use super::mote::{Lot, Mote, Status, bearing};
use super::place::Place;
use crate::evaluated::Evaluated;
use crate::geom::random;
use crate::scene::Frame;
use crate::scene::element::ElementId;
use crate::scene::keys::Keyed;
use crate::scene::keys::vector;
use crate::scene::kinds::particles::{Born, MAX_PARTICLES};
use crate::stage::space::{narrow, widen};

/// Steps of 1/φ and of the plastic number's powers fill a line and a square evenly, at any count (Roberts 2018).
const GOLDEN: f64 = 0.618_033_988_749_895;
const PLASTIC: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];
const JITTER: f32 = 0.25;
/// Colours take turns by steps of √2 - 1, so that they are unrelated to place and bearing.
const SILVER: f64 = std::f64::consts::SQRT_2 - 1.0;
/// An emitter's own motion is measured over this share of a frame.
const INSTANT: f64 = 1e-3;

/// What is remembered of an emitter.
#[derive(Clone, Serialize, Deserialize)]
pub struct Brood {
    pub emitter: ElementId,
    /// The part of a particle that its rate has earned but not yet made.
    owed: f64,
    born: u64,
}

impl Brood {
    pub fn new(emitter: &ElementId) -> Self {
        // Half in hand centres each birth in its stretch of time, and keeps whole counts clear of rounding.
        Self { emitter: emitter.clone(), owed: 0.5, born: 0 }
    }
}

/// Where a particle comes from.
#[derive(Clone, Copy, Default)]
pub struct Cradle {
    pub at: Vec2,
    /// A unit vector, or zero for any way at all.
    pub outward: Vec2,
    /// The motion that it may inherit.
    pub motion: Vec2,
    /// Its parent's lot, if it has a parent.
    pub family: Option<u16>,
}

pub struct Nursery<'a> {
    pub broods: &'a mut [Brood],
    pub scene: &'a Evaluated,
    pub frame: Frame,
    pub living: usize,
}

impl Nursery<'_> {
    /// Counts `count` more in, before any is made.
    pub fn admit(&mut self, breed: &Breed, count: usize) -> Result<(), String> {
        self.living = self.living.saturating_add(count);
        if self.living <= MAX_PARTICLES {
            return Ok(());
        }
        let name = breed.element.title();
        Err(format!("{name:?} would bring the particles to over {MAX_PARTICLES}; emit fewer, or shorten their life"))
    }

    /// Adds to what an emitter owes, and takes out the whole particles.
    pub fn due(&mut self, breed: &Breed, earned: f64) -> usize {
        let owed = &mut self.broods[usize::from(breed.brood)].owed;
        let whole = (*owed + earned.max(0.0)).floor();
        *owed += earned.max(0.0) - whole;
        whole as usize
    }

    /// How far the next birth of a breed is along a sequence that rises by `stride`, from 0 to 1.
    fn sequence(&self, breed: &Breed, stride: f64) -> f32 {
        let start = random::unit(self.key(breed), stride.to_bits());
        (f64::from(start) + self.broods[usize::from(breed.brood)].born as f64 * stride).fract() as f32
    }

    pub fn next_share(&self, breed: &Breed) -> f32 {
        self.sequence(breed, GOLDEN)
    }

    fn key(&self, breed: &Breed) -> u64 {
        random::mix(self.scene.world.seed, breed.element.id.key())
    }

    /// One particle, with the emitter's settings as they are at `share` of the frame.
    pub fn make(&mut self, breed: &Breed, cradle: Cradle, share: f64) -> Mote {
        let (emitter, even) = (breed.emitter, self.next_share(breed));
        let [rotation, scale] =
            [breed.element.rotation(self.frame, share), breed.element.scale(self.frame, share)].map(|it| it as f32);
        let value = |keyed: &Keyed<f64>| keyed.within(self.frame, share) as f32;
        let id = random::mix(self.key(breed), self.broods[usize::from(breed.brood)].born) >> 11;
        let lot = |lot: Lot| random::signed(id, lot as u64);
        let varied = |keyed, by, which| value(keyed) * (1.0 + value(by) * lot(which)).max(0.05);

        let outward =
            if cradle.outward == Vec2::ZERO { bearing(even + 0.01 * lot(Lot::Bearing)) } else { cradle.outward };
        let thrown = narrow(vector(emitter.velocity.within(self.frame, share)).to_point());
        let thrown = bearing(rotation / 360.0).rotate(thrown) + outward * value(&emitter.outward);
        let fanned = bearing(value(&emitter.spread) / 720.0 * lot(Lot::Fan)).rotate(thrown);
        let velocity = fanned * (1.0 + value(&emitter.speed_varies) * lot(Lot::Speed));
        let velocity = velocity + cradle.motion * value(&emitter.inherit);
        // Thinning out towards the rim, so that a scatter has no edge.
        let stray = value(&emitter.scatter) * scale * (1.0 - libm::cbrtf(lot(Lot::Stray).abs())).sqrt();
        let mote = Mote {
            phase: Phase { position: cradle.at + stray * bearing(lot(Lot::StrayBearing)), velocity },
            id,
            facing: velocity.normalize_or(outward),
            turn: 0.0,
            radius: (varied(&emitter.radius, &emitter.radius_varies, Lot::Radius) * scale).max(0.01),
            age: 0.0,
            life: emitter
                .life
                .as_ref()
                .map_or(f32::MAX, |life| varied(life, &emitter.life_varies, Lot::Life).max(1e-3)),
            holder: 0,
            along: 0.0,
            brood: breed.brood,
            family: cradle.family.unwrap_or((self.sequence(breed, SILVER) * 65536.0) as u16),
            status: Status::Newborn,
        };
        self.broods[usize::from(breed.brood)].born += 1;
        mote
    }

    /// A burst as the frame begins.
    pub fn burst(&mut self, breed: &Breed, motes: &mut Vec<Mote>) -> Result<(), String> {
        let count = breed.emitter.burst.within(self.frame, 0.0).round() as usize;
        if count == 0 || !breed.emitter.born.is_in_place() {
            return Ok(());
        }
        self.admit(breed, count)?;
        let (place, start) = (self.place(breed), self.next_share(breed));
        let placements = [0.0, INSTANT].map(|share| self.placement(breed, share));
        for index in 0..count {
            // The count is known, so a lattice can be laid, which keeps neighbours further apart than a sequence.
            let evenly =
                [(index as f32 + 0.5) / count as f32, (f64::from(start) + index as f64 * GOLDEN).fract() as f32];
            motes.push(self.make_in_place(breed, &place, evenly, (placements, [0.0, INSTANT]), 0.0));
        }
        Ok(())
    }

    /// Whether a burst after the first falls on this frame.
    pub fn bursts_again(&self, breed: &Breed) -> bool {
        let since = self.frame - breed.element.span(self.scene.start())[0];
        since > 0 && (since as u32).checked_rem(breed.emitter.every) == Some(0)
    }

    /// What its rate makes between two shares of the frame. Each is where it was born, but as old as it is by the end.
    pub fn stream(&mut self, breed: &Breed, place: &Place, [from, until]: [f64; 2]) -> Result<Vec<Mote>, String> {
        let seconds = (until - from) / self.scene.canvas.fps;
        let earned = breed.emitter.per_second.within(self.frame, 0.5 * (from + until)) * seconds;
        let (owed, count) = (self.broods[usize::from(breed.brood)].owed, self.due(breed, earned));
        self.admit(breed, count)?;
        let moving = ([from, until].map(|share| self.placement(breed, share)), [from, until]);
        let make = |index: usize| {
            let when = ((index as f64 + 1.0 - owed) / earned).clamp(0.0, 1.0);
            // Successive births lie far apart, and the jitter keeps snow from falling in stripes.
            let evenly = PLASTIC
                .map(|stride| self.sequence(breed, stride))
                .map(|even| (even + JITTER * random::unit(self.key(breed), even.to_bits().into())).fract());
            Mote { age: ((1.0 - when) * seconds) as f32, ..self.make_in_place(breed, place, evenly, moving, when) }
        };
        Ok((0..count).map(make).collect())
    }

    pub fn place(&self, breed: &Breed) -> Place {
        let path = breed.emitter.path.as_ref().map(|path| path.within(self.frame, 0.0));
        path.map_or(Place::Point, |path| Place::of(&path, breed.emitter.born == Born::Here))
    }

    /// From its `Place` to the canvas.
    fn placement(&self, breed: &Breed, share: f64) -> Affine {
        let at = breed.emitter.at.as_ref().map_or([0.0; 2], |at| at.within(self.frame, share));
        breed.element.canvas_from_drawn(self.frame, share).pre_translate(vector(at))
    }

    /// Born `when` of the way between two placements, which are at two shares of the frame.
    fn make_in_place(
        &mut self,
        breed: &Breed,
        place: &Place,
        evenly: [f32; 2],
        (placements, [from, until]): ([Affine; 2], [f64; 2]),
        when: f64,
    ) -> Mote {
        let spot = place.spot(evenly);
        let [start, end] = placements.map(|placement| placement * widen(spot.at));
        let cradle = Cradle {
            at: narrow(start.lerp(end, when)),
            outward: narrow(placements[0].with_translation(kurbo::Vec2::ZERO) * widen(spot.outward))
                .normalize_or_zero(),
            motion: narrow(((end - start) * (self.scene.canvas.fps / (until - from))).to_point()),
            family: None,
        };
        let mut mote = self.make(breed, cradle, from + when * (until - from));
        if breed.emitter.born == Born::Wire {
            (mote.phase.position, mote.holder, mote.along) = (cradle.at, spot.line, spot.along);
        }
        mote
    }
}

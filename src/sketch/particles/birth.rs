//! Makes particles, and times those that an emitter makes in its own place.

use glam::Vec2;
use kurbo::Affine;
use serde::{Deserialize, Serialize};

use super::integrate::Phase;
use super::particle::{Particle, Salt, Status, bearing};
use super::place::BirthArea;
use super::settings::EmitterSettings;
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
/// How far a birth strays from its even sequence, as a fraction of its place.
const JITTER: f32 = 0.25;
/// Colours take turns by steps of √2 - 1, so that they are unrelated to place and bearing.
const SILVER: f64 = std::f64::consts::SQRT_2 - 1.0;
/// An emitter's own motion is measured over this fraction of a frame.
const INSTANT: f64 = 1e-3;
/// However much a size or a life varies, it keeps this fraction.
const MIN_VARIED: f32 = 0.05;
/// How far a bearing strays from its even sequence, in turns.
const BEARING_JITTER: f32 = 0.01;

/// What is remembered of an emitter.
#[derive(Clone, Serialize, Deserialize)]
pub struct EmitterState {
    pub emitter: ElementId,
    /// The part of a particle that its rate has earned but not yet made.
    owed: f64,
    born: u64,
}

impl EmitterState {
    pub fn new(emitter: &ElementId) -> Self {
        // Starting at a half centres each birth in its stretch of time, and keeps whole counts clear of rounding.
        Self { emitter: emitter.clone(), owed: 0.5, born: 0 }
    }
}

/// Where a particle comes from.
#[derive(Clone, Copy, Default)]
pub struct Birthplace {
    pub at: Vec2,
    /// A unit vector, or zero for any way at all.
    pub outward: Vec2,
    /// The motion that it may inherit.
    pub motion: Vec2,
    /// Its parent's family, if it has a parent.
    pub family: Option<u16>,
}

pub struct Spawner<'a> {
    pub emitter_states: &'a mut [EmitterState],
    pub scene: &'a Evaluated,
    pub frame: Frame,
    pub living: usize,
}

impl Spawner<'_> {
    /// Counts `count` more in, before any is made.
    pub fn admit(&mut self, settings: &EmitterSettings, count: usize) -> Result<(), String> {
        self.living = self.living.saturating_add(count);
        if self.living <= MAX_PARTICLES {
            return Ok(());
        }
        let name = settings.element.title();
        Err(format!("{name:?} would bring the particles to over {MAX_PARTICLES}; emit fewer, or shorten their life"))
    }

    /// Adds to what an emitter owes, and takes out the whole particles.
    pub fn due(&mut self, settings: &EmitterSettings, earned: f64) -> usize {
        let owed = &mut self.emitter_states[usize::from(settings.emitter_index)].owed;
        let whole = (*owed + earned.max(0.0)).floor();
        *owed += earned.max(0.0) - whole;
        whole as usize
    }

    /// How far the next birth of an emitter is along a sequence that rises by `stride`, from 0 to 1.
    fn sequence(&self, settings: &EmitterSettings, stride: f64) -> f32 {
        let start = random::unit(self.key(settings), stride.to_bits());
        (f64::from(start) + self.emitter_states[usize::from(settings.emitter_index)].born as f64 * stride).fract()
            as f32
    }

    pub fn next_fraction(&self, settings: &EmitterSettings) -> f32 {
        self.sequence(settings, GOLDEN)
    }

    fn key(&self, settings: &EmitterSettings) -> u64 {
        random::mix(self.scene.world.seed, settings.element.id.key())
    }

    /// One particle, with the emitter's settings as they are at `t` of the frame.
    pub fn make(&mut self, settings: &EmitterSettings, birthplace: Birthplace, t: f64) -> Particle {
        let (emitter, even) = (settings.emitter, self.next_fraction(settings));
        let [rotation, scale] =
            [settings.element.rotation(self.frame, t), settings.element.scale(self.frame, t)].map(|it| it as f32);
        let value = |keyed: &Keyed<f64>| keyed.within(self.frame, t) as f32;
        let id = random::mix(self.key(settings), self.emitter_states[usize::from(settings.emitter_index)].born) >> 11;
        let random = |salt: Salt| random::signed(id, salt as u64);
        let varied = |keyed, by, which| value(keyed) * (1.0 + value(by) * random(which)).max(MIN_VARIED);

        let outward = if birthplace.outward == Vec2::ZERO {
            bearing(even + BEARING_JITTER * random(Salt::Bearing))
        } else {
            birthplace.outward
        };
        let thrown = narrow(vector(emitter.velocity.within(self.frame, t)).to_point());
        let thrown = bearing(rotation / 360.0).rotate(thrown) + outward * value(&emitter.outward);
        let fanned = bearing(value(&emitter.spread) / 720.0 * random(Salt::Fan)).rotate(thrown);
        let velocity = fanned * (1.0 + value(&emitter.speed_varies) * random(Salt::Speed));
        let velocity = velocity + birthplace.motion * value(&emitter.inherit);
        // Thinning out towards the rim, so that a scatter has no edge.
        let stray = value(&emitter.scatter) * scale * (1.0 - libm::cbrtf(random(Salt::Stray).abs())).sqrt();
        let particle = Particle {
            phase: Phase { position: birthplace.at + stray * bearing(random(Salt::StrayBearing)), velocity },
            id,
            facing: velocity.normalize_or(outward),
            turn: 0.0,
            radius: (varied(&emitter.radius, &emitter.radius_varies, Salt::Radius) * scale).max(0.01),
            age: 0.0,
            life: emitter
                .life
                .as_ref()
                .map_or(f32::MAX, |life| varied(life, &emitter.life_varies, Salt::Life).max(1e-3)),
            holder: 0,
            along: 0.0,
            emitter_index: settings.emitter_index,
            family: birthplace.family.unwrap_or((self.sequence(settings, SILVER) * 65536.0) as u16),
            status: Status::Newborn,
        };
        self.emitter_states[usize::from(settings.emitter_index)].born += 1;
        particle
    }

    /// A burst as the frame begins.
    pub fn burst(&mut self, settings: &EmitterSettings, particles: &mut Vec<Particle>) -> Result<(), String> {
        let count = settings.emitter.burst.within(self.frame, 0.0).round() as usize;
        if count == 0 || !settings.emitter.born.is_in_place() {
            return Ok(());
        }
        self.admit(settings, count)?;
        let (place, start) = (self.place(settings), self.next_fraction(settings));
        let placements = [0.0, INSTANT].map(|t| self.placement(settings, t));
        for index in 0..count {
            // The count is known, so a lattice can be laid, which keeps neighbours further apart than a sequence.
            let evenly =
                [(index as f32 + 0.5) / count as f32, (f64::from(start) + index as f64 * GOLDEN).fract() as f32];
            particles.push(self.make_in_place(settings, &place, evenly, (placements, [0.0, INSTANT]), 0.0));
        }
        Ok(())
    }

    /// Whether a burst after the first falls on this frame.
    pub fn bursts_again(&self, settings: &EmitterSettings) -> bool {
        let since = self.frame - settings.element.span(self.scene.start())[0];
        since > 0 && (since as u32).checked_rem(settings.emitter.every) == Some(0)
    }

    /// What its rate makes between two fractions of the frame. Each is where it was born, but as old as it is by the
    /// end.
    pub fn stream(
        &mut self,
        settings: &EmitterSettings,
        place: &BirthArea,
        [from, until]: [f64; 2],
    ) -> Result<Vec<Particle>, String> {
        let seconds = (until - from) / self.scene.canvas.fps;
        let earned = settings.emitter.per_second.within(self.frame, 0.5 * (from + until)) * seconds;
        let (owed, count) = (self.emitter_states[usize::from(settings.emitter_index)].owed, self.due(settings, earned));
        self.admit(settings, count)?;
        let moving = ([from, until].map(|t| self.placement(settings, t)), [from, until]);
        let make = |index: usize| {
            let when = ((index as f64 + 1.0 - owed) / earned).clamp(0.0, 1.0);
            // Successive births lie far apart, and the jitter keeps snow from falling in stripes.
            let evenly = PLASTIC
                .map(|stride| self.sequence(settings, stride))
                .map(|even| (even + JITTER * random::unit(self.key(settings), even.to_bits().into())).fract());
            Particle {
                age: ((1.0 - when) * seconds) as f32,
                ..self.make_in_place(settings, place, evenly, moving, when)
            }
        };
        Ok((0..count).map(make).collect())
    }

    pub fn place(&self, settings: &EmitterSettings) -> BirthArea {
        let path = settings.emitter.path.as_ref().map(|path| path.within(self.frame, 0.0));
        path.map_or(BirthArea::Point, |path| BirthArea::of(&path, settings.emitter.born == Born::Here))
    }

    /// From its `BirthArea` to the canvas.
    fn placement(&self, settings: &EmitterSettings, t: f64) -> Affine {
        let at = settings.emitter.at.as_ref().map_or([0.0; 2], |at| at.within(self.frame, t));
        settings.element.canvas_from_drawn(self.frame, t).pre_translate(vector(at))
    }

    /// Born `when` of the way between two placements, which are at two fractions of the frame.
    fn make_in_place(
        &mut self,
        settings: &EmitterSettings,
        place: &BirthArea,
        evenly: [f32; 2],
        (placements, [from, until]): ([Affine; 2], [f64; 2]),
        when: f64,
    ) -> Particle {
        let sample = place.sample(evenly);
        let [start, end] = placements.map(|placement| placement * widen(sample.at));
        let birthplace = Birthplace {
            at: narrow(start.lerp(end, when)),
            outward: narrow(placements[0].with_translation(kurbo::Vec2::ZERO) * widen(sample.outward))
                .normalize_or_zero(),
            motion: narrow(((end - start) * (self.scene.canvas.fps / (until - from))).to_point()),
            family: None,
        };
        let mut particle = self.make(settings, birthplace, from + when * (until - from));
        if settings.emitter.born == Born::Wire {
            (particle.phase.position, particle.holder, particle.along) = (birthplace.at, sample.line, sample.along);
        }
        particle
    }
}

//! What the looks are told of the corrections that act on a frame.
//!
//! A look's curves are fitted and smoothed whole, so a change at one place stirs them everywhere. What a sculpt touches
//! is therefore drawn twice, with it and without, and `splice` takes from the first only the part round what has moved.

mod cut;
mod guide;
pub(super) mod splice;
mod touched;

use std::borrow::Cow;
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use kurbo::{Affine, Circle, Point, Rect, Vec2};

use super::corrected_gas::Bends;
use super::painted::Painted;
use super::tuning::mark_scale;
use super::{Layer, Subject};
use crate::gas::Marker;
use crate::scene::notes::sculpt::SplashPart;
use crate::take::impact::Impact;
use crate::take::record::{Particle, Record};
pub use guide::Guide;
pub use touched::Touched;

#[derive(Clone, Default)]
pub struct Corrected {
    pub sculpted: Sculpted,
    pub painted: Painted,
    /// The markers of smoke and fire with no corrections, if those have changed any. What they add comes after these.
    pub plain_gas: Option<Arc<[Marker]>>,
}

#[derive(Clone, Default)]
pub struct Sculpted {
    pub liquid: Option<Arc<dyn LiquidWarp>>,
    pub splashes: Vec<(Impact, Arc<dyn SplashWarp>)>,
    pub gas: Bends,
}

/// What sculpts have made of the simulated liquid.
pub trait LiquidWarp: Send + Sync {
    /// Where `particles` of one material are drawn, with those that a redrawn edge adds. For a look that `joins` them,
    /// their weights follow their areas, and more fill in where they are stretched.
    fn particles(&self, particles: &mut dyn Iterator<Item = &Particle>, material: u8, joins: bool) -> Vec<Particle>;

    /// What becomes of the comma that rides with `particle`. One that is not `loose` goes with the liquid at its head.
    fn comma(&self, particle: &Particle, head: Circle, loose: bool) -> Moved;

    fn guides(&self, material: u8) -> &[Guide];

    /// How far the liquid that is drawn at `at` has been given a new shape, from 0 to 1. A look must not smooth that away.
    fn reshaped(&self, at: Point) -> f64;

    fn touched(&self) -> &Touched;
}

/// What sculpts have made of one splash.
pub trait SplashWarp: Send + Sync {
    /// What becomes of a point of `part`. `place` says where it is drawn, unsculpted, so many seconds from now.
    ///
    /// A drop moves with the sheet that it is part of, and then again by its number. `Whole` is for rings and mist.
    fn moved(&self, part: SplashPart, place: &dyn Fn(f64) -> Point) -> Moved;

    /// The record of each other time that `moved` asks for a place at, with its seconds from now.
    fn records(&self) -> &[(f64, Arc<Record>)];

    fn guides(&self, part: SplashPart) -> Vec<&Guide>;

    fn touched(&self) -> &Touched;
}

/// What has become of the material round one point. These add up, and zero is no change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moved {
    pub by: Vec2,
    /// Radians, clockwise.
    pub turn: f64,
    /// The logarithm of the factor on its size.
    pub growth: f64,
    /// How much material has come, or if negative has gone, as a fraction of a particle's.
    pub gain: f64,
}

impl Corrected {
    pub fn with(&self, sculpted: Sculpted) -> Self {
        Self { sculpted, ..self.clone() }
    }
}

impl Moved {
    pub fn by(by: Vec2) -> Self {
        Self { by, ..Self::default() }
    }

    /// The factor on the size of a drop.
    pub fn size(self) -> f64 {
        libm::exp(self.growth) * (1.0 + self.gain).max(0.0).sqrt()
    }

    /// Takes along a shape whose middle is at `centre`.
    pub fn about(self, centre: Point) -> Affine {
        let (sin, cos) = libm::sincos(self.turn);
        let linear = Affine::new([cos, sin, -sin, cos, 0.0, 0.0]).then_scale(self.size());
        linear.then_translate(centre + self.by - linear * centre)
    }

    pub fn turned(self, vector: Vec2) -> Vec2 {
        let (sin, cos) = libm::sincos(self.turn);
        vector * cos + vector.turn_90() * sin
    }

    pub fn lerp(self, other: Self, t: f64) -> Self {
        self + (other - self) * t
    }
}

impl Add for Moved {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let Self { by, turn, growth, gain } = other;
        Self { by: self.by + by, turn: self.turn + turn, growth: self.growth + growth, gain: self.gain + gain }
    }
}

impl Mul<f64> for Moved {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { by: self.by * factor, turn: self.turn * factor, growth: self.growth * factor, gain: self.gain * factor }
    }
}

impl Sub for Moved {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Sculpted {
    pub fn guides(&self, material: u8) -> &[Guide] {
        self.liquid.as_ref().map_or(&[], |warp| warp.guides(material))
    }

    #[inline]
    pub fn reshaped(&self, at: Point) -> f64 {
        self.liquid.as_ref().map_or(0.0, |warp| warp.reshaped(at))
    }

    /// `record` with its liquid where it is drawn. See [`LiquidWarp::particles`].
    pub fn record<'a>(&self, record: &'a Record, materials: usize, joins: bool) -> Cow<'a, Record> {
        let Some(warp) = &self.liquid else { return Cow::Borrowed(record) };
        let own = |material: u8| {
            warp.particles(&mut record.liquid.particles.iter().filter(|it| it.liquid == material), material, joins)
        };
        Cow::Owned(record.with_particles((0..materials as u8).flat_map(own).collect()))
    }

    /// A loop may show one impact at several ages.
    pub fn splash(&self, impact: &Impact) -> Option<&Arc<dyn SplashWarp>> {
        self.splashes.iter().find(|(it, _)| (it.id, it.age) == (impact.id, impact.age)).map(|(_, warp)| warp)
    }
}

pub fn bounds(points: impl Iterator<Item = Point>) -> Option<Rect> {
    points.map(|point| Rect::from_points(point, point)).reduce(|all, one| all.union(one))
}

/// The stacks of layers that `draw` makes of `subject`. Away from what is `touched`, they are exactly as with no sculpts.
pub(super) fn spliced<const N: usize>(
    subject: &Subject,
    touched: &[&Touched],
    draw: impl Fn(&Subject) -> [Vec<Layer>; N] + Sync,
) -> [Vec<Layer>; N] {
    if touched.is_empty() {
        return draw(subject);
    }
    let corrected = subject.corrected.with(Sculpted::default());
    let (mut plain, sculpted) = rayon::join(|| draw(&Subject { corrected: &corrected, ..*subject }), || draw(subject));
    let scene = subject.scene;
    let styles = || scene.materials.iter().filter(|material| !material.is_gas()).map(|material| &material.look.cel);
    let sizes = styles().map(|style| style.size.at(subject.frame.into()));
    let unit = (mark_scale(&scene.canvas) * sizes.fold(0.0, f64::max)).max(subject.spacing() / splice::SPACING);
    let grain = styles().map(|style| style.pixel.at(subject.frame.into()).round());
    let window = splice::Windows::round(touched, unit, grain.fold(1.0, f64::max));
    plain.iter_mut().zip(sculpted).for_each(|(plain, sculpted)| *plain = window.layers(plain, &sculpted));
    plain
}

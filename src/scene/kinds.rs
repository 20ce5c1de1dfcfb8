//! The kinds of element that make, steer and stop liquid, each with its own fields.

use kurbo::Circle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::artwork::Artwork;
use super::attach::Solidity;
use super::burst::Burst;
use super::channel::{AT, COORDINATE, FRACTION, PATH, SPIN, Spec, VELOCITY, channels};
use super::color::Color;
use super::element::is_default;
use super::keys::{Keyable, Keyed, Pair};
pub use super::kind::{Fields, Kind};
use super::stretches::Stretches;
use super::validate::{Fault, MAX_FRAMES, in_range};
use super::{Frame, Scene};
use crate::geom::path::Path;

/// Liquid that fills a shape once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub path: Keyed<Path>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Keyed<Pair>,
    /// Degrees a second, clockwise about the pivot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Keyed<f64>,
    /// Fill the upper side of a line that ends on the canvas edge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub burst: Option<Burst>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Body {
    pub fn new(path: Path) -> Self {
        let (velocity, spin) = Default::default();
        Self { path: path.into(), velocity, spin, flip: false, burst: None, material: None }
    }
}

channels! {
    Body {
        path => PATH,
        velocity => Spec::new("Velocity", VELOCITY).tooltip("Rightwards and downwards, in pixels a second."),
        spin => Spec::new("Spin", SPIN).slider(-720.0..=720.0).angle()
            .tooltip("Degrees a second, clockwise about its pivot."),
    }
}

impl Fields for Body {
    fn is_drawn(&self) -> bool {
        false
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn check(&self, _: &Scene) -> Result<(), Fault> {
        self.burst.iter().try_for_each(Burst::validate).map_err(|fault| fault.within("burst"))
    }

    fn shows_at_once(&self) -> bool {
        true
    }
}

/// A round nozzle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub at: Keyed<Pair>,
    #[serde(default = "fixed::<20>")]
    pub radius: Keyed<f64>,
    #[serde(default)]
    pub velocity: Keyed<Pair>,
    /// px²/s; without it, 2 · radius · speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<Keyed<f64>>,
    /// Whole discs a second, in place of a stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blobs: Option<Keyed<f64>>,
    /// The share of the nozzle's own motion that the liquid leaves with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inherit: Keyed<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Source {
    pub fn new(at: Pair, radius: f64, velocity: Pair) -> Self {
        let (at, radius, velocity) = (at.into(), radius.into(), velocity.into());
        Self { at, radius, velocity, rate: None, blobs: None, inherit: Keyed::default(), material: None }
    }
}

channels! {
    Source {
        at => AT,
        radius => Spec::new("Radius", 0.5..=2000.0).slider(1.0..=200.0).tooltip("Of the nozzle, in canvas pixels."),
        velocity => Spec::new("Velocity", VELOCITY)
            .tooltip("The liquid's, rightwards and downwards, in pixels a second."),
        inherit => Spec::new("Fling", FRACTION).tooltip("How much of the nozzle's own motion the liquid leaves with."),
        rate => Spec::new("Rate", 0.0..=1e8).slider(0.0..=200_000.0).tooltip("Square pixels of liquid a second."),
        blobs => Spec::new("Blobs a second", 0.0..=1000.0).slider(0.0..=24.0)
            .tooltip("Whole discs, in place of a stream."),
    }
}

impl Fields for Source {
    fn is_drawn(&self) -> bool {
        false
    }

    fn disc(&self, frame: Frame, share: f64) -> Option<Circle> {
        let [x, y] = self.at.within(frame, share);
        Some(Circle::new((x, y), self.radius.within(frame, share)))
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }
}

/// Removes liquid inside a closed path, or crossing an open one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sink {
    pub path: Keyed<Path>,
}

channels! {
    Sink {
        path => PATH,
    }
}

impl Fields for Sink {
    fn is_drawn(&self) -> bool {
        false
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }
}

/// A solid shape, or a watertight line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub path: Keyed<Path>,
    #[serde(default = "fixed::<6>")]
    pub thickness: Keyed<f64>,
    /// Whether the closed pieces of the path are solid.
    #[serde(default = "yes")]
    pub filled: bool,
    /// Whether it is painted into the picture.
    #[serde(default)]
    pub visible: bool,
    /// Without it, it is stone grey.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
}

impl Obstacle {
    pub fn new(path: Path) -> Self {
        Self { path: path.into(), thickness: fixed::<6>(), filled: true, visible: false, color: None }
    }
}

channels! {
    Obstacle {
        path => PATH,
        thickness => Spec::new("Thickness", 0.0..=2000.0).slider(0.0..=80.0)
            .tooltip("Of its lines, in canvas pixels. However thin, they don't leak."),
    }
}

impl Fields for Obstacle {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn forget_look(&mut self) {
        (self.visible, self.color) = (false, None);
    }

    fn solidity(&self) -> Option<Solidity<'_>> {
        Some(Solidity { thickness: Some(&self.thickness), filled: self.filled })
    }
}

/// A line that liquid flows along.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    pub path: Keyed<Path>,
    #[serde(default = "fixed::<1200>")]
    pub speed: Keyed<f64>,
    #[serde(default = "fixed::<80>")]
    pub width: Keyed<f64>,
    /// How firmly liquid is steered.
    #[serde(default = "fixed::<1>")]
    pub strength: Keyed<f64>,
    /// How firmly it is drawn to the line.
    #[serde(default = "fixed::<1>")]
    pub pull: Keyed<f64>,
    /// How far it is freed of gravity.
    #[serde(default = "fixed::<1>")]
    pub lift: Keyed<f64>,
    /// From glassy (0) to wild (1): swell, shed drops, and how the exit breaks up.
    #[serde(default = "default_wildness")]
    pub wildness: Keyed<f64>,
    /// Make the liquid that the start lacks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feed: bool,
    /// Turn the flow, but leave it the speed that it has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep_speed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed_along: Profile,
    #[serde(default, skip_serializing_if = "is_default")]
    pub width_along: Profile,
    /// The frames that the line takes to draw itself on; at 0 it is whole from the start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draw_on: f64,
    /// Where strokes cross, the higher layer passes over the lower.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: i32,
    /// Let its strand run into others, and into itself, rather than pass over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub collide: bool,
    /// Where it passes behind the character. Liquid that leaves it there stays behind her.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behind: Stretches,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Stroke {
    /// A stroke that carries liquid along its whole line.
    pub fn new(path: Path) -> Self {
        Self {
            path: path.into(),
            speed: fixed::<1200>(),
            width: fixed::<80>(),
            strength: fixed::<1>(),
            pull: fixed::<1>(),
            lift: fixed::<1>(),
            wildness: default_wildness(),
            feed: false,
            keep_speed: false,
            speed_along: Profile::default(),
            width_along: Profile::default(),
            draw_on: 0.0,
            layer: 0,
            collide: false,
            behind: Stretches::default(),
            material: None,
        }
    }
}

channels! {
    Stroke {
        path => PATH,
        speed => Spec::new("Speed", 0.0..=*VELOCITY.end()).slider(0.0..=4000.0).tooltip("Canvas pixels a second."),
        width => Spec::new("Width", 1.0..=4000.0).slider(1.0..=300.0).tooltip("In canvas pixels."),
        strength => Spec::new("Strength", FRACTION).tooltip("How firmly it steers. Key it to 0 to drop what it holds."),
        pull => Spec::new("Pull", FRACTION).tooltip("How firmly liquid is drawn to the line."),
        lift => Spec::new("Lift", FRACTION).tooltip("How far the liquid is freed of gravity."),
        wildness => Spec::new("Glassy to wild", FRACTION).tooltip("Swell, shed drops, and how the end breaks up."),
    }
}

impl Fields for Stroke {
    fn is_drawn(&self) -> bool {
        !self.behind.0.is_empty()
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn check(&self, _: &Scene) -> Result<(), Fault> {
        in_range("draw_on", self.draw_on, &(0.0..=MAX_FRAMES.into()))?;
        in_range("layer", self.layer, &(-1000..=1000))?;
        self.speed_along.check("speed_along")?;
        self.width_along.check("width_along")?;
        self.behind.validate().map_err(|fault| fault.within("behind"))
    }

    fn forget_look(&mut self) {
        self.behind = Stretches::default();
    }
}

/// Stops `[share of the length, factor]` in rising order, joined by straight lines. With none the factor is 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile(pub Vec<Pair>);

impl Profile {
    fn check(&self, place: &str) -> Result<(), Fault> {
        let mut reached = 0.0;
        for (index, &[share, factor]) in self.0.iter().enumerate() {
            in_range(&format!("{place}[{index}][0]"), share, &(reached..=1.0))?;
            in_range(&format!("{place}[{index}][1]"), factor, &(0.05..=10.0))?;
            reached = share;
        }
        Ok(())
    }

    pub fn at(&self, share: f64) -> f64 {
        let next = self.0.partition_point(|stop| stop[0] <= share);
        match (self.0[..next].last(), self.0.get(next)) {
            (Some(a), Some(b)) => a[1].blend(&b[1], (share - a[0]) / (b[0] - a[0])),
            (a, b) => a.or(b).map_or(1.0, |stop| stop[1]),
        }
    }
}

/// A shape that liquid gathers into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub path: Keyed<Path>,
    /// How far from the shape liquid is called; without it, from anywhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<Keyed<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artwork: Option<Artwork>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

channels! {
    Target {
        path => PATH,
        reach => Spec::new("Reach", 0.0..=*COORDINATE.end()).slider(0.0..=2000.0)
            .tooltip("How far from the shape liquid is called."),
        artwork,
    }
}

impl Fields for Target {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn check(&self, _: &Scene) -> Result<(), Fault> {
        self.artwork.iter().try_for_each(|artwork| artwork.validate().map_err(|fault| fault.within("artwork")))
    }

    fn forget_look(&mut self) {
        self.artwork = None;
    }
}

pub(super) fn fixed<const VALUE: u16>() -> Keyed<f64> {
    f64::from(VALUE).into()
}

fn default_wildness() -> Keyed<f64> {
    0.4.into()
}

pub(super) fn yes() -> bool {
    true
}

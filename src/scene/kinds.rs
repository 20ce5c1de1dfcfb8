//! The kinds of element that make, steer and stop liquid, each with its own fields.

use kurbo::Circle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::artwork::Artwork;
use super::attach::Solidity;
use super::burst::Burst;
use super::channel::{COORDINATE, Channel, SHARE, VELOCITY};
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
    pub liquid: Option<String>,
}

impl Body {
    pub fn new(path: Path) -> Self {
        let (velocity, spin) = Default::default();
        Self { path: path.into(), velocity, spin, flip: false, burst: None, liquid: None }
    }
}

impl Fields for Body {
    fn channels(&mut self) -> Vec<Channel<'_>> {
        vec![
            Channel::path(&mut self.path),
            Channel::pair("velocity", VELOCITY, &mut self.velocity),
            Channel::number("spin", -7200.0..=7200.0, &mut self.spin),
        ]
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn liquid(&self) -> Option<&str> {
        self.liquid.as_deref()
    }

    fn liquid_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.liquid)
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
    pub liquid: Option<String>,
}

impl Source {
    pub fn new(at: Pair, radius: f64, velocity: Pair) -> Self {
        let (at, radius, velocity) = (at.into(), radius.into(), velocity.into());
        Self { at, radius, velocity, rate: None, blobs: None, inherit: Keyed::default(), liquid: None }
    }
}

impl Fields for Source {
    fn disc(&self, frame: Frame, share: f64) -> Option<Circle> {
        let [x, y] = self.at.within(frame, share);
        Some(Circle::new((x, y), self.radius.within(frame, share)))
    }

    fn channels(&mut self) -> Vec<Channel<'_>> {
        [
            Channel::pair("at", COORDINATE, &mut self.at),
            Channel::number("radius", 0.5..=2000.0, &mut self.radius),
            Channel::pair("velocity", VELOCITY, &mut self.velocity),
            Channel::number("inherit", SHARE, &mut self.inherit),
        ]
        .into_iter()
        .chain(self.rate.as_mut().map(|rate| Channel::number("rate", 0.0..=1e8, rate)))
        .chain(self.blobs.as_mut().map(|blobs| Channel::number("blobs", 0.0..=1000.0, blobs)))
        .collect()
    }

    fn liquid(&self) -> Option<&str> {
        self.liquid.as_deref()
    }

    fn liquid_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.liquid)
    }
}

/// Removes liquid inside a closed path, or crossing an open one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sink {
    pub path: Keyed<Path>,
}

impl Fields for Sink {
    fn channels(&mut self) -> Vec<Channel<'_>> {
        vec![Channel::path(&mut self.path)]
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

impl Fields for Obstacle {
    fn channels(&mut self) -> Vec<Channel<'_>> {
        vec![Channel::path(&mut self.path), Channel::number("thickness", 0.0..=2000.0, &mut self.thickness)]
    }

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
    pub liquid: Option<String>,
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
            liquid: None,
        }
    }
}

impl Fields for Stroke {
    fn channels(&mut self) -> Vec<Channel<'_>> {
        vec![
            Channel::path(&mut self.path),
            Channel::number("speed", 0.0..=*VELOCITY.end(), &mut self.speed),
            Channel::number("width", 1.0..=4000.0, &mut self.width),
            Channel::number("strength", SHARE, &mut self.strength),
            Channel::number("pull", SHARE, &mut self.pull),
            Channel::number("lift", SHARE, &mut self.lift),
            Channel::number("wildness", SHARE, &mut self.wildness),
        ]
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn liquid(&self) -> Option<&str> {
        self.liquid.as_deref()
    }

    fn liquid_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.liquid)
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
    pub liquid: Option<String>,
}

impl Fields for Target {
    fn channels(&mut self) -> Vec<Channel<'_>> {
        [Channel::path(&mut self.path)]
            .into_iter()
            .chain(self.reach.as_mut().map(|reach| Channel::number("reach", 0.0..=*COORDINATE.end(), reach)))
            .chain(self.artwork.as_mut().map(|artwork| Channel::number("reveal", SHARE, &mut artwork.reveal)))
            .collect()
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn liquid(&self) -> Option<&str> {
        self.liquid.as_deref()
    }

    fn liquid_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.liquid)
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

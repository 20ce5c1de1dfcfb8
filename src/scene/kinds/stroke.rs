//! A line that steers, and how its speed and width vary along it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stretches::Stretches;
use crate::geom::path::Path;
use crate::scene::channel::{FRACTION, PATH, Spec, VELOCITY, channels};
use crate::scene::defaults::{fixed, is_default};
use crate::scene::fields::Fields;
use crate::scene::keys::{Keyable, Keyed, Pair, rounded};
use crate::scene::limits::{Fault, MAX_FRAMES, in_range};

/// A line that material flows along.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    pub path: Keyed<Path>,
    #[serde(default = "fixed::<1200>")]
    pub speed: Keyed<f64>,
    #[serde(default = "fixed::<80>")]
    pub width: Keyed<f64>,
    /// How firmly material is steered.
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
    /// Make the material that the start lacks.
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
    /// Where it passes behind the character. Material that leaves it there stays behind her.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behind: Stretches,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Stroke {
    /// A stroke that carries material along its whole line.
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
        pull => Spec::new("Pull", FRACTION).tooltip("How firmly material is drawn to the line."),
        lift => Spec::new("Lift", FRACTION).tooltip("How far the material is freed of gravity."),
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

    fn steers(&self) -> bool {
        true
    }

    fn check(&self) -> Result<(), Fault> {
        in_range("draw_on", self.draw_on, &(0.0..=MAX_FRAMES.into()))?;
        in_range("layer", self.layer, &(-1000..=1000))?;
        self.speed_along.check("speed_along")?;
        self.width_along.check("width_along")?;
        self.behind.validate().map_err(|fault| fault.within("behind"))
    }

    fn forget_look(&mut self) {
        self.behind = Stretches::default();
    }

    /// Swells and hurries stay where they are on the canvas.
    fn reverse(&mut self) {
        self.behind.reverse();
        for Profile(stops) in [&mut self.speed_along, &mut self.width_along] {
            *stops = stops.iter().rev().map(|&[fraction, factor]| [rounded(1.0 - fraction), factor]).collect();
        }
    }

    fn makes_material(&self) -> bool {
        self.feed
    }
}

/// Stops `[fraction of the length, factor]` in rising order, joined by straight lines. With none the factor is 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile(pub Vec<Pair>);

impl Profile {
    fn check(&self, place: &str) -> Result<(), Fault> {
        let mut reached = 0.0;
        for (index, &[fraction, factor]) in self.0.iter().enumerate() {
            in_range(&format!("{place}[{index}][0]"), fraction, &(reached..=1.0))?;
            in_range(&format!("{place}[{index}][1]"), factor, &(0.05..=10.0))?;
            reached = fraction;
        }
        Ok(())
    }

    pub fn at(&self, fraction: f64) -> f64 {
        let next = self.0.partition_point(|stop| stop[0] <= fraction);
        match (self.0[..next].last(), self.0.get(next)) {
            (Some(a), Some(b)) => a[1].blend(&b[1], (fraction - a[0]) / (b[0] - a[0])),
            (a, b) => a.or(b).map_or(1.0, |stop| stop[1]),
        }
    }
}

fn default_wildness() -> Keyed<f64> {
    0.4.into()
}

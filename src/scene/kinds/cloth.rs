//! Ropes, tufts of hair and sheets, and the pins that hold them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use kurbo::PathEl;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{Channels, DIAL, FRACTION, PATH, Spec, VELOCITY, channels};
use crate::scene::color::Color;
use crate::scene::defaults::{is_default, yes};
use crate::scene::fields::{Fields, Mirror};
use crate::scene::keys::{Keyed, Pair};
use crate::scene::limits::{Fault, check_channels, in_range};

const MOST_STRAND_POINTS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cloth {
    #[serde(default)]
    pub sort: Sort,
    /// Its shape at rest, as it is on its first frame.
    pub path: Keyed<Path>,
    /// The part that follows the element's placement.
    #[serde(default)]
    pub hold: Hold,
    /// Dials from 0 to 10.
    #[serde(default = "hundredths::<700>")]
    pub stretch_stiffness: Keyed<f64>,
    #[serde(default = "hundredths::<500>")]
    pub shear_stiffness: Keyed<f64>,
    #[serde(default = "hundredths::<400>")]
    pub bend_stiffness: Keyed<f64>,
    /// The rate at which motion dies away, per second.
    #[serde(default = "hundredths::<50>")]
    pub damping: Keyed<f64>,
    /// Relative to water. The heavier it is, the less air and liquid move it.
    #[serde(default = "hundredths::<150>")]
    pub weight: Keyed<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wind: Keyed<Pair>,
    #[serde(default = "hundredths::<50>")]
    pub gusts: Keyed<f64>,
    /// The length of the wind's waves, in pixels.
    #[serde(default = "number::<400>")]
    pub ripple: f64,
    #[serde(default = "hundredths::<100>")]
    pub drag_in_air: Keyed<f64>,
    #[serde(default = "hundredths::<100>")]
    pub drag_in_liquid: Keyed<f64>,
    /// The fraction of its length by which a thread stretches before it breaks; without it, none does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tears_at: Option<Keyed<f64>>,
    /// Whether it meets obstacles and walls.
    #[serde(default = "yes")]
    pub collide: bool,
    #[serde(default = "hundredths::<40>")]
    pub friction: Keyed<f64>,
    /// Of a rope, or of one lock of hair.
    #[serde(default = "hundredths::<1400>")]
    pub width: Keyed<f64>,
    #[serde(default = "count::<7>")]
    pub locks: u32,
    /// How far apart the outermost locks end, in pixels.
    #[serde(default = "number::<80>")]
    pub spread: f64,
    /// How much wider a sheet is than it was drawn, as a fraction. The rest hangs in pleats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gather: f64,
    /// Keeps a sheet in the picture's plane, like a cut-out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flat: bool,
    /// The links along a strand, or along a sheet's longer side.
    #[serde(default = "count::<32>")]
    pub detail: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub solver: ClothSolver,
    /// The fewest steps that a second is cut into.
    #[serde(default = "count::<240>")]
    pub step_rate: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: ClothLook,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Rope,
    Hair,
    #[default]
    Sheet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Hold {
    None,
    /// Where the line begins. Hair is rooted there, and keeps its direction.
    #[default]
    Start,
    Ends,
    /// The two upper ones.
    Corners,
    Top,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClothSolver {
    #[default]
    Xpbd,
    Implicit,
}

/// How a cloth is drawn. None of it shapes the take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClothLook {
    pub fill: Color,
    /// A sheet's other side, and every third lock of hair.
    pub back: Color,
    /// The pattern's colour.
    pub trim: Color,
    /// These two are washed over the rest, so they are see-through.
    pub shade: Color,
    pub lit: Color,
    pub ink: Color,
    pub pattern: Pattern,
    /// From one stripe or dot to the next, in pixels.
    pub pattern_size: f64,
    /// Printed over the fill: across a sheet's bounds, or along a strand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<PathBuf>,
    /// The ink line's width, in pixels at 1080p.
    pub line: Keyed<f64>,
    pub shadow: Keyed<f64>,
    pub rim: Keyed<f64>,
    /// How far from above a sheet's folds are seen: what comes a pixel nearer is drawn this much lower.
    pub tilt: Keyed<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    Plain,
    Stripes,
    Bands,
    Waves,
    Checks,
    Dots,
    Hem,
}

/// Holds whatever cloth lies under it on its first frame, until its last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub path: Keyed<Path>,
}

impl Cloth {
    pub const DETAILS: RangeInclusive<u32> = 2..=128;
    pub const LOCKS: RangeInclusive<u32> = 1..=64;
    pub const SPREADS: RangeInclusive<f64> = 0.0..=4000.0;
    pub const GATHERS: RangeInclusive<f64> = 0.0..=1.0;
    pub const RIPPLES: RangeInclusive<f64> = 10.0..=10_000.0;
    pub const STEP_RATES: RangeInclusive<u32> = 24..=4000;

    /// With every field as a file that leaves it out has it.
    pub fn new(sort: Sort, path: Path) -> Self {
        serde_json::from_value(serde_json::json!({ "sort": sort, "path": "M0 0 H1" }))
            .map(|plain| Self { path: path.into(), ..plain })
            .expect("only the path has no default")
    }

    fn check_strands(&self) -> Result<(), Fault> {
        let pieces = |path: &Path| path.curves().iter().filter(|part| matches!(part, PathEl::MoveTo(_))).count();
        let paths = self.path.keys().iter().map(|key| &key.value);
        let strands = paths.map(pieces).max().unwrap_or_else(|| pieces(self.path.first()))
            * if self.sort == Sort::Hair { self.locks as usize } else { 1 };
        let points = strands * (self.detail as usize + 1);
        if self.sort == Sort::Sheet || points <= MOST_STRAND_POINTS {
            return Ok(());
        }
        let cause = format!("its {strands} strands would have {points} points; the limit is {MOST_STRAND_POINTS}");
        Err(Fault::new("detail", cause))
    }
}

channels! {
    Cloth {
        path => PATH,
        width => Spec::new("Width", 1.0..=4000.0).slider(1.0..=300.0)
            .tooltip("Of a rope, or of one lock of hair, in canvas pixels."),
        stretch_stiffness => Spec::new("Resists stretch", DIAL)
            .tooltip("From rubber to wire. Each step up halves how far it gives."),
        shear_stiffness => Spec::new("Resists shear", DIAL)
            .tooltip("From a net, which drapes, to paper, which can only fold."),
        bend_stiffness => Spec::new("Resists bending", DIAL).tooltip("From fine, limp folds to broad, springy ones."),
        damping => Spec::new("Damping", 0.0..=100.0).slider(0.0..=10.0).tooltip("How quickly its motion dies away."),
        weight => Spec::new("Weight", 0.1..=100.0).slider(0.1..=6.0)
            .tooltip("Relative to water. Under 1 it floats, and the lighter, the more wind moves it."),
        wind => Spec::new("Wind", VELOCITY).tooltip("Rightwards and downwards, in pixels a second."),
        gusts => Spec::new("Gusts", FRACTION).tooltip("From a steady wind to one that makes cloth whip and ripple."),
        drag_in_air => Spec::new("Drag in air", DIAL).slider(0.0..=4.0)
            .tooltip("How much the air holds it back, and the wind takes it along."),
        drag_in_liquid => Spec::new("Drag in liquid", DIAL).slider(0.0..=4.0)
            .tooltip("How much liquid takes it along."),
        friction => Spec::new("Friction", 0.0..=2.0).tooltip("How much it grips what it slides on."),
        look,
        tears_at => Spec::new("Tears at", 0.001..=10.0).slider(0.001..=1.0)
            .tooltip("The fraction of its length by which it stretches before it breaks."),
    }
}

impl Fields for Box<Cloth> {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn links(&self) -> Vec<&PathBuf> {
        self.look.picture.iter().collect()
    }

    fn links_mut(&mut self) -> Vec<&mut PathBuf> {
        self.look.picture.iter_mut().collect()
    }

    fn check(&self) -> Result<(), Fault> {
        in_range("ripple", self.ripple, &Cloth::RIPPLES)?;
        in_range("locks", self.locks, &Cloth::LOCKS)?;
        in_range("spread", self.spread, &Cloth::SPREADS)?;
        in_range("gather", self.gather, &Cloth::GATHERS)?;
        in_range("detail", self.detail, &Cloth::DETAILS)?;
        in_range("step_rate", self.step_rate, &Cloth::STEP_RATES)?;
        in_range("look.pattern_size", self.look.pattern_size, &ClothLook::PATTERN_SIZES)?;
        check_channels(self.look.channels()).map_err(|fault| fault.within("look"))?;
        self.check_strands()
    }

    fn forget_look(&mut self) {
        self.look = ClothLook::default();
    }

    fn shows_at_once(&self) -> bool {
        true
    }

    fn mirror(&mut self, mirror: Mirror) {
        if mirror.sideways {
            self.hold = self.hold.mirrored();
        }
    }
}

impl Hold {
    pub fn mirrored(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            other => other,
        }
    }
}

channels! {
    ClothLook {
        line => Spec::new("Line", 0.0..=20.0).tooltip("The outline's width."),
        shadow => Spec::new("Shadow", FRACTION).tooltip("The dark tone, away from the light."),
        rim => Spec::new("Lit rim", FRACTION).tooltip("The light tone, towards the light."),
        tilt => Spec::new("View tilt", -1.0..=1.0)
            .tooltip("How far from above it is seen. Folds that come nearer are drawn lower."),
    }
}

impl ClothLook {
    pub const PATTERN_SIZES: RangeInclusive<f64> = 8.0..=10_000.0;

    pub fn colors(&mut self) -> [(&'static str, &mut Color); 6] {
        let Self { fill, back, trim, shade, lit, ink, .. } = self;
        [("fill", fill), ("back", back), ("trim", trim), ("shade", shade), ("lit", lit), ("ink", ink)]
    }
}

impl Default for ClothLook {
    fn default() -> Self {
        Self {
            fill: Color([0xe8, 0x48, 0x3f, 0xff]),
            back: Color([0xb8, 0x2e, 0x3c, 0xff]),
            trim: Color([0xff, 0xf3, 0xdc, 0xff]),
            shade: Color([0x3a, 0x10, 0x58, 0x48]),
            lit: Color([0xff, 0xf4, 0xd6, 0x50]),
            ink: Color([0x45, 0x14, 0x2c, 0xff]),
            pattern: Pattern::Plain,
            pattern_size: 100.0,
            picture: None,
            line: 3.5.into(),
            shadow: 0.75.into(),
            rim: 0.65.into(),
            tilt: 0.4.into(),
        }
    }
}

channels! {
    Pin {
        path => PATH,
    }
}

impl Fields for Pin {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }
}

fn hundredths<const VALUE: u16>() -> Keyed<f64> {
    (f64::from(VALUE) / 100.0).into()
}

fn number<const VALUE: u16>() -> f64 {
    VALUE.into()
}

fn count<const VALUE: u32>() -> u32 {
    VALUE
}

//! Notes on single splashes.

use kurbo::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{COORDINATE, Spec};
use crate::scene::defaults::is_default;
use crate::scene::keys::Pair;
use crate::scene::limits::{Fault, MAX_FRAMES, at_most, in_range};
use crate::scene::time::Frame;

const MAX_NOTES: usize = 1000;

pub const HEIGHT: Spec = Spec::new("Height", 0.1..=4.0).slider(0.25..=2.5).tooltip("1 is as high as it would go.");
pub const WIDTH: Spec = Spec::new("Width", 0.1..=4.0).slider(0.25..=2.5).tooltip("1 is as wide as it would be.");
pub const TEAR: Spec = Spec::new("Tear", -1.0..=1.0).tooltip("From a whole sheet to lace.");
pub const LEAN: Spec = Spec::new("Lean", -60.0..=60.0).angle().tooltip("Degrees, clockwise.");

/// How one splash differs from what its impact would throw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SplashShape {
    /// A factor on its height.
    pub height: f64,
    /// A factor on its width.
    pub width: f64,
    /// From -1, a whole sheet, to 1, lace.
    #[serde(skip_serializing_if = "is_default")]
    pub tear: f64,
    /// Degrees clockwise.
    #[serde(skip_serializing_if = "is_default")]
    pub lean: f64,
    /// Another number gives another splash of the same size.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: u32,
    /// It leaves no sheet, drops, rings or mist, and the jets that it stands for stay unseen too.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden_drops: DropSet,
}

impl Default for SplashShape {
    fn default() -> Self {
        let (tear, lean, seed, hidden, hidden_drops) = Default::default();
        Self { height: 1.0, width: 1.0, tear, lean, seed, hidden, hidden_drops }
    }
}

impl SplashShape {
    fn validate(&self) -> Result<(), Fault> {
        in_range("height", self.height, &HEIGHT.range)?;
        in_range("width", self.width, &WIDTH.range)?;
        in_range("tear", self.tear, &TEAR.range)?;
        in_range("lean", self.lean, &LEAN.range)
    }
}

/// A change to the splash of one impact of the take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SplashNote {
    /// The impact's id.
    pub impact: u64,
    /// When it struck, on the take's clock. With `at` and `size`, this finds it again after an edit has nudged it.
    pub frame: f64,
    /// The middle of its foot.
    pub at: Pair,
    /// Across its foot, as it was found.
    pub size: f64,
    #[serde(default)]
    pub shape: SplashShape,
}

impl SplashNote {
    pub fn place(&self) -> Point {
        Point::new(self.at[0], self.at[1])
    }

    /// The first frame of the take after it struck.
    pub fn first_frame(&self) -> Frame {
        self.frame.floor() as Frame + 1
    }

    /// What to say when the take no longer has its impact.
    pub fn stale_notice(&self) -> String {
        let ([x, y], frame) = (self.at, self.first_frame());
        format!(
            "the note on the splash at {x:.0}, {y:.0} on frame {frame} is stale: an edit has moved or removed that \
             splash, so the note changes nothing. Remove it and choose again"
        )
    }

    fn validate(&self) -> Result<(), Fault> {
        in_range("frame", self.frame, &(-f64::from(MAX_FRAMES)..=MAX_FRAMES.into()))?;
        self.at.iter().try_for_each(|&number| in_range("at", number, &COORDINATE))?;
        in_range("size", self.size, &(0.01..=*COORDINATE.end()))?;
        self.shape.validate().map_err(|fault| fault.within("shape"))
    }
}

pub(super) fn validate(notes: &[SplashNote]) -> Result<(), Fault> {
    at_most("", notes.len(), MAX_NOTES, "notes on splashes")?;
    notes.iter().enumerate().try_for_each(|(index, note)| {
        let checked = match notes[..index].iter().position(|earlier| earlier.impact == note.impact) {
            Some(earlier) => Err(Fault::new("impact", format!("note {earlier} names it too; a splash takes one note"))),
            None => note.validate(),
        };
        checked.map_err(|fault| fault.within(&format!("[{index}]")))
    })
}

/// Some of a splash's drops, by their numbers in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<usize>", into = "Vec<usize>")]
pub struct DropSet([u64; DropSet::CAPACITY / 64]);

impl DropSet {
    /// No splash numbers more drops than this.
    pub const CAPACITY: usize = 512;

    pub fn contains(&self, drop: usize) -> bool {
        self.0.get(drop / 64).is_some_and(|word| (word >> (drop % 64)) & 1 == 1)
    }

    pub fn set(&mut self, drop: usize, is_in: bool) {
        if let Some(word) = self.0.get_mut(drop / 64) {
            *word = *word & !(1 << (drop % 64)) | u64::from(is_in) << (drop % 64);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY).filter(|&drop| self.contains(drop))
    }
}

impl TryFrom<Vec<usize>> for DropSet {
    type Error = String;

    fn try_from(drops: Vec<usize>) -> Result<Self, String> {
        drops.into_iter().try_fold(Self::default(), |mut set, drop| {
            let refusal = || format!("{drop} is no drop's number; they run from 0 to {}", Self::CAPACITY - 1);
            *set.0.get_mut(drop / 64).ok_or_else(refusal)? |= 1 << (drop % 64);
            Ok(set)
        })
    }
}

impl From<DropSet> for Vec<usize> {
    fn from(set: DropSet) -> Self {
        set.iter().collect()
    }
}

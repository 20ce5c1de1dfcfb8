//! Corrections that add marks to what is drawn, or rub them out. They store the pen's stroke, never a particle's id.

use kurbo::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::correction::Correction;
use super::sculpt::check_pen_line;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::channel::Spec;
use crate::scene::defaults::{is_default, is_one, one};
use crate::scene::limits::{Fault, at_most, in_range};
use crate::scene::look::LookKind;
use crate::scene::material::Material;

const MAX_STROKES: usize = 1000;

pub const RADIUS: Spec = Spec::new("Radius", 1.0..=1000.0).slider(5.0..=200.0).tooltip("Half the brush's width.");
pub const SIZE: Spec =
    Spec::new("Size", 0.25..=4.0).slider(0.5..=2.5).tooltip("Scales each mark. 1 suits the look's own.");
pub const AMOUNT: Spec =
    Spec::new("Amount", 0.1..=4.0).slider(0.25..=3.0).tooltip("How close together the drops or flow lines are.");

/// Strokes act in the order of their list, after all the sculpts. One that rubs out spares those after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paint {
    #[serde(flatten)]
    pub correction: Correction,
    pub kind: PaintKind,
    /// It takes marks of its kind away, whether they are painted or the look's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rub_out: bool,
    /// The pen's stroke, on its frame.
    pub path: Path,
    /// How far it reaches from `path`.
    pub radius: f64,
    /// A factor on the size of each mark.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub size: f64,
    /// A factor on the number of drops or flow lines.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub amount: f64,
    /// Another number gives other marks along the same stroke.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PaintKind {
    Drops,
    Foam,
    Highlights,
    Holes,
    FlowLines,
}

impl PaintKind {
    pub const ALL: [Self; 5] = [Self::Drops, Self::Foam, Self::Highlights, Self::Holes, Self::FlowLines];

    pub fn name(self) -> &'static str {
        match self {
            Self::Drops => "drops",
            Self::Foam => "foam",
            Self::Highlights => "highlights",
            Self::Holes => "holes",
            Self::FlowLines => "flow lines",
        }
    }

    /// Whether a stroke strews many marks across its width, so that `amount` means something.
    pub fn is_strewn(self) -> bool {
        matches!(self, Self::Drops | Self::FlowLines)
    }
}

impl Paint {
    pub fn new(correction: Correction, kind: PaintKind, path: Path, radius: f64) -> Self {
        Self { correction, kind, rub_out: false, path, radius, size: one(), amount: one(), seed: 0 }
    }

    pub fn lines(&self) -> Vec<Polyline> {
        Polyline::flatten(self.path.curves())
    }

    /// The middle of its stroke.
    pub fn place(&self) -> Point {
        self.lines().first().map(|line| line.resampled(3)[1]).unwrap_or_default()
    }

    /// What to say when it has nothing to lie on. Only the cel look draws paint, so that may be the cause.
    pub fn stale_notice(&self, materials: &[Material]) -> String {
        let (Point { x, y }, frame, kind) = (self.place(), self.correction.frame, self.kind.name());
        let verb = if self.rub_out { "rubs out" } else { "paints" };
        let own = (0..materials.len()).filter(|&index| self.correction.acts_on(materials, index));
        let are_cel = Vec::from_iter(own.map(|index| materials[index].look.kind == LookKind::Cel));
        let cause = match (are_cel.contains(&true), are_cel.contains(&false)) {
            (false, _) => "only the cel look draws paint. Give the liquid that look, or delete the stroke",
            (true, false) => "an edit has moved or removed what it was drawn on. Delete it and draw it again",
            (true, true) => {
                "no liquid with the cel look is under it, and only that look draws paint. Change the liquid's look, \
                 or delete the stroke and draw it again"
            }
        };
        format!("the stroke that {verb} {kind} at {x:.0}, {y:.0} on frame {frame} is stale: {cause}")
    }

    fn validate(&self, materials: &[Material]) -> Result<(), Fault> {
        self.correction.validate(materials)?;
        check_pen_line(&self.path).map_err(|fault| fault.within("path"))?;
        in_range("radius", self.radius, &RADIUS.range)?;
        in_range("size", self.size, &SIZE.range)?;
        in_range("amount", self.amount, &AMOUNT.range)?;
        let unused = [
            ("size", !is_one(&self.size) && self.rub_out),
            ("amount", !is_one(&self.amount) && (self.rub_out || !self.kind.is_strewn())),
            ("seed", self.seed != 0 && self.rub_out),
        ];
        match unused.into_iter().find(|&(_, is_unused)| is_unused) {
            Some((name, _)) => Err(Fault::new(name, "this stroke has no use for it; leave it out")),
            None => Ok(()),
        }
    }
}

pub(super) fn validate(strokes: &[Paint], materials: &[Material]) -> Result<(), Fault> {
    at_most("", strokes.len(), MAX_STROKES, "strokes of paint")?;
    let mut each = strokes.iter().enumerate();
    each.try_for_each(|(index, paint)| paint.validate(materials).map_err(|fault| fault.within(&format!("[{index}]"))))
}

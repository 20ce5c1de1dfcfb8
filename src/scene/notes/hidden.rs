//! Pieces of liquid that are left out of the picture while they fly.

use std::str::FromStr;
use std::sync::Arc;

use kurbo::{Circle, Point};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::COORDINATE;
use crate::scene::keys::{Keyable, Pair};
use crate::scene::limits::{Fault, MAX_FRAMES, in_range};
use crate::scene::time::Frame;

const MAX_PIECES: usize = 1000;
const MAX_TRAIL: usize = 4000;
const MAX_RUNS: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hidden {
    pub particles: Ids,
    /// The first and last frame of the take on which it is hidden.
    pub flight: [Frame; 2],
    /// The frame of the take on which it was chosen.
    pub frame: Frame,
    /// Where its middle was then. If it is no longer there, the choice is stale.
    pub at: Pair,
    /// For a drop that the cel look adds to a hook, which has no particles: its middle and radius on each frame of the
    /// flight. `particles` is then the liquid nearest to it, which stays.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trail: Vec<[f64; 3]>,
}

impl Hidden {
    pub fn is_in_flight(&self, frame: Frame) -> bool {
        (self.flight[0]..=self.flight[1]).contains(&frame)
    }

    /// Where the drawn drop is on a frame, if it is one.
    pub fn spot(&self, frame: Frame) -> Option<Circle> {
        let [x, y, radius] = *self.trail.get(usize::try_from(frame - self.flight[0]).ok()?)?;
        self.is_in_flight(frame).then(|| Circle::new((x, y), radius))
    }

    /// Moves its spot on `frame` that `fraction` of the way to the next. Past either end of the trail, it coasts.
    pub(in crate::scene) fn advance(&mut self, frame: Frame, fraction: f64) {
        let (index, last) = (frame - self.flight[0], self.trail.len() as Frame - 1);
        if last >= 0 && (-1..=last).contains(&index) {
            let leg = index.min(last - 1).max(0);
            let [from, to] = [leg, (leg + 1).min(last)].map(|end| self.trail[end as usize]);
            let spot = [0, 1, 2].map(|part| from[part].blend(&to[part], f64::from(index - leg) + fraction));
            // Between two drawings it may stray from the straight line, and most at half way.
            let (radius, stride) = (from[2].max(to[2]), Point::new(from[0], from[1]).distance((to[0], to[1]).into()));
            let leeway = 4.0 * fraction * (1.0 - fraction) * (radius + 0.5 * stride);
            (self.trail, self.flight) = (vec![[spot[0], spot[1], radius + leeway]], [frame; 2]);
        }
    }

    /// The middle of what is hidden, on the frame that it was chosen on.
    pub fn middle(&self) -> Point {
        self.spot(self.frame).map_or(Point::new(self.at[0], self.at[1]), |spot| spot.center)
    }

    /// What to say when it is no longer where it was chosen.
    pub fn stale_notice(&self) -> String {
        let (Point { x, y }, frame) = (self.middle(), self.frame);
        format!(
            "the piece hidden at {x:.0}, {y:.0} on frame {frame} is stale: an edit has moved it, so other liquid \
             may be hidden in its place. Bring it back and choose again"
        )
    }

    fn validate(&self) -> Result<(), Fault> {
        in_range("frame", self.frame, &(-MAX_FRAMES..=MAX_FRAMES))?;
        in_range("flight[0]", self.flight[0], &(-MAX_FRAMES..=MAX_FRAMES))?;
        in_range("flight[1]", self.flight[1], &(self.flight[0]..=MAX_FRAMES))?;
        in_range("trail's length", self.trail.len(), &(0..=MAX_TRAIL))?;
        self.trail.iter().flatten().try_for_each(|&number| in_range("trail", number, &COORDINATE))?;
        self.at.iter().try_for_each(|&number| in_range("at", number, &COORDINATE))
    }
}

pub(super) fn validate(pieces: &[Hidden]) -> Result<(), Fault> {
    let runs: usize = pieces.iter().map(|piece| piece.particles.runs.len()).sum();
    for (count, most, things) in [(pieces.len(), MAX_PIECES, "pieces"), (runs, MAX_RUNS, "runs of particles")] {
        if count > most {
            return Err(Fault::new("", format!("there are {count} {things}; the limit is {most}")));
        }
    }
    let check =
        |(index, piece): (usize, &Hidden)| piece.validate().map_err(|fault| fault.within(&format!("[{index}]")));
    pieces.iter().enumerate().try_for_each(check)
}

/// At least one particle's id, written `7,12-15`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Ids {
    /// First and last of each run, rising. Shared, since scenes are copied freely.
    runs: Arc<[[u64; 2]]>,
}

impl Ids {
    /// The ids given, in any order; `None` if there are none.
    pub fn of(ids: impl IntoIterator<Item = u64>) -> Option<Self> {
        Self::merged(ids.into_iter().map(|id| [id; 2]).collect())
    }

    fn merged(mut runs: Vec<[u64; 2]>) -> Option<Self> {
        runs.sort_unstable();
        runs.dedup_by(|later, earlier| {
            let joins = later[0].saturating_sub(1) <= earlier[1];
            earlier[1] = if joins { earlier[1].max(later[1]) } else { earlier[1] };
            joins
        });
        (!runs.is_empty()).then(|| Self { runs: runs.into() })
    }

    pub fn contains(&self, id: u64) -> bool {
        self.runs.get(self.runs.partition_point(|run| run[1] < id)).is_some_and(|run| run[0] <= id)
    }
}

impl FromStr for Ids {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refusal = |part: &str| format!("{part:?} is not a particle's id or a rising range; write \"7,12-15\"");
        let runs = text.split(',').map(|part| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            match (first.trim().parse(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => Ok([first, last]),
                _ => Err(refusal(part)),
            }
        });
        Self::merged(runs.collect::<Result<_, _>>()?).ok_or_else(|| refusal(text))
    }
}

impl TryFrom<String> for Ids {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Ids> for String {
    fn from(ids: Ids) -> Self {
        let run = |&[first, last]: &[u64; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
        ids.runs.iter().map(run).collect::<Vec<_>>().join(",")
    }
}

//! A choice of frames, written `1-24` or `1,12,24`.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::MAX_FRAMES;
use super::time::Frame;

/// At least one frame, in rising order and without repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Frames {
    /// First and last of each run. Runs neither overlap nor touch.
    runs: Vec<[Frame; 2]>,
}

impl Frames {
    /// From one frame to the other, both included.
    pub fn between(one: Frame, other: Frame) -> Self {
        Self { runs: vec![[one.min(other), one.max(other)]] }
    }

    pub fn first(&self) -> Frame {
        self.runs[0][0]
    }

    pub fn last(&self) -> Frame {
        self.runs[self.runs.len() - 1][1]
    }

    pub fn has_gaps(&self) -> bool {
        self.runs.len() > 1
    }

    pub fn iter(&self) -> impl Iterator<Item = Frame> {
        self.runs.iter().flat_map(|&[first, last]| first..=last)
    }

    /// The frames given, in any order; `None` if there are none.
    pub fn of(frames: impl IntoIterator<Item = Frame>) -> Option<Self> {
        Self::merged(frames.into_iter().map(|frame| [frame; 2]).collect())
    }

    fn merged(mut runs: Vec<[Frame; 2]>) -> Option<Self> {
        runs.sort_unstable();
        runs.dedup_by(|later, earlier| {
            let joins = later[0] - 1 <= earlier[1];
            if joins {
                earlier[1] = earlier[1].max(later[1]);
            }
            joins
        });
        (!runs.is_empty()).then_some(Self { runs })
    }
}

impl FromStr for Frames {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refusal = |part: &str| {
            format!(
                "{part:?} is not a frame or a rising range; write \"1-24\" or \"1,12,24\", within 1 to {MAX_FRAMES}"
            )
        };
        let frame = |text: &str| text.trim().parse().ok().filter(|frame| (1..=MAX_FRAMES).contains(frame));
        let runs = text.split(',').map(|part| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            match (frame(first), frame(last)) {
                (Some(first), Some(last)) if first <= last => Ok([first, last]),
                _ => Err(refusal(part)),
            }
        });
        Self::merged(runs.collect::<Result<_, _>>()?).ok_or_else(|| refusal(text))
    }
}

impl fmt::Display for Frames {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let run =
            |&[first, last]: &[Frame; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
        formatter.write_str(&self.runs.iter().map(run).collect::<Vec<_>>().join(","))
    }
}

impl TryFrom<String> for Frames {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Frames> for String {
    fn from(frames: Frames) -> Self {
        frames.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_sorted_and_merged() {
        let frames: Frames = "12, 1-3,2-4,5,12".parse().unwrap();
        assert_eq!(frames.iter().collect::<Vec<_>>(), [1, 2, 3, 4, 5, 12]);
        assert_eq!(frames.to_string(), "1-5,12");
    }

    #[test]
    fn anything_else_is_refused_by_name() {
        for text in ["", "0", "-3", "9-3", "1..4", "1-", "2.5", "1-99999999999"] {
            assert!(text.parse::<Frames>().unwrap_err().contains(&format!("{text:?}")), "{text}");
        }
    }
}

//! The limits of a scene, and the faults that name one that is broken.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::channel::{COORDINATE, Channel, Value};
use super::keys::{Ease, Keyed};
use super::time::Frame;
use crate::geom::path::{MAX_POINTS, Path};

pub const MAX_SIDE: u32 = 16_384;
pub const MAX_FRAMES: Frame = 100_000;
pub const MAX_MATERIALS: usize = 16;
pub const MAX_ELEMENTS: usize = 2_000;
/// Of a Bézier handle's time, and of its change.
const HANDLES: [RangeInclusive<f64>; 2] = [0.0..=1.0, -4.0..=5.0];

/// A value that a scene may not have: where it is, what is wrong and what is allowed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Fault {
    pub place: String,
    pub cause: String,
}

impl Fault {
    pub fn new(place: &str, cause: impl Into<String>) -> Self {
        Self { place: place.into(), cause: cause.into() }
    }

    /// The same fault, seen from the thing that holds it under the name `outer`.
    pub fn within(self, outer: &str) -> Self {
        let dot = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
        Self { place: format!("{outer}{dot}{}", self.place), ..self }
    }
}

pub fn in_range<T: PartialOrd + Display>(place: &str, value: T, range: &RangeInclusive<T>) -> Result<(), Fault> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Fault::new(place, format!("{value} is out of range; it may be from {} to {}", range.start(), range.end())))
}

pub fn at_most(place: &str, count: usize, most: usize, things: &str) -> Result<(), Fault> {
    if count <= most {
        Ok(())
    } else {
        Err(Fault::new(place, format!("there are {count} {things}; the limit is {most}, so use fewer")))
    }
}

pub fn check_channels(channels: Vec<Channel>) -> Result<(), Fault> {
    channels.into_iter().try_for_each(|Channel { spec, value }| {
        let number = |&number: &f64| in_range("", number, &spec.range);
        let checked = match value {
            Value::Number(keyed) => check_keyed(keyed, number),
            Value::Pair(keyed) => check_keyed(keyed, |pair| pair.iter().try_for_each(number)),
            Value::Path(keyed) => check_keyed(keyed, check_path),
        };
        checked.map_err(|fault| fault.within(spec.name))
    })
}

pub fn check_path(path: &Path) -> Result<(), Fault> {
    if path.curves().segments().next().is_none() {
        return Err(Fault::new("", "the path draws nothing; it needs at least one line or curve"));
    }
    at_most("", path.points().count(), MAX_POINTS, "nodes and handles")?;
    path.points().flat_map(|point| [point.x, point.y]).try_for_each(|number| in_range("", number, &COORDINATE))
}

fn check_keyed<T>(keyed: &Keyed<T>, check: impl Fn(&T) -> Result<(), Fault>) -> Result<(), Fault> {
    let keys = match keyed {
        Keyed::Fixed(value) => return check(value),
        Keyed::Keys { keys, .. } if keys.is_empty() => {
            return Err(Fault::new("keys", "there must be at least one key"));
        }
        Keyed::Keys { keys, .. } => keys,
    };
    let mut earliest = -MAX_FRAMES;
    for (index, key) in keys.iter().enumerate() {
        let check_key = || {
            in_range("frame", key.frame, &(earliest..=MAX_FRAMES))?;
            check(&key.value).map_err(|fault| fault.within("value"))?;
            let Ease::Bezier(handles) = key.ease else { return Ok(()) };
            handles.into_iter().zip(HANDLES.iter().cycle()).enumerate().try_for_each(|(index, (handle, range))| {
                in_range("", handle, range).map_err(|fault| fault.within(&format!("ease.bezier[{index}]")))
            })
        };
        check_key().map_err(|fault| fault.within(&format!("keys[{index}]")))?;
        earliest = key.frame + 1;
    }
    Ok(())
}

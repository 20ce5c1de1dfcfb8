//! Values that change over the shot.

mod reading;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

use kurbo::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::time::Frame;
use crate::geom::ease::smoothstep;
use crate::geom::path::Path;

/// A point or a vector, in canvas pixels.
pub type Pair = [f64; 2];

/// To a hundredth, as paths are.
pub fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

pub fn pair(vector: Vec2) -> Pair {
    [rounded(vector.x), rounded(vector.y)]
}

pub fn vector([x, y]: Pair) -> Vec2 {
    Vec2::new(x, y)
}

/// A plain value, or at least one key, in rising order of frame.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Keyed_{T}", deny_unknown_fields)]
pub enum Keyed<T> {
    Fixed(T),
    Keys {
        // Shared and never changed in place, so that a copy of a scene is cheap.
        keys: Arc<[Key<T>]>,
        /// The range of its channel, if an ease overshoots. See `Keyed::confine`.
        #[serde(skip)]
        bounds: Option<[f64; 2]>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Key_{T}")]
pub struct Key<T> {
    pub frame: Frame,
    pub value: T,
    #[serde(default)]
    pub ease: Ease,
}

/// How a value leaves its key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ease {
    #[default]
    Smooth,
    Linear,
    Hold,
    /// Two handles `[x1, y1, x2, y2]`, as fractions of the time and of the change to the next key.
    Bezier([f64; 4]),
}

impl Ease {
    /// Whether it may take a value past the keys on either side.
    fn overshoots(self) -> bool {
        matches!(self, Self::Bezier([_, y1, _, y2]) if y1.min(y2) < 0.0 || y1.max(y2) > 1.0)
    }
}

/// How a value is written in the file.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueForm {
    Number,
    Pair,
    Path,
}

/// A value that can be in-betweened.
pub trait Keyable: Clone + PartialEq {
    const FORM: ValueForm;

    /// The value `fraction` of the way to `other`.
    fn blend(&self, other: &Self, fraction: f64) -> Self;

    /// The value with each of its numbers within `[least, most]`.
    fn clamped(self, bounds: [f64; 2]) -> Self;

    /// The value `fraction` of the way from `keys[1]` to `keys[2]`, given their neighbours. By default it rests on both.
    fn glide(keys: [(f64, &Self); 4], fraction: f64) -> Self {
        keys[1].1.blend(keys[2].1, smoothstep(fraction))
    }
}

impl Keyable for f64 {
    const FORM: ValueForm = ValueForm::Number;

    fn blend(&self, other: &Self, fraction: f64) -> Self {
        self + (other - self) * fraction
    }

    fn clamped(self, [least, most]: [f64; 2]) -> Self {
        self.clamp(least, most)
    }

    /// A monotone cubic, with the harmonic-mean slopes of Fritsch and Butland 1984.
    fn glide(keys: [(f64, &Self); 4], fraction: f64) -> Self {
        let secant = |i: usize| (keys[i + 1].1 - keys[i].1) / (keys[i + 1].0 - keys[i].0).max(1.0);
        let slope = |a: f64, b: f64| if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 };
        let (leaving, arriving) = (slope(secant(0), secant(1)), slope(secant(1), secant(2)));
        let bend =
            (keys[2].0 - keys[1].0) * fraction * (1.0 - fraction) * (leaving * (1.0 - fraction) - arriving * fraction);
        keys[1].1.blend(keys[2].1, smoothstep(fraction)) + bend
    }
}

impl Keyable for Pair {
    const FORM: ValueForm = ValueForm::Pair;

    fn blend(&self, other: &Self, fraction: f64) -> Self {
        [0, 1].map(|axis| self[axis].blend(&other[axis], fraction))
    }

    fn clamped(self, bounds: [f64; 2]) -> Self {
        self.map(|number| number.clamped(bounds))
    }

    fn glide(keys: [(f64, &Self); 4], fraction: f64) -> Self {
        [0, 1].map(|axis| f64::glide(keys.map(|(frame, pair)| (frame, &pair[axis])), fraction))
    }
}

impl Keyable for Path {
    const FORM: ValueForm = ValueForm::Path;

    fn blend(&self, other: &Self, fraction: f64) -> Self {
        Path::blend(self, other, fraction)
    }

    fn clamped(self, bounds: [f64; 2]) -> Self {
        self.map_points(|point| (point.x.clamped(bounds), point.y.clamped(bounds)).into())
    }
}

/// Everything that decides a value between one whole frame and the next.
#[derive(PartialEq)]
enum Segment<'a, T> {
    Still(&'a T),
    Moving(Ease, [(f64, &'a T); 4]),
}

impl<T> Keyed<T> {
    /// There must be at least one, and they must be in rising order of frame.
    pub fn from_keys(keys: impl Into<Arc<[Key<T>]>>) -> Self {
        Self::Keys { keys: keys.into(), bounds: None }
    }

    /// The same channel with other keys.
    pub fn with_keys(&self, keys: Vec<Key<T>>) -> Self {
        Self::Keys { keys: keys.into(), bounds: self.bounds() }
    }

    /// Stops the value at the ends of `range`, where a Bézier ease would take it past them.
    pub fn confine(&mut self, range: &RangeInclusive<f64>) {
        if let Self::Keys { keys, bounds } = self {
            *bounds = keys.iter().any(|key| key.ease.overshoots()).then_some([*range.start(), *range.end()]);
        }
    }

    fn bounds(&self) -> Option<[f64; 2]> {
        match self {
            Self::Fixed(_) => None,
            Self::Keys { bounds, .. } => *bounds,
        }
    }

    /// The keys; none for a plain value.
    pub fn keys(&self) -> &[Key<T>] {
        match self {
            Self::Fixed(_) => &[],
            Self::Keys { keys, .. } => keys,
        }
    }

    /// The plain value, or the first key's.
    pub fn first(&self) -> &T {
        match self {
            Self::Fixed(value) => value,
            Self::Keys { keys, .. } => &keys[0].value,
        }
    }
}

impl<T: Keyable> Keyed<T> {
    /// The value at `frame`, which need not be whole.
    pub fn at(&self, frame: f64) -> T {
        self.within(frame.floor() as Frame, frame - frame.floor())
    }

    /// The value `fraction` of the way from `frame` to the next. At 1 it is the limit from below, so that a step of the
    /// simulation never sees past its own frame.
    pub fn within(&self, frame: Frame, fraction: f64) -> T {
        let (ease, keys) = match self.segment(frame) {
            Segment::Still(value) => return value.clone(),
            Segment::Moving(ease, keys) => (ease, keys),
        };
        let fraction = (f64::from(frame) + fraction - keys[1].0) / (keys[2].0 - keys[1].0);
        match ease {
            _ if fraction <= 0.0 => keys[1].1.clone(),
            Ease::Smooth => T::glide(keys, fraction),
            Ease::Bezier(handles) => {
                let eased = keys[1].1.blend(keys[2].1, bezier_ease(handles, fraction));
                match self.bounds() {
                    Some(bounds) if ease.overshoots() => eased.clamped(bounds),
                    _ => eased,
                }
            }
            Ease::Linear | Ease::Hold => keys[1].1.blend(keys[2].1, fraction),
        }
    }

    /// Whether the value stays the same from `frame` up to the next.
    pub fn is_still(&self, frame: Frame) -> bool {
        matches!(self.segment(frame), Segment::Still(_))
    }

    /// Changes the value on every frame.
    pub fn change_all(&mut self, change: impl Fn(&T) -> T) {
        *self = match &*self {
            Self::Fixed(value) => Self::Fixed(change(value)),
            Self::Keys { keys, .. } => {
                self.with_keys(keys.iter().map(|key| Key { value: change(&key.value), ..*key }).collect())
            }
        };
    }

    /// Adds a key, in place of any on its frame.
    pub fn put(&mut self, key: Key<T>) {
        let mut keys: Vec<Key<T>> = self.keys().iter().filter(|old| old.frame != key.frame).cloned().collect();
        keys.insert(keys.partition_point(|old| old.frame < key.frame), key);
        *self = self.with_keys(keys);
    }

    /// Keys `value` on `frame`, with the ease that is in force there.
    pub fn put_value(&mut self, frame: Frame, value: T) {
        self.put(Key { frame, value, ease: self.ease_on(frame) });
    }

    /// The ease of the key on or before `frame`.
    pub fn ease_on(&self, frame: Frame) -> Ease {
        self.keys().iter().rfind(|key| key.frame <= frame).map_or(Ease::Smooth, |key| key.ease)
    }

    /// Gives it on `frame` the value that it has `fraction` of the way to the next.
    pub fn advance(&mut self, frame: Frame, fraction: f64) {
        if !self.is_still(frame) {
            let value = self.within(frame, fraction);
            // The first key stays as it is, since pivots and rest poses come from it.
            self.put_value(frame - 1, self.within(frame - 1, 0.0));
            self.put_value(frame, value);
        }
    }

    fn segment(&self, frame: Frame) -> Segment<'_, T> {
        let keys = self.keys();
        let next = keys.partition_point(|key| key.frame <= frame);
        if next == 0 {
            return Segment::Still(self.first());
        }
        let key = &keys[next - 1];
        if key.ease == Ease::Hold || keys.get(next).is_none_or(|next| next.value == key.value) {
            return Segment::Still(&key.value);
        }
        let smooth = key.ease == Ease::Smooth;
        let before = if smooth && next >= 2 && keys[next - 2].ease != Ease::Hold { next - 2 } else { next - 1 };
        let after = if smooth && next + 1 < keys.len() && keys[next].ease != Ease::Hold { next + 1 } else { next };
        Segment::Moving(key.ease, [before, next - 1, next, after].map(|i| (keys[i].frame.into(), &keys[i].value)))
    }

    /// The first frame, no earlier than `from`, after which the two may differ.
    pub fn first_difference(&self, other: &Self, from: Frame) -> Option<Frame> {
        if self == other {
            return None;
        }
        let turns = self.keys().iter().chain(other.keys()).map(|key| key.frame).filter(|&frame| frame > from);
        turns.chain([from]).filter(|&frame| self.segment(frame) != other.segment(frame)).min()
    }
}

/// The height of the unit Bézier curve with these handles, where its time is `fraction`.
fn bezier_ease([x1, y1, x2, y2]: [f64; 4], fraction: f64) -> f64 {
    let cubic = |a: f64, b: f64, t: f64| 3.0 * t * (1.0 - t) * (a * (1.0 - t) + b * t) + t * t * t;
    let (low, high) = (0..48).fold((0.0, 1.0), |(low, high), _| {
        let middle = 0.5 * (low + high);
        if cubic(x1, x2, middle) < fraction { (middle, high) } else { (low, middle) }
    });
    cubic(y1, y2, 0.5 * (low + high))
}

// By hand, so that shared keys are not compared one by one.
impl<T: PartialEq> PartialEq for Keyed<T> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fixed(one), Self::Fixed(other)) => one == other,
            (Self::Keys { keys: one, .. }, Self::Keys { keys: another, .. }) => {
                (Arc::ptr_eq(one, another) || one == another) && self.bounds() == other.bounds()
            }
            _ => false,
        }
    }
}

impl<T> From<T> for Keyed<T> {
    fn from(value: T) -> Self {
        Self::Fixed(value)
    }
}

impl<T: Default> Default for Keyed<T> {
    fn default() -> Self {
        Self::Fixed(T::default())
    }
}

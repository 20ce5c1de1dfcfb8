//! Values that change over the shot.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::{self, IntoDeserializer, Unexpected, value};
use serde::{Deserialize, Deserializer, Serialize};

use super::Frame;
use crate::geom::path::Path;

/// A point or a vector, in canvas pixels.
pub type Pair = [f64; 2];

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
    /// Two handles `[x1, y1, x2, y2]`, as shares of the time and of the change to the next key.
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
pub enum Form {
    Number,
    Pair,
    Path,
}

/// A value that can be in-betweened.
pub trait Keyable: Clone + PartialEq {
    const FORM: Form;

    /// The value `share` of the way to `other`.
    fn blend(&self, other: &Self, share: f64) -> Self;

    /// The value with each of its numbers within `[least, most]`.
    fn clamped(self, bounds: [f64; 2]) -> Self;

    /// The value `share` of the way from `keys[1]` to `keys[2]`, given their neighbours. By default it rests on both.
    fn glide(keys: [(f64, &Self); 4], share: f64) -> Self {
        keys[1].1.blend(keys[2].1, share * share * (3.0 - 2.0 * share))
    }
}

impl Keyable for f64 {
    const FORM: Form = Form::Number;

    fn blend(&self, other: &Self, share: f64) -> Self {
        self + (other - self) * share
    }

    fn clamped(self, [least, most]: [f64; 2]) -> Self {
        self.clamp(least, most)
    }

    /// A monotone cubic, with the harmonic-mean slopes of Fritsch and Butland 1984.
    fn glide(keys: [(f64, &Self); 4], share: f64) -> Self {
        let secant = |i: usize| (keys[i + 1].1 - keys[i].1) / (keys[i + 1].0 - keys[i].0).max(1.0);
        let slope = |a: f64, b: f64| if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 };
        let (leaving, arriving) = (slope(secant(0), secant(1)), slope(secant(1), secant(2)));
        let bend = (keys[2].0 - keys[1].0) * share * (1.0 - share) * (leaving * (1.0 - share) - arriving * share);
        keys[1].1.blend(keys[2].1, share * share * (3.0 - 2.0 * share)) + bend
    }
}

impl Keyable for Pair {
    const FORM: Form = Form::Pair;

    fn blend(&self, other: &Self, share: f64) -> Self {
        [0, 1].map(|axis| self[axis].blend(&other[axis], share))
    }

    fn clamped(self, bounds: [f64; 2]) -> Self {
        self.map(|number| number.clamped(bounds))
    }

    fn glide(keys: [(f64, &Self); 4], share: f64) -> Self {
        [0, 1].map(|axis| f64::glide(keys.map(|(frame, pair)| (frame, &pair[axis])), share))
    }
}

impl Keyable for Path {
    const FORM: Form = Form::Path;

    fn blend(&self, other: &Self, share: f64) -> Self {
        Path::blend(self, other, share)
    }

    fn clamped(self, bounds: [f64; 2]) -> Self {
        self.map_points(|point| (point.x.clamped(bounds), point.y.clamped(bounds)).into())
    }
}

/// Everything that decides a value between one whole frame and the next.
#[derive(PartialEq)]
enum Stretch<'a, T> {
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

    /// The value `share` of the way from `frame` to the next. At 1 it is the limit from below, so that a step of the
    /// simulation never sees past its own frame.
    pub fn within(&self, frame: Frame, share: f64) -> T {
        let (ease, keys) = match self.stretch(frame) {
            Stretch::Still(value) => return value.clone(),
            Stretch::Moving(ease, keys) => (ease, keys),
        };
        let share = (f64::from(frame) + share - keys[1].0) / (keys[2].0 - keys[1].0);
        match ease {
            _ if share <= 0.0 => keys[1].1.clone(),
            Ease::Smooth => T::glide(keys, share),
            Ease::Bezier(handles) => {
                let eased = keys[1].1.blend(keys[2].1, bezier_ease(handles, share));
                match self.bounds() {
                    Some(bounds) if ease.overshoots() => eased.clamped(bounds),
                    _ => eased,
                }
            }
            Ease::Linear | Ease::Hold => keys[1].1.blend(keys[2].1, share),
        }
    }

    /// Whether the value stays the same from `frame` up to the next.
    pub fn is_still(&self, frame: Frame) -> bool {
        matches!(self.stretch(frame), Stretch::Still(_))
    }

    fn stretch(&self, frame: Frame) -> Stretch<'_, T> {
        let keys = self.keys();
        let next = keys.partition_point(|key| key.frame <= frame);
        if next == 0 {
            return Stretch::Still(self.first());
        }
        let key = &keys[next - 1];
        if key.ease == Ease::Hold || keys.get(next).is_none_or(|next| next.value == key.value) {
            return Stretch::Still(&key.value);
        }
        let smooth = key.ease == Ease::Smooth;
        let before = if smooth && next >= 2 && keys[next - 2].ease != Ease::Hold { next - 2 } else { next - 1 };
        let after = if smooth && next + 1 < keys.len() && keys[next].ease != Ease::Hold { next + 1 } else { next };
        Stretch::Moving(key.ease, [before, next - 1, next, after].map(|i| (keys[i].frame.into(), &keys[i].value)))
    }

    /// The first frame, no earlier than `from`, after which the two may differ.
    pub fn first_difference(&self, other: &Self, from: Frame) -> Option<Frame> {
        if self == other {
            return None;
        }
        let turns = self.keys().iter().chain(other.keys()).map(|key| key.frame).filter(|&frame| frame > from);
        turns.chain([from]).filter(|&frame| self.stretch(frame) != other.stretch(frame)).min()
    }
}

/// The height of the unit Bézier curve with these handles, where its time is `share`.
fn bezier_ease([x1, y1, x2, y2]: [f64; 4], share: f64) -> f64 {
    let cubic = |a: f64, b: f64, t: f64| 3.0 * t * (1.0 - t) * (a * (1.0 - t) + b * t) + t * t * t;
    let (low, high) = (0..48).fold((0.0, 1.0), |(low, high), _| {
        let middle = 0.5 * (low + high);
        if cubic(x1, x2, middle) < share { (middle, high) } else { (low, middle) }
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

// Not `untagged`, which would hide the cause of an error behind "did not match any variant".
impl<'de, T: Keyable + Deserialize<'de>> Deserialize<'de> for Keyed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeyedVisitor(PhantomData))
    }
}

struct KeyedVisitor<T>(PhantomData<T>);

impl<'de, T: Keyable + Deserialize<'de>> KeyedVisitor<T> {
    fn fixed<D: Deserializer<'de>>(self, form: Form, found: Unexpected, value: D) -> Result<Keyed<T>, D::Error> {
        if form == T::FORM {
            T::deserialize(value).map(Keyed::Fixed)
        } else {
            Err(de::Error::invalid_type(found, &self))
        }
    }
}

impl<'de, T: Keyable + Deserialize<'de>> de::Visitor<'de> for KeyedVisitor<T> {
    type Value = Keyed<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plain = match T::FORM {
            Form::Number => "a number",
            Form::Pair => "[x, y]",
            Form::Path => "SVG path data",
        };
        write!(formatter, "{plain}, or {{ \"keys\": [...] }}")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Keyed<T>, E> {
        self.fixed(Form::Number, Unexpected::Float(number), number.into_deserializer())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Keyed<T>, E> {
        self.fixed(Form::Number, Unexpected::Signed(number), number.into_deserializer())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Keyed<T>, E> {
        self.fixed(Form::Number, Unexpected::Unsigned(number), number.into_deserializer())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Keyed<T>, E> {
        self.fixed(Form::Path, Unexpected::Str(text), text.into_deserializer())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Keyed<T>, A::Error> {
        self.fixed(Form::Pair, Unexpected::Seq, value::SeqAccessDeserializer::new(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Keyed<T>, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys<T> {
            keys: Vec<Key<T>>,
        }
        let Keys::<T> { mut keys } = Keys::deserialize(value::MapAccessDeserializer::new(fields))?;
        keys.sort_by_key(|key| key.frame);
        if keys.is_empty() {
            return Err(de::Error::custom("there are no keys; give at least one, or a plain value"));
        }
        match keys.windows(2).find(|pair| pair[0].frame == pair[1].frame) {
            Some(pair) => Err(de::Error::custom(format!("frame {} has two keys; keep one", pair[0].frame))),
            None => Ok(Keyed::from_keys(keys)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keyed(ease: Ease, keys: &[(Frame, f64)]) -> Keyed<f64> {
        Keyed::from_keys(Vec::from_iter(keys.iter().map(|&(frame, value)| Key { frame, value, ease })))
    }

    #[test]
    fn smooth_keys_rest_at_the_ends_pass_through_the_middle_and_never_overshoot() {
        let value = keyed(Ease::Smooth, &[(1, 0.0), (3, 90.0), (30, 100.0), (34, 20.0)]);
        let samples: Vec<f64> = (0..=3000).map(|i| value.at(f64::from(i) / 100.0)).collect();
        assert!(samples.windows(2).all(|pair| pair[0] <= pair[1] && pair[1] <= 100.0));
        assert!(value.at(1.001) < 1e-3 && value.at(33.999) - 20.0 < 1e-3);
        assert!((value.at(3.001) - value.at(2.999)) / 0.002 > 0.5);
        assert_eq!((value.at(-5.0), value.at(3.0), value.at(99.0)), (0.0, 90.0, 20.0));
    }

    #[test]
    fn linear_hold_and_bezier_follow_their_formulas() {
        let keys = [(1, 10.0), (5, 30.0)];
        assert_eq!(keyed(Ease::Linear, &keys).at(2.0), 15.0);
        assert_eq!(keyed(Ease::Hold, &keys).within(4, 1.0), 10.0);
        assert_eq!(keyed(Ease::Hold, &keys).at(5.0), 30.0);
        let squared = keyed(Ease::Bezier([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0 / 3.0]), &keys);
        assert!((squared.at(3.0) - 15.0).abs() < 1e-9);
    }

    #[test]
    fn a_new_key_differs_from_the_key_before_it() {
        let before = keyed(Ease::Linear, &[(1, 0.0), (10, 5.0)]);
        let after = keyed(Ease::Linear, &[(1, 0.0), (10, 5.0), (20, 9.0)]);
        assert_eq!(before.first_difference(&after, 1), Some(10));
        assert_eq!(Keyed::Fixed(4.0).first_difference(&keyed(Ease::Smooth, &[(7, 4.0)]), 1), None);
    }
}

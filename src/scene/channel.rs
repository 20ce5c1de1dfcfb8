//! Every keyable value is listed once, with its range and its words. Validation, comparing scenes and the app all walk
//! these lists.

use std::ops::RangeInclusive;

use super::keys::{Ease, Keyed, Pair};
use super::time::Frame;
use crate::geom::path::Path;

type Range = RangeInclusive<f64>;

pub const COORDINATE: Range = -100_000.0..=100_000.0;
pub const VELOCITY: Range = -50_000.0..=50_000.0;
pub const ANGLE: Range = -360_000.0..=360_000.0;
pub const SPIN: Range = -7200.0..=7200.0;
pub const SCALE: Range = 0.01..=100.0;
pub const FRACTION: Range = 0.0..=1.0;
pub const DENSITY: Range = 0.05..=20.0;
pub const DIAL: Range = 0.0..=10.0;

pub const PATH: Spec =
    Spec::new("Shape", COORDINATE).tooltip("Key it, go to another frame and reshape it: it blends between the two.");
pub const AT: Spec = Spec::new("At", COORDINATE).point().tooltip("Across and down the canvas.");

/// All that is known of a keyable value apart from its keys.
#[derive(Clone, Debug)]
pub struct Spec {
    /// The field's name in the scene file.
    pub name: &'static str,
    pub label: &'static str,
    pub tooltip: &'static str,
    /// What each number in it may be.
    pub range: Range,
    /// The part of `range` that a slider covers.
    pub slider: Range,
    pub section: Section,
    pub quantity: Quantity,
}

/// Where it is shown, if its owner has several groups of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Main,
    Placement,
    Physics,
    Birth,
    Launch,
    Body,
    Motion,
    Contact,
    Retime,
    Dissolve,
    Swell,
}

/// What a mirror does to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    /// A number stays, and a pair is flipped as a vector.
    Plain,
    /// A place on the canvas.
    Point,
    /// It changes sign.
    Angle,
}

impl Spec {
    pub const fn new(label: &'static str, range: Range) -> Self {
        let slider = *range.start()..=*range.end();
        Self { name: "", label, tooltip: "", range, slider, section: Section::Main, quantity: Quantity::Plain }
    }

    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub const fn tooltip(self, tooltip: &'static str) -> Self {
        Self { tooltip, ..self }
    }

    pub const fn slider(self, slider: Range) -> Self {
        Self { slider, ..self }
    }

    pub const fn under(self, section: Section) -> Self {
        Self { section, ..self }
    }

    pub const fn point(self) -> Self {
        Self { quantity: Quantity::Point, ..self }
    }

    pub const fn angle(self) -> Self {
        Self { quantity: Quantity::Angle, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Channel<'a> {
    pub spec: &'static Spec,
    pub value: Value<'a>,
}

pub struct ChannelMut<'a> {
    pub spec: &'static Spec,
    pub value: ValueMut<'a>,
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(&'a Keyed<f64>),
    Pair(&'a Keyed<Pair>),
    Path(&'a Keyed<Path>),
}

pub enum ValueMut<'a> {
    Number(&'a mut Keyed<f64>),
    Pair(&'a mut Keyed<Pair>),
    Path(&'a mut Keyed<Path>),
}

impl Value<'_> {
    /// The frame and the ease of each key.
    pub fn timing(self) -> Vec<(Frame, Ease)> {
        fn of<T>(keyed: &Keyed<T>) -> Vec<(Frame, Ease)> {
            keyed.keys().iter().map(|key| (key.frame, key.ease)).collect()
        }
        match self {
            Self::Number(keyed) => of(keyed),
            Self::Pair(keyed) => of(keyed),
            Self::Path(keyed) => of(keyed),
        }
    }

    pub fn frames(self) -> Vec<Frame> {
        self.timing().into_iter().map(|(frame, _)| frame).collect()
    }

    /// That of the key on `frame`, if there is one.
    pub fn ease(self, frame: Frame) -> Option<Ease> {
        self.timing().into_iter().find(|key| key.0 == frame).map(|(_, ease)| ease)
    }
}

impl ChannelMut<'_> {
    /// Keeps the value to its range, however it is eased.
    pub fn confine(self) {
        match self.value {
            ValueMut::Number(keyed) => keyed.confine(&self.spec.range),
            ValueMut::Pair(keyed) => keyed.confine(&self.spec.range),
            ValueMut::Path(keyed) => keyed.confine(&self.spec.range),
        }
    }
}

/// A part of the scene that has keyable values. `channels!` implements it.
pub trait Channels {
    /// In the order in which the app shows them. An optional value is listed only while it is set.
    fn channels(&self) -> Vec<Channel<'_>>;

    fn channels_mut(&mut self) -> Vec<ChannelMut<'_>>;

    fn section(&self, section: Section) -> Vec<Channel<'_>> {
        self.channels().into_iter().filter(|channel| channel.spec.section == section).collect()
    }

    fn section_mut(&mut self, section: Section) -> Vec<ChannelMut<'_>> {
        self.channels_mut().into_iter().filter(|channel| channel.spec.section == section).collect()
    }
}

impl<T: Channels> Channels for Option<T> {
    fn channels(&self) -> Vec<Channel<'_>> {
        self.as_ref().map_or_else(Vec::new, T::channels)
    }

    fn channels_mut(&mut self) -> Vec<ChannelMut<'_>> {
        self.as_mut().map_or_else(Vec::new, T::channels_mut)
    }
}

impl<T: Channels> Channels for Box<T> {
    fn channels(&self) -> Vec<Channel<'_>> {
        T::channels(self)
    }

    fn channels_mut(&mut self) -> Vec<ChannelMut<'_>> {
        T::channels_mut(self)
    }
}

/// A field that holds one keyable value, or may.
pub trait Slot {
    fn channel(&self, spec: &'static Spec) -> Option<Channel<'_>>;

    fn channel_mut(&mut self, spec: &'static Spec) -> Option<ChannelMut<'_>>;
}

macro_rules! slots {
    ($($variant:ident($held:ty)),*) => {$(
        impl Slot for Keyed<$held> {
            fn channel(&self, spec: &'static Spec) -> Option<Channel<'_>> {
                Some(Channel { spec, value: Value::$variant(self) })
            }

            fn channel_mut(&mut self, spec: &'static Spec) -> Option<ChannelMut<'_>> {
                Some(ChannelMut { spec, value: ValueMut::$variant(self) })
            }
        }
    )*};
}

slots!(Number(f64), Pair(Pair), Path(Path));

impl<T: Slot> Slot for Option<T> {
    fn channel(&self, spec: &'static Spec) -> Option<Channel<'_>> {
        self.as_ref()?.channel(spec)
    }

    fn channel_mut(&mut self, spec: &'static Spec) -> Option<ChannelMut<'_>> {
        self.as_mut()?.channel_mut(spec)
    }
}

/// Implements `Channels` for a struct from one list of its fields.
///
/// - `field => SPEC` is a keyable value, which is named after the field.
/// - `field` alone has channels of its own.
/// - `field if |owner| ...` is listed only while that holds.
/// - `; field by |owner| ...`, at the end, has the channels of the part that its `picked` gives for that.
///
/// An element with no id gets one from a hash of these values, in this order. So a released kind keeps the order of its
/// lines, and `identity::derive` must skip any that it gains. A test holds the ids to that.
macro_rules! channels {
    ($owner:ty { $($field:ident $(if $applies:expr)? $(=> $spec:expr)?),* $(,)? $(; $last:ident by $picks:expr)? }) => {
        impl $crate::scene::channel::Channels for $owner {
            fn channels(&self) -> Vec<$crate::scene::channel::Channel<'_>> {
                let list = channels!(@list self, channel, channels, [&] $({$field [$($applies)?] $($spec)?})*);
                $(let list = [list, self.$last.picked($picks(self)).channels()].concat();)?
                list
            }

            fn channels_mut(&mut self) -> Vec<$crate::scene::channel::ChannelMut<'_>> {
                $(let $last = $picks(self);)?
                let list = channels!(@list self, channel_mut, channels_mut, [&mut] $({$field [$($applies)?] $($spec)?})*);
                $(let list = list.into_iter().chain(self.$last.picked_mut($last).channels_mut()).collect();)?
                list
            }
        }
    };
    (@list $this:ident, $one:ident, $many:ident, $borrow:tt $({$field:ident [$($applies:expr)?] $($spec:expr)?})*) => {{
        // All conditions are read before any field is borrowed.
        let mut applies = [$(channels!(@applies $this $($applies)?)),*].into_iter();
        let mut list = Vec::new();
        $(if applies.next() == Some(true) {
            list.extend(channels!(@field $one, $many, $borrow $this.$field $($spec)?));
        })*
        list
    }};
    (@applies $this:ident) => { true };
    (@applies $this:ident $applies:expr) => {{
        let applies: fn(&Self) -> bool = $applies;
        applies($this)
    }};
    (@field $one:ident, $many:ident, [$($borrow:tt)*] $this:ident.$field:ident) => {
        $crate::scene::channel::Channels::$many($($borrow)* $this.$field)
    };
    (@field $one:ident, $many:ident, [$($borrow:tt)*] $this:ident.$field:ident $spec:expr) => {
        $crate::scene::channel::Slot::$one($($borrow)* $this.$field, const { &$spec.named(stringify!($field)) })
    };
}

pub(super) use channels;

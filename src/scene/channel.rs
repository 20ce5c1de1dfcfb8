//! Every keyable value is listed once, with its range. Validation, comparing scenes and the app all walk these lists.

use std::ops::RangeInclusive;

use super::element::Element;
use super::keys::{Keyed, Pair};
use super::look::LookKind;
use super::track::Owner;
use super::{Liquid, Scene, World};
use crate::geom::path::Path;

type Range = RangeInclusive<f64>;

pub const COORDINATE: Range = -100_000.0..=100_000.0;
pub const VELOCITY: Range = -50_000.0..=50_000.0;
pub const SHARE: Range = 0.0..=1.0;
pub const DENSITY: Range = 0.05..=20.0;
pub const DIAL: Range = 0.0..=10.0;

pub struct Channel<'a> {
    /// The field's name in the scene file.
    pub name: &'static str,
    /// What each number in it may be.
    pub range: Range,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    Number(&'a mut Keyed<f64>),
    Pair(&'a mut Keyed<Pair>),
    Path(&'a mut Keyed<Path>),
}

impl<'a> Channel<'a> {
    pub fn number(name: &'static str, range: Range, value: &'a mut Keyed<f64>) -> Self {
        Self { name, range, value: Value::Number(value) }
    }

    pub fn pair(name: &'static str, range: Range, value: &'a mut Keyed<Pair>) -> Self {
        Self { name, range, value: Value::Pair(value) }
    }

    pub fn path(value: &'a mut Keyed<Path>) -> Self {
        Self { name: "path", range: COORDINATE, value: Value::Path(value) }
    }
}

impl Channel<'_> {
    fn confine(self) {
        match self.value {
            Value::Number(keyed) => keyed.confine(&self.range),
            Value::Pair(keyed) => keyed.confine(&self.range),
            Value::Path(keyed) => keyed.confine(&self.range),
        }
    }
}

impl Scene {
    /// Keeps every eased value to the range of its channel. Loading and editing both end with this.
    pub fn confine_eases(&mut self) {
        self.elements.iter_mut().flat_map(Element::channels).for_each(Channel::confine);
        for owner in self.owners().into_iter().filter(|owner| !matches!(owner, Owner::Element(_))) {
            self.channels(&owner).into_iter().for_each(Channel::confine);
        }
        // `--look` can choose any look.
        for look in self.liquids.iter_mut().map(|liquid| &mut liquid.look) {
            for kind in LookKind::ALL.into_iter().chain([look.kind]) {
                look.kind = kind;
                look.channels().into_iter().for_each(Channel::confine);
            }
        }
    }
}

impl World {
    pub fn channels(&mut self) -> Vec<Channel<'_>> {
        vec![Channel::pair("gravity", -100_000.0..=100_000.0, &mut self.gravity)]
    }
}

impl Liquid {
    /// The dials that shape the take; the look has its own.
    pub fn channels(&mut self) -> Vec<Channel<'_>> {
        self.dials_and_look().0
    }

    pub fn dials_and_look(&mut self) -> (Vec<Channel<'_>>, Vec<Channel<'_>>) {
        let dials = vec![
            Channel::number("viscosity", DIAL, &mut self.viscosity),
            Channel::number("tension", DIAL, &mut self.tension),
            Channel::number("density", DENSITY, &mut self.density),
        ];
        (dials, self.look.channels())
    }
}

impl Element {
    /// Its kind's values, then its placement. An optional value is listed only while it is set.
    pub fn channels(&mut self) -> Vec<Channel<'_>> {
        let (mut channels, common) = (self.kind.channels(), &mut self.common);
        channels.extend([
            Channel::pair("offset", COORDINATE, &mut common.offset),
            Channel::number("rotation", -360_000.0..=360_000.0, &mut common.rotation),
            Channel::number("scale", 0.01..=100.0, &mut common.scale),
        ]);
        channels.extend(common.pivot.as_mut().map(|pivot| Channel::pair("pivot", COORDINATE, pivot)));
        channels
    }
}

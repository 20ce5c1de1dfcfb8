//! An emitter's settings through one frame, as plain numbers.

use glam::Vec2;

use super::birth::Brood;
use crate::evaluated::{Evaluated, Posed};
use crate::geom::random;
use crate::scene::Frame;
use crate::scene::element::Element;
use crate::scene::keys::Keyed;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Behaviour, Born, Dies, Emitter};
use crate::stage::space::narrow;

/// A mass of 1 pulls by 1 px/s² at 100 px.
const UNIT_MASS: f32 = 1e4;

/// Particles of one class are stepped together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Free,
    /// Free, but for meeting each other.
    Balls,
    Beads,
    Gravity,
    Clump,
    Flock,
    Crowd,
}

impl Class {
    pub const ALL: [Self; 7] =
        [Self::Free, Self::Balls, Self::Beads, Self::Gravity, Self::Clump, Self::Flock, Self::Crowd];
}

/// The hash of a group's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group(u64);

impl Group {
    /// `None` for no name.
    pub fn named(name: &str) -> Option<Self> {
        (!name.is_empty()).then(|| Self(random::hash_bytes(name.as_bytes())))
    }
}

pub struct Breed<'a> {
    pub element: Posed<'a>,
    pub emitter: &'a Emitter,
    pub brood: u16,
    pub class: Class,
    pub group: Option<Group>,
    /// Its pivot on the canvas.
    pub centre: Vec2,
    pub orbit: f32,
    pub heaviness: f32,
    pub air_drag: f32,
    pub steered: f32,
    pub carried: f32,
    pub buoyancy: f32,
    pub bounce: f32,
    pub friction: f32,
    /// Whether it matters when one enters liquid: it dies on impact, or others are born of its impacts.
    pub splashes: bool,
    pub ways: Ways,
}

/// The numbers of its behaviour; those of the others are 0.
#[derive(Clone, Copy, Default)]
pub struct Ways {
    pub mass: f32,
    pub softening: f32,
    pub cling: f32,
    pub settling: f32,
    pub cruise: f32,
    pub sight: f32,
    pub separation: f32,
    pub alignment: f32,
    pub cohesion: f32,
    pub wander: f32,
}

impl<'a> Breed<'a> {
    /// One for each brood.
    pub fn all(broods: &[Brood], scene: &'a Evaluated, frame: Frame) -> Vec<Self> {
        let breed = |(index, brood): (usize, &Brood)| match scene.posed(&brood.emitter) {
            Some(element @ Posed { original: Element { kind: Kind::Emitter(emitter), .. }, .. }) => {
                Self::new(element, emitter, index, frame)
            }
            _ => unreachable!("a take resumes only in a scene that has every emitter that has begun"),
        };
        let mut breeds: Vec<Self> = broods.iter().enumerate().map(breed).collect();
        let of_impacts = breeds.iter().filter(|breed| breed.emitter.born == Born::Impact);
        let parents: Vec<Group> = of_impacts.filter_map(|breed| Group::named(&breed.emitter.of)).collect();
        for breed in &mut breeds {
            breed.splashes |= breed.group.is_some_and(|group| parents.contains(&group));
        }
        breeds
    }

    fn new(element: Posed<'a>, emitter: &'a Emitter, brood: usize, frame: Frame) -> Self {
        let value = |keyed: &Keyed<f64>| keyed.within(frame, 0.5) as f32;
        // An ease may overshoot its keys.
        let size = |keyed: &Keyed<f64>| value(keyed).max(0.0);
        let mut ways = Ways::default();
        let class = match &emitter.behaviour {
            Behaviour::Free if emitter.born == Born::Wire => Class::Beads,
            Behaviour::Free if emitter.collide => Class::Balls,
            Behaviour::Free => Class::Free,
            Behaviour::Gravity(gravity) => {
                (ways.mass, ways.softening) = (UNIT_MASS * size(&gravity.mass), value(&gravity.softening).max(1.0));
                Class::Gravity
            }
            Behaviour::Clump(clump) => {
                (ways.cling, ways.settling) = (size(&clump.cling), size(&clump.settling));
                Class::Clump
            }
            Behaviour::Flock(flock) => {
                (ways.cruise, ways.sight) = (size(&flock.cruise), value(&flock.sight).max(1.0));
                [ways.separation, ways.alignment, ways.cohesion, ways.wander] =
                    [&flock.separation, &flock.alignment, &flock.cohesion, &flock.wander].map(size);
                Class::Flock
            }
            Behaviour::Crowd(crowd) => {
                (ways.cruise, ways.separation) = (size(&crowd.cruise), size(&crowd.separation));
                Class::Crowd
            }
        };
        Self {
            element,
            emitter,
            brood: brood as u16,
            class,
            group: Group::named(&emitter.group),
            centre: narrow(element.anchor(frame)),
            orbit: value(&emitter.orbit),
            heaviness: value(&emitter.heaviness),
            air_drag: size(&emitter.air_drag),
            steered: size(&emitter.steered),
            carried: size(&emitter.carried),
            buoyancy: size(&emitter.buoyancy),
            bounce: size(&emitter.bounce).min(1.0),
            friction: size(&emitter.friction),
            splashes: emitter.dies == Dies::OnImpact,
            ways,
        }
    }

    pub fn feels_liquid(&self) -> bool {
        self.carried + self.buoyancy > 0.0
            || self.splashes
            || self.emitter.born.is_of_liquid()
            || matches!(self.emitter.dies, Dies::InAir | Dies::InLiquid)
    }
}

//! An emitter's settings through one frame, as plain numbers.

use glam::Vec2;

use super::birth::EmitterState;
use crate::evaluated::{Evaluated, Posed};
use crate::scene::Frame;
use crate::scene::element::Element;
use crate::scene::keys::Keyed;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Behaviour, Born, Dies, Emitter};
use crate::stage::forces::Group;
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

pub struct EmitterSettings<'a> {
    pub element: Posed<'a>,
    pub emitter: &'a Emitter,
    pub emitter_index: u16,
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
    pub behaviour: BehaviourSettings,
}

/// The numbers of its behaviour; those of the others are 0.
#[derive(Clone, Copy, Default)]
pub struct BehaviourSettings {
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

impl<'a> EmitterSettings<'a> {
    /// One for each emitter that has begun.
    pub fn all(emitter_states: &[EmitterState], scene: &'a Evaluated, frame: Frame) -> Vec<Self> {
        let settings = |(index, state): (usize, &EmitterState)| match scene.posed(&state.emitter) {
            Some(element @ Posed { original: Element { kind: Kind::Emitter(emitter), .. }, .. }) => {
                Self::new(element, emitter, index, frame)
            }
            _ => unreachable!("a take resumes only in a scene that has every emitter that has begun"),
        };
        let mut emitters: Vec<Self> = emitter_states.iter().enumerate().map(settings).collect();
        let of_impacts = emitters.iter().filter(|settings| settings.emitter.born == Born::Impact);
        let parents: Vec<Group> = of_impacts.filter_map(|settings| Group::named(&settings.emitter.of)).collect();
        for settings in &mut emitters {
            settings.splashes |= settings.group.is_some_and(|group| parents.contains(&group));
        }
        emitters
    }

    fn new(element: Posed<'a>, emitter: &'a Emitter, emitter_index: usize, frame: Frame) -> Self {
        let value = |keyed: &Keyed<f64>| keyed.within(frame, 0.5) as f32;
        // An ease may overshoot its keys.
        let size = |keyed: &Keyed<f64>| value(keyed).max(0.0);
        let mut behaviour = BehaviourSettings::default();
        let class = match &emitter.behaviour {
            Behaviour::Free if emitter.born == Born::Wire => Class::Beads,
            Behaviour::Free if emitter.collide => Class::Balls,
            Behaviour::Free => Class::Free,
            Behaviour::Gravity(gravity) => {
                (behaviour.mass, behaviour.softening) =
                    (UNIT_MASS * size(&gravity.mass), value(&gravity.softening).max(1.0));
                Class::Gravity
            }
            Behaviour::Clump(clump) => {
                (behaviour.cling, behaviour.settling) = (size(&clump.cling), size(&clump.settling));
                Class::Clump
            }
            Behaviour::Flock(flock) => {
                (behaviour.cruise, behaviour.sight) = (size(&flock.cruise), value(&flock.sight).max(1.0));
                [behaviour.separation, behaviour.alignment, behaviour.cohesion, behaviour.wander] =
                    [&flock.separation, &flock.alignment, &flock.cohesion, &flock.wander].map(size);
                Class::Flock
            }
            Behaviour::Crowd(crowd) => {
                (behaviour.cruise, behaviour.separation) = (size(&crowd.cruise), size(&crowd.separation));
                Class::Crowd
            }
        };
        Self {
            element,
            emitter,
            emitter_index: emitter_index as u16,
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
            splashes: emitter.dies == Dies::OnImpact || emitter.depth.is_some(),
            behaviour,
        }
    }

    pub fn feels_liquid(&self) -> bool {
        self.carried + self.buoyancy > 0.0
            || self.splashes
            || self.emitter.born.is_of_liquid()
            || matches!(self.emitter.dies, Dies::InAir | Dies::InLiquid)
    }
}

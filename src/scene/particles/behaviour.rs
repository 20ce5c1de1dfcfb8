//! How an emitter's particles treat each other.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{Channel, SHARE};
use crate::scene::keys::Keyed;
use crate::scene::validate::{Fault, check_channels};

/// Particles act on all others of the same behaviour, whichever emitter made them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Behaviour {
    #[default]
    Free,
    Gravity(Gravity),
    Clump(Clump),
    Flock(Flock),
    Crowd(Crowd),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gravity {
    /// The acceleration that one particle gives to another 100 px away, in px/s².
    pub mass: Keyed<f64>,
    /// The distance within which the pull fades.
    pub softening: Keyed<f64>,
}

impl Default for Gravity {
    fn default() -> Self {
        Self { mass: 1.0.into(), softening: 20.0.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Clump {
    /// Two that touch break apart if each flies off faster than this, in px/s.
    pub cling: Keyed<f64>,
    /// How fast neighbours come to share one motion.
    pub settling: Keyed<f64>,
}

impl Default for Clump {
    fn default() -> Self {
        Self { cling: 120.0.into(), settling: 0.5.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Flock {
    pub cruise: Keyed<f64>,
    pub sight: Keyed<f64>,
    pub separation: Keyed<f64>,
    pub alignment: Keyed<f64>,
    pub cohesion: Keyed<f64>,
    pub wander: Keyed<f64>,
}

impl Default for Flock {
    fn default() -> Self {
        let [separation, alignment, cohesion, wander] = [0.5, 0.5, 0.5, 0.2].map(Keyed::from);
        Self { cruise: 400.0.into(), sight: 100.0.into(), separation, alignment, cohesion, wander }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Crowd {
    pub cruise: Keyed<f64>,
    pub separation: Keyed<f64>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { cruise: 160.0.into(), separation: 0.5.into() }
    }
}

impl Behaviour {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Gravity(_) => "gravity",
            Self::Clump(_) => "clump",
            Self::Flock(_) => "flock",
            Self::Crowd(_) => "crowd",
        }
    }

    pub fn channels(&mut self) -> Vec<Channel<'_>> {
        match self {
            Self::Free => Vec::new(),
            Self::Gravity(gravity) => vec![
                Channel::number("mass", 0.001..=100_000.0, &mut gravity.mass),
                Channel::number("softening", 1.0..=2000.0, &mut gravity.softening),
            ],
            Self::Clump(clump) => vec![
                Channel::number("cling", 0.0..=2000.0, &mut clump.cling),
                Channel::number("settling", SHARE, &mut clump.settling),
            ],
            Self::Flock(flock) => vec![
                Channel::number("cruise", 0.0..=10_000.0, &mut flock.cruise),
                Channel::number("sight", 1.0..=2000.0, &mut flock.sight),
                Channel::number("separation", SHARE, &mut flock.separation),
                Channel::number("alignment", SHARE, &mut flock.alignment),
                Channel::number("cohesion", SHARE, &mut flock.cohesion),
                Channel::number("wander", SHARE, &mut flock.wander),
            ],
            Self::Crowd(crowd) => vec![
                Channel::number("cruise", 0.0..=10_000.0, &mut crowd.cruise),
                Channel::number("separation", SHARE, &mut crowd.separation),
            ],
        }
    }

    /// The emitter's own check would find the same faults, but not say how deep they lie.
    pub(super) fn validate(&self) -> Result<(), Fault> {
        check_channels(self.clone().channels()).map_err(|fault| fault.within(self.name()).within("behaviour"))
    }
}

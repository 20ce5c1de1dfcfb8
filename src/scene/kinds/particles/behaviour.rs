//! How an emitter's particles treat each other.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{Channel, ChannelMut, Channels, FRACTION, Spec, channels};
use crate::scene::keys::Keyed;
use crate::scene::limits::{Fault, check_channels};

const CRUISE: Spec = Spec::new("Own pace", 0.0..=10_000.0)
    .slider(0.0..=1200.0)
    .tooltip("The speed that each would keep by itself, in pixels a second.");
const SEPARATION: Spec = Spec::new("Keep apart", FRACTION).tooltip("How hard each shies from those too near.");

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

channels! {
    Gravity {
        mass => Spec::new("Mass", 0.001..=100_000.0).slider(0.001..=10.0)
            .tooltip("At 1, a particle pulls another 100 pixels away by 1 px/s²."),
        softening => Spec::new("Softening", 1.0..=2000.0).slider(1.0..=150.0)
            .tooltip("The distance within which the pull fades, so near misses don't fling."),
    }
}

channels! {
    Clump {
        cling => Spec::new("Cling", 0.0..=2000.0).slider(0.0..=400.0)
            .tooltip("The speed that breaks two apart, in pixels a second."),
        settling => Spec::new("Settling", FRACTION).tooltip("How fast neighbours come to share one motion."),
    }
}

channels! {
    Flock {
        cruise => CRUISE,
        sight => Spec::new("Sight", 1.0..=2000.0).slider(10.0..=300.0)
            .tooltip("How far each sees its flockmates, in canvas pixels."),
        separation => SEPARATION,
        alignment => Spec::new("Fly together", FRACTION).tooltip("How fast each takes up its neighbours' motion."),
        cohesion => Spec::new("Gather", FRACTION).tooltip("How hard each makes for the middle of its neighbours."),
        wander => Spec::new("Wander", FRACTION).tooltip("How much each veers on a whim."),
    }
}

channels! {
    Crowd {
        cruise => CRUISE,
        separation => SEPARATION,
    }
}

impl Channels for Behaviour {
    fn channels(&self) -> Vec<Channel<'_>> {
        match self {
            Self::Free => Vec::new(),
            Self::Gravity(gravity) => gravity.channels(),
            Self::Clump(clump) => clump.channels(),
            Self::Flock(flock) => flock.channels(),
            Self::Crowd(crowd) => crowd.channels(),
        }
    }

    fn channels_mut(&mut self) -> Vec<ChannelMut<'_>> {
        match self {
            Self::Free => Vec::new(),
            Self::Gravity(gravity) => gravity.channels_mut(),
            Self::Clump(clump) => clump.channels_mut(),
            Self::Flock(flock) => flock.channels_mut(),
            Self::Crowd(crowd) => crowd.channels_mut(),
        }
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

    /// The emitter's own check would find the same faults, but not say how deep they lie.
    pub(super) fn validate(&self) -> Result<(), Fault> {
        check_channels(self.channels()).map_err(|fault| fault.within(self.name()).within("behaviour"))
    }
}

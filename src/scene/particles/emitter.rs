//! Where particles are born, and what they are like.

use std::path::PathBuf;

use kurbo::Circle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Look, MAX_PARTICLES};
use crate::geom::path::Path;
use crate::scene::channel::{COORDINATE, Channel, SHARE, VELOCITY};
use crate::scene::element::is_default;
use crate::scene::keys::{Keyed, Pair};
use crate::scene::kinds::Fields;
use crate::scene::validate::{Fault, MAX_FRAMES, in_range};
use crate::scene::{Frame, Scene};

/// The radius of a point emitter's outline, if it scatters less.
const MARKER: f64 = 14.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Keyed<Pair>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Keyed<Path>>,
    pub born: Born,
    /// The group whose deaths, impacts or trails it is born of.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub of: String,
    /// What forces and other emitters know its particles by.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// The only liquid that its spray or bubbles come from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub liquid: Option<String>,

    pub per_second: Keyed<f64>,
    /// How many at once: on its first frame, or at each death or impact.
    pub burst: Keyed<f64>,
    /// The frames from one burst to the next; at 0 there is only one.
    #[serde(skip_serializing_if = "is_default")]
    pub every: u32,
    /// The gentlest impact or stir that gives birth, in px/s.
    pub threshold: Keyed<f64>,
    /// The radius over which births stray from their place.
    #[serde(skip_serializing_if = "is_default")]
    pub scatter: Keyed<f64>,

    #[serde(skip_serializing_if = "is_default")]
    pub velocity: Keyed<Pair>,
    /// Speed away from the point, the line or the middle of the shape.
    #[serde(skip_serializing_if = "is_default")]
    pub outward: Keyed<f64>,
    /// The whole angle of the fan, in degrees.
    #[serde(skip_serializing_if = "is_default")]
    pub spread: Keyed<f64>,
    /// The share that they take of the motion of the emitter, their parent or the liquid.
    #[serde(skip_serializing_if = "is_default")]
    pub inherit: Keyed<f64>,
    /// A share of the speed that would circle the emitter's pivot, clockwise.
    #[serde(skip_serializing_if = "is_default")]
    pub orbit: Keyed<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub speed_varies: Keyed<f64>,

    /// Seconds; without it they don't age.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub life: Option<Keyed<f64>>,
    #[serde(skip_serializing_if = "is_default")]
    pub life_varies: Keyed<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub dies: Dies,
    pub radius: Keyed<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub radius_varies: Keyed<f64>,

    /// A factor on the world's gravity.
    pub heaviness: Keyed<f64>,
    /// The rate at which still air slows them, each second.
    #[serde(skip_serializing_if = "is_default")]
    pub air_drag: Keyed<f64>,
    /// How firmly strokes steer them.
    pub steered: Keyed<f64>,
    /// How firmly liquid carries them.
    #[serde(skip_serializing_if = "is_default")]
    pub carried: Keyed<f64>,
    /// The share of the world's gravity by which liquid lifts them.
    #[serde(skip_serializing_if = "is_default")]
    pub buoyancy: Keyed<f64>,
    /// Whether they meet obstacles and walls.
    pub solid: bool,
    /// Whether they meet each other.
    #[serde(skip_serializing_if = "is_default")]
    pub collide: bool,
    pub bounce: Keyed<f64>,
    pub friction: Keyed<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub behaviour: Behaviour,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Born {
    /// At its point, along its line, or inside its shape.
    #[default]
    Here,
    /// Along its path, even a closed one.
    Outline,
    /// As beads that ride its path.
    Wire,
    Death,
    Impact,
    Trail,
    /// From the surface of stirred liquid.
    Spray,
    /// Inside stirred liquid.
    Bubbles,
}

impl Born {
    pub fn is_of_particles(self) -> bool {
        matches!(self, Self::Death | Self::Impact | Self::Trail)
    }

    pub fn is_of_liquid(self) -> bool {
        matches!(self, Self::Spray | Self::Bubbles)
    }

    pub fn is_in_place(self) -> bool {
        matches!(self, Self::Here | Self::Outline | Self::Wire)
    }
}

/// What ends a particle before its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Dies {
    #[default]
    OfAge,
    OnImpact,
    InAir,
    InLiquid,
    AtGoal,
}

impl Default for Emitter {
    fn default() -> Self {
        let zero = Keyed::<f64>::default;
        Self {
            at: None,
            path: None,
            born: Born::Here,
            of: String::new(),
            group: String::new(),
            liquid: None,
            per_second: zero(),
            burst: zero(),
            every: 0,
            threshold: 150.0.into(),
            scatter: zero(),
            velocity: Keyed::default(),
            outward: zero(),
            spread: zero(),
            inherit: zero(),
            orbit: zero(),
            speed_varies: zero(),
            life: None,
            life_varies: zero(),
            dies: Dies::OfAge,
            radius: 6.0.into(),
            radius_varies: zero(),
            heaviness: 1.0.into(),
            air_drag: zero(),
            steered: 1.0.into(),
            carried: zero(),
            buoyancy: zero(),
            solid: true,
            collide: false,
            bounce: 0.4.into(),
            friction: 0.2.into(),
            behaviour: Behaviour::Free,
            look: Look::default(),
        }
    }
}

/// An emitter's keyable values, in the sections of its panel.
pub struct Sections<'a> {
    pub birth: Vec<Channel<'a>>,
    pub launch: Vec<Channel<'a>>,
    pub body: Vec<Channel<'a>>,
    pub motion: Vec<Channel<'a>>,
    pub contact: Vec<Channel<'a>>,
    pub behaviour: Vec<Channel<'a>>,
    pub look: Vec<Channel<'a>>,
}

impl Emitter {
    pub fn sections(&mut self) -> Sections<'_> {
        let (count, speed) = (0.0..=MAX_PARTICLES as f64, 0.0..=*VELOCITY.end());
        let place = self.at.as_mut().map(|at| Channel::pair("at", COORDINATE, at));
        let birth = [
            Channel::number("per_second", count.clone(), &mut self.per_second),
            Channel::number("burst", count, &mut self.burst),
            Channel::number("threshold", speed, &mut self.threshold),
            Channel::number("scatter", 0.0..=10_000.0, &mut self.scatter),
        ];
        let life = self.life.as_mut().map(|life| Channel::number("life", 0.01..=10_000.0, life));
        let body = [
            Channel::number("life_varies", SHARE, &mut self.life_varies),
            Channel::number("radius", 0.1..=400.0, &mut self.radius),
            Channel::number("radius_varies", SHARE, &mut self.radius_varies),
        ];
        Sections {
            birth: place.into_iter().chain(self.path.as_mut().map(Channel::path)).chain(birth).collect(),
            launch: vec![
                Channel::pair("velocity", VELOCITY, &mut self.velocity),
                Channel::number("outward", VELOCITY, &mut self.outward),
                Channel::number("spread", 0.0..=360.0, &mut self.spread),
                Channel::number("speed_varies", SHARE, &mut self.speed_varies),
                Channel::number("inherit", SHARE, &mut self.inherit),
                Channel::number("orbit", -2.0..=2.0, &mut self.orbit),
            ],
            body: life.into_iter().chain(body).collect(),
            motion: vec![
                Channel::number("heaviness", -10.0..=10.0, &mut self.heaviness),
                Channel::number("air_drag", 0.0..=100.0, &mut self.air_drag),
                Channel::number("steered", SHARE, &mut self.steered),
                Channel::number("carried", SHARE, &mut self.carried),
                Channel::number("buoyancy", 0.0..=10.0, &mut self.buoyancy),
            ],
            contact: vec![
                Channel::number("bounce", SHARE, &mut self.bounce),
                Channel::number("friction", 0.0..=2.0, &mut self.friction),
            ],
            behaviour: self.behaviour.channels(),
            look: self.look.channels(),
        }
    }

    fn check_place(&self) -> Result<(), Fault> {
        let fault = |place, cause: &str| Err(Fault::new(place, cause));
        match (self.born, &self.at, &self.path) {
            (_, Some(_), Some(_)) => fault("at", "an emitter has `at` or `path`, not both"),
            (Born::Here, None, None) => fault("", "the emitter is nowhere; give it `at` or `path`"),
            (Born::Outline | Born::Wire, _, None) => fault("born", "an outline or a wire needs a `path`"),
            (Born::Wire, ..) if self.behaviour != Behaviour::Free => fault("behaviour", "beads can only be \"free\""),
            _ => Ok(()),
        }
    }
}

// Boxed, since it is far the largest kind.
impl Fields for Box<Emitter> {
    fn channels(&mut self) -> Vec<Channel<'_>> {
        let Sections { birth, launch, body, motion, contact, behaviour, look } = self.sections();
        [birth, launch, body, motion, contact, behaviour, look].into_iter().flatten().collect()
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        self.path.as_ref()
    }

    fn disc(&self, frame: Frame, share: f64) -> Option<Circle> {
        let [x, y] = self.at.as_ref()?.within(frame, share);
        Some(Circle::new((x, y), self.scatter.within(frame, share).max(MARKER)))
    }

    fn liquid(&self) -> Option<&str> {
        self.liquid.as_deref()
    }

    fn liquid_mut(&mut self) -> Option<&mut Option<String>> {
        (self.born.is_of_liquid() || self.liquid.is_some()).then_some(&mut self.liquid)
    }

    fn links(&mut self) -> Vec<&mut PathBuf> {
        self.look.picture.iter_mut().collect()
    }

    fn check(&self, _: &Scene) -> Result<(), Fault> {
        self.check_place()?;
        in_range("every", self.every, &(0..=MAX_FRAMES as u32))?;
        self.behaviour.validate()?;
        self.look.validate().map_err(|fault| fault.within("look"))
    }

    fn forget_look(&mut self) {
        self.look = Look::default();
    }

    fn shows_at_once(&self) -> bool {
        true
    }
}

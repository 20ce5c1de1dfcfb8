//! Where particles are born, and what they are like.

use std::path::PathBuf;

use kurbo::Circle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Behaviour, MAX_PARTICLES, ParticleLook};
use crate::geom::{path::Path, random};
use crate::scene::channel::{AT, FRACTION, PATH, Section, Spec, VELOCITY, channels};
use crate::scene::defaults::is_default;
use crate::scene::depth::Depth;
use crate::scene::fields::Fields;
use crate::scene::keys::{Keyed, Pair};
use crate::scene::limits::{Fault, MAX_FRAMES, in_range};
use crate::scene::material::MaterialKind;
use crate::scene::time::Frame;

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
    pub material: Option<String>,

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
    /// How far towards the viewer its particles lie. With a depth, they also splash where they land.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<Depth>,

    #[serde(skip_serializing_if = "is_default")]
    pub velocity: Keyed<Pair>,
    /// Speed away from the point, the line or the middle of the shape.
    #[serde(skip_serializing_if = "is_default")]
    pub outward: Keyed<f64>,
    /// The whole angle of the fan, in degrees.
    #[serde(skip_serializing_if = "is_default")]
    pub spread: Keyed<f64>,
    /// The fraction that they take of the motion of the emitter, their parent or the liquid.
    #[serde(skip_serializing_if = "is_default")]
    pub inherit: Keyed<f64>,
    /// A fraction of the speed that would circle the emitter's pivot, clockwise.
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
    /// The fraction of the world's gravity by which liquid lifts them.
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
    pub look: ParticleLook,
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
            material: None,
            per_second: zero(),
            burst: zero(),
            every: 0,
            threshold: 150.0.into(),
            scatter: zero(),
            depth: None,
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
            look: ParticleLook::default(),
        }
    }
}

channels! {
    Emitter {
        at => AT.under(Section::Birth),
        path => PATH.under(Section::Birth),
        per_second => Spec::new("Each second", 0.0..=MAX_PARTICLES as f64).slider(0.0..=1000.0).under(Section::Birth)
            .tooltip("Particles a second. A trail has this many behind each parent."),
        burst => Spec::new("Burst", 0.0..=MAX_PARTICLES as f64).slider(0.0..=500.0).under(Section::Birth)
            .tooltip("How many at once: as it starts, or at each death or impact."),
        threshold => Spec::new("Harder than", 0.0..=*VELOCITY.end()).slider(0.0..=1000.0).under(Section::Birth)
            .tooltip("The gentlest impact or stir that gives birth, in pixels a second."),
        scatter => Spec::new("Scatter", 0.0..=10_000.0).slider(0.0..=400.0).under(Section::Birth)
            .tooltip("How far from their place they may be born, in canvas pixels."),
        velocity => Spec::new("Velocity", VELOCITY).under(Section::Launch)
            .tooltip("Rightwards and downwards, in pixels a second."),
        outward => Spec::new("Outward", VELOCITY).slider(-2000.0..=2000.0).under(Section::Launch)
            .tooltip("Speed away from the point, the line, or the middle of the shape."),
        spread => Spec::new("Spread", 0.0..=360.0).under(Section::Launch)
            .tooltip("The whole angle of the fan, in degrees."),
        speed_varies => Spec::new("Speed varies", FRACTION).under(Section::Launch)
            .tooltip("By up to this fraction, either way."),
        inherit => Spec::new("Fling", FRACTION).under(Section::Launch)
            .tooltip("How much they leave with of the motion of what made them."),
        orbit => Spec::new("Orbit", -2.0..=2.0).angle().under(Section::Launch)
            .tooltip("At 1 they start in circles round its pivot, clockwise, held by whatever pulls them in."),
        life => Spec::new("Life", 0.01..=10_000.0).slider(0.05..=6.0).under(Section::Body).tooltip("In seconds."),
        life_varies => Spec::new("Life varies", FRACTION).under(Section::Body)
            .tooltip("By up to this fraction, either way."),
        radius => Spec::new("Radius", 0.1..=400.0).slider(1.0..=200.0).under(Section::Body)
            .tooltip("Of each particle, in canvas pixels."),
        radius_varies => Spec::new("Radius varies", FRACTION).under(Section::Body)
            .tooltip("By up to this fraction, either way."),
        heaviness => Spec::new("Heaviness", -10.0..=10.0).slider(-1.0..=2.0).under(Section::Motion)
            .tooltip("How much of the world's gravity they feel. Below 0 they rise."),
        air_drag => Spec::new("Air drag", 0.0..=100.0).slider(0.0..=10.0).under(Section::Motion)
            .tooltip("How fast still air slows them."),
        steered => Spec::new("Follow strokes", FRACTION).under(Section::Motion)
            .tooltip("How firmly strokes steer them."),
        carried => Spec::new("Follow liquid", FRACTION).under(Section::Motion)
            .tooltip("How firmly liquid carries them."),
        buoyancy => Spec::new("Buoyancy", 0.0..=10.0).slider(0.0..=4.0).under(Section::Motion)
            .tooltip("They rise in liquid if this is more than their heaviness."),
        bounce => Spec::new("Bounce", FRACTION).under(Section::Contact)
            .tooltip("The fraction of its speed that each keeps when it hits a solid."),
        friction => Spec::new("Friction", 0.0..=2.0).under(Section::Contact)
            .tooltip("How much they grip what they slide on."),
        behaviour,
        look,
    }
}

impl Emitter {
    /// The depth of a particle of this `family`, which secondaries share with their parent.
    pub fn depth_of(&self, family: u16) -> Option<f64> {
        self.depth.map(|depth| depth.at(random::unit(family.into(), 0).into()))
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
    fn path(&self) -> Option<&Keyed<Path>> {
        self.path.as_ref()
    }

    fn disc(&self, frame: Frame, fraction: f64) -> Option<Circle> {
        let [x, y] = self.at.as_ref()?.within(frame, fraction);
        Some(Circle::new((x, y), self.scatter.within(frame, fraction).max(MARKER)))
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        (self.born.is_of_liquid() || self.material.is_some()).then_some(&mut self.material)
    }

    fn refusal(&self, kind: MaterialKind) -> Option<&'static str> {
        let is_refused = self.material.is_some() && kind != MaterialKind::Liquid;
        is_refused.then_some("only a liquid gives off spray and bubbles. Name one, or none")
    }

    fn links(&self) -> Vec<&PathBuf> {
        self.look.picture.iter().collect()
    }

    fn links_mut(&mut self) -> Vec<&mut PathBuf> {
        self.look.picture.iter_mut().collect()
    }

    fn check(&self) -> Result<(), Fault> {
        self.check_place()?;
        in_range("every", self.every, &(0..=MAX_FRAMES as u32))?;
        self.depth.map_or(Ok(()), Depth::validate)?;
        self.behaviour.validate()?;
        self.look.validate().map_err(|fault| fault.within("look"))
    }

    fn forget_look(&mut self) {
        self.look = ParticleLook::default();
    }

    fn shows_at_once(&self) -> bool {
        true
    }
}

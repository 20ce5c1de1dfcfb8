//! Turns the scene into a stage for each sub-step.

use std::sync::{Arc, LazyLock, OnceLock};

use super::barriers::{BarrierEvaluator, Barriers, THINNEST_SINK, THINNEST_WALL};
use super::emitters::{Fill, Nozzle};
use super::forces::ForceField;
use super::gas::GasParameters;
use super::guide::GuideEvaluator;
use super::material::LiquidParameters;
use super::placed::Placed;
use super::pose::Cue;
use super::sea::swell::Swell;
use super::sea::{Seas, Survey};
use super::space::Space;
use super::target::{TargetEvaluator, TargetShape};
use super::{Stage, layers};
use crate::evaluated::Evaluated;
use crate::evaluated::key_poses::KeyPose;
use crate::scene::kinds::Kind;
use crate::scene::kinds::float::FloatPose;
use crate::scene::{Frame, Material, Scene};

/// The most that a wall may move in a sub-step, in cells. One that changes shape can't be swept in its own frame.
const RIGID_STRIDE: f64 = 1.0;
const SUPPLE_STRIDE: f64 = 0.4;
/// A target's spring would ring with fewer, and a pose would set out in strides that are too long.
const TARGET_STEPS_A_SECOND: f64 = 60.0;

pub struct StageEvaluator {
    pub scene: Evaluated,
    pub space: Space,

    /// Whether it poses what makes and steers gases, rather than liquids.
    is_for_gas: bool,
    /// Its elements by id, since the order of the scene's list may not matter.
    order: Vec<usize>,
    debuts: Vec<Option<Frame>>,
    obstacles: BarrierEvaluator,
    sinks: BarrierEvaluator,
    guides: GuideEvaluator,
    targets: TargetEvaluator,
    survey: OnceLock<Survey>,
}

/// What the scene does to the liquid during a frame, for choosing the length of its sub-steps.
pub struct StepLimits {
    /// The top speed that it gives to liquid.
    pub speed: f64,
    pub gravity: f64,
    pub tension: f64,
    /// The fewest sub-steps that its walls and targets need.
    pub least_steps: f64,
}

/// The next sub-step of a frame that needs `per_frame` of them, as fractions of it. What is left after `done` is cut
/// into equal parts.
pub fn next_span(done: f64, per_frame: f64) -> [f64; 2] {
    let steps_left = (per_frame * (1.0 - done) - 1e-9).ceil();
    [done, if steps_left > 1.0 { done + (1.0 - done) / steps_left } else { 1.0 }]
}

fn placed<'a>(
    scene: &'a Evaluated,
    order: &'a [usize],
    space: &'a Space,
    frame: Frame,
    t: f64,
) -> impl Iterator<Item = Placed<'a>> + Clone {
    let elements = order.iter().map(|&index| scene.posed_at(index)).filter(|element| !element.is_muted());
    elements.map(move |element| Placed { element, space, frame, t })
}

impl StageEvaluator {
    /// For liquids, and for sketches.
    pub fn new(scene: Arc<Scene>) -> Self {
        Self::for_either(scene, false)
    }

    pub fn for_gas(scene: Arc<Scene>) -> Self {
        Self::for_either(scene, true)
    }

    fn for_either(scene: Arc<Scene>, is_for_gas: bool) -> Self {
        // A stroke or a target that names no material acts on all of them.
        let is_its_own = |kind: &Kind| match (kind, kind.material()) {
            (Kind::Body(_) | Kind::Source(_), name) | (Kind::Stroke(_) | Kind::Target(_), name @ Some(_)) => {
                scene.materials[scene.material_made(name)].is_gas() == is_for_gas
            }
            _ => true,
        };
        let mut order = Vec::from_iter((0..scene.elements.len()).filter(|&it| is_its_own(&scene.elements[it].kind)));
        order.sort_by_key(|&index| &scene.elements[index].id);
        Self {
            space: Space::of(&scene),
            scene: Evaluated::new(scene.clone()).at(scene.start().into(), &[]),
            is_for_gas,
            order,
            debuts: (0..scene.materials.len()).map(|material| scene.debut(material)).collect(),
            obstacles: BarrierEvaluator::default(),
            sinks: BarrierEvaluator::default(),
            guides: GuideEvaluator::default(),
            targets: TargetEvaluator::default(),
            survey: OnceLock::new(),
        }
    }

    /// Takes what is attached to floats along with them. `floats` are as they stand at that fraction of `frame`.
    pub fn carry(&mut self, frame: Frame, t: f64, floats: &[FloatPose]) {
        self.scene = self.scene.at(f64::from(frame) + t, floats);
    }

    /// The bodies that appear on `frame`, the smallest first, so that a drop drawn inside a pool keeps its own motion.
    /// Then come the seas that they lead to.
    pub fn fills(&self, frame: Frame) -> Vec<Fill> {
        let appearing = placed(&self.scene, &self.order, &self.space, frame, 0.0)
            .filter(|placed| placed.element.span(self.scene.start())[0] == frame);
        let mut fills: Vec<Fill> = appearing
            .filter_map(|placed| match &placed.element.kind {
                Kind::Body(body) => Some(Fill::pose(&placed, body, &self.scene)),
                _ => None,
            })
            .collect();
        fills.sort_by_cached_key(|fill| fill.area() as u64);
        fills.extend(self.seas(frame).fills_since(&self.seas(frame - 1), &self.space));
        fills
    }

    /// The poses that have no way to go, being on the take's first frame, if that is `frame`.
    pub fn first_poses(&self, frame: Frame) -> Vec<Cue> {
        let first = self.poses().filter(|pose| pose.from == frame && pose.frame == frame);
        first.map(|pose| Cue::new(pose, [frame.into(); 2], self.scene.canvas.fps, &self.space)).collect()
    }

    fn acting_poses(&self, frame: Frame) -> impl Iterator<Item = &KeyPose> {
        self.poses().filter(move |pose| (pose.from..pose.frame).contains(&frame))
    }

    fn poses(&self) -> impl Iterator<Item = &KeyPose> {
        self.scene.key_poses().iter().filter(|pose| self.owns(pose.material.unwrap_or(0)))
    }

    fn owns(&self, material: usize) -> bool {
        self.scene.materials[material].is_gas() == self.is_for_gas
    }

    /// Each of the scene's materials, if it has had its debut by `frame`.
    fn cast(&self, frame: Frame) -> impl Iterator<Item = Option<&Material>> + Clone {
        let materials = self.scene.materials.iter().zip(&self.debuts);
        materials.map(move |(material, debut)| debut.is_some_and(|debut| debut <= frame).then_some(material))
    }

    fn liquids(&self, frame: Frame) -> impl Iterator<Item = &Material> {
        self.cast(frame).flatten().filter(|material| !material.is_gas())
    }

    /// The height on the canvas at which a sea to the left or the right lies at rest. Of two, it is the higher.
    pub fn sea_level(&self, frame: Frame) -> Option<f64> {
        let upright = self.seas(frame).sides.into_iter().filter(|sea| sea.coast.down.y > 0.0);
        let level = upright.map(|sea| sea.top().level).reduce(f32::min)?;
        Some((self.space.grid_from_canvas().inverse() * kurbo::Point::new(0.0, level.into())).y)
    }

    fn seas(&self, frame: Frame) -> Seas {
        let survey = self.survey.get_or_init(|| {
            let (start, scene) = (self.scene.start(), Evaluated::new(self.scene.original().clone()));
            let order = if self.is_for_gas { &[] } else { &self.order[..] };
            Survey::new(placed(&scene.at(start.into(), &[]), order, &self.space, start, 0.0))
        });
        survey.seas(frame)
    }

    /// The obstacles from one fraction of `frame` to another.
    pub fn obstacles(&mut self, frame: Frame, [from, until]: [f64; 2]) -> Barriers {
        let basins = self.seas(frame).basins(&self.space);
        let obstacles = placed(&self.scene, &self.order, &self.space, frame, from)
            .filter(|placed| placed.element.is_active(frame) && placed.element.kind.solidity().is_some());
        self.obstacles.pose(obstacles, &basins, until, &self.space, THINNEST_WALL)
    }

    /// The stage from one fraction of `frame` to a later one. A stroke that has ended stays on it while it is
    /// `holding`.
    pub fn stage(&mut self, frame: Frame, [from, until]: [f64; 2], holding: &[u64]) -> Stage {
        let obstacles = self.obstacles(frame, [from, until]);
        let (scene, space, middle) = (&self.scene, &self.space, 0.5 * (from + until));
        let (dt, gravity) =
            ((until - from) / scene.canvas.fps, space.vector(scene.world.gravity.within(frame, middle)));
        let on_stage = placed(scene, &self.order, space, frame, from)
            .filter(|placed| placed.element.is_active(frame) || is_running_on(placed, holding));
        let sinks = on_stage.clone().filter(|placed| matches!(placed.element.kind, Kind::Sink(_)));
        let sinks = self.sinks.pose(sinks, &[], until, space, THINNEST_SINK);

        self.guides.age();
        self.targets.age();
        let (mut nozzles, mut strokes, mut targets, mut shapes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for placed in on_stage {
            match &placed.element.original.kind {
                Kind::Source(source) => {
                    let nozzle = Nozzle::pose(&placed, until, source, scene);
                    // Gas can rise or be blown in from where liquid would be lost.
                    nozzles.extend(nozzle.outlet(&obstacles, gravity, space).or(self.is_for_gas.then_some(nozzle)))
                }
                Kind::Stroke(stroke) => strokes.push((placed, stroke)),
                Kind::Target(target) if self.is_for_gas => {
                    shapes.push(TargetShape::pose(&placed, until, target, scene))
                }
                Kind::Target(target) => targets.push(self.targets.pose(&placed, until, target, scene)),
                _ => {}
            }
        }
        strokes.sort_by_key(|(placed, stroke)| (stroke.layer, placed.element.span(scene.start())[0]));
        let mut guides: Vec<_> =
            strokes.iter().flat_map(|(placed, stroke)| self.guides.pose(placed, until, stroke, scene)).collect();
        guides.iter_mut().for_each(|guide| guide.feed &= self.owns(guide.liquid.unwrap_or(0).into()));
        layers::stack(&mut guides);

        let swell = scene.world.swell.as_ref().map(|swell| Swell::pose(swell, frame, middle, space));
        // A gas, or a material that is yet to come, holds its place in the list as a copy of a liquid with no surface,
        // so that it changes nothing of their solve.
        static WATER: LazyLock<Material> = LazyLock::new(Material::default);
        let stand_in = self.liquids(frame).next().unwrap_or(&WATER);
        let material = |own: Option<&Material>| {
            let pose = |liquid| LiquidParameters::pose(liquid, frame, middle, dt, space);
            let liquid = own.filter(|own| !own.is_gas());
            let material = liquid.map_or_else(|| LiquidParameters { tension: 0.0, ..pose(stand_in) }, pose);
            // The drag that brings a pool to rest would wear a swell down before it had crossed the picture.
            let is_rolling = swell.is_some_and(|swell| swell.height > 0.0);
            LiquidParameters { settling: if is_rolling { 0.0 } else { material.settling }, ..material }
        };
        let cue = |pose| Cue::new(pose, [from, until].map(|t| f64::from(frame) + t), scene.canvas.fps, space);
        Stage {
            dt: dt as f32,
            time: (f64::from(frame - 1) + from) / scene.canvas.fps,
            seed: scene.world.seed,
            gravity,
            materials: self.cast(frame).map(material).collect(),
            gases: self
                .cast(frame)
                .map(|own| GasParameters::pose(own.unwrap_or(&WATER), frame, middle, space))
                .collect(),
            liquids: self.liquids(frame).count(),
            obstacles,
            sinks,
            seas: self.seas(frame),
            swell,
            nozzles,
            guides,
            targets,
            shapes,
            poses: self.acting_poses(frame).map(cue).collect(),
            forces: self.forces(frame, middle),
        }
    }

    fn forces(&self, frame: Frame, t: f64) -> Vec<ForceField> {
        let all = if self.is_for_gas { ForceField::all(&self.scene, frame, t) } else { Vec::new() };
        all.into_iter().filter(|force| force.acts_on(None)).collect()
    }

    /// Whether a source, a fed stroke, a pose or a target may make any gas during `frame`.
    pub fn may_emit(&self, frame: Frame) -> bool {
        let emits = |placed: Placed| match &placed.element.kind {
            Kind::Source(_) => true,
            Kind::Target(target) => target.material.is_some(),
            kind @ Kind::Stroke(stroke) => stroke.feed && self.owns(self.scene.material_made(kind.material())),
            _ => false,
        };
        let mut active =
            placed(&self.scene, &self.order, &self.space, frame, 0.0).filter(|it| it.element.is_active(frame));
        active.any(emits) || self.acting_poses(frame).next().is_some()
    }

    /// Looks no further than the end of `frame`, so that a later edit can't change it.
    pub fn limits(&self, frame: Frame, holding: &[u64]) -> StepLimits {
        let (scene, space) = (&self.scene, &self.space);
        let most = |value: &dyn Fn(f64) -> f64| value(0.0).max(value(1.0));
        let size = |pair: [f64; 2]| f64::from(space.vector(pair).length());
        let tension = |t: f64| {
            let materials = self.liquids(frame).map(|liquid| LiquidParameters::pose(liquid, frame, t, 0.0, space));
            materials.map(|material| f64::from(material.tension)).fold(0.0, f64::max)
        };
        let gravity = most(&|t| size(scene.world.gravity.within(frame, t)));
        let mut limits = StepLimits { speed: 0.0, gravity, tension: most(&tension), least_steps: 1.0 };
        if !self.is_for_gas && self.acting_poses(frame).next().is_some() {
            limits.least_steps = limits.least_steps.max(TARGET_STEPS_A_SECOND / scene.canvas.fps);
        }
        for placed in placed(scene, &self.order, space, frame, 0.0) {
            if !placed.element.is_active(frame) && !is_running_on(&placed, holding) {
                continue;
            }
            let own_speed = || placed.top_speed() * scene.canvas.fps;
            let speed = match &placed.element.kind {
                Kind::Source(source) => most(&|t| size(placed.at(t).value(&source.velocity))),
                Kind::Stroke(stroke) => {
                    let top_factor = stroke.speed_along.0.iter().map(|stop| stop[1]).reduce(f64::max).unwrap_or(1.0);
                    most(&|t| placed.at(t).value(&stroke.speed)) * top_factor / space.cell + own_speed()
                }
                Kind::Target(_) if !self.is_for_gas => {
                    limits.least_steps = limits.least_steps.max(TARGET_STEPS_A_SECOND / scene.canvas.fps);
                    own_speed()
                }
                kind if let Some(solidity) = kind.solidity() => {
                    let swelling =
                        |thickness| 0.5 * (placed.at(1.0).length(thickness) - placed.length(thickness)).abs();
                    let swelling = solidity.thickness.map_or(0.0, swelling);
                    let stride = if placed.is_rigid() { RIGID_STRIDE } else { SUPPLE_STRIDE };
                    limits.least_steps = limits.least_steps.max(placed.top_speed() / stride + swelling / SUPPLE_STRIDE);
                    0.0
                }
                _ => 0.0,
            };
            limits.speed = limits.speed.max(speed);
        }
        limits
    }
}

fn is_running_on(placed: &Placed, holding: &[u64]) -> bool {
    matches!(placed.element.kind, Kind::Stroke(_)) && holding.contains(&placed.element.id.key())
}

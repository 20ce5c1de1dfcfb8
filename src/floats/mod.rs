//! Rigid pieces that the liquid moves and is moved by, in cells, radians and seconds.

mod contacts;
mod hull;

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::evaluated::Evaluated;
use crate::scene::Frame;
use crate::scene::kinds::Kind;
use crate::scene::kinds::float::{self, FloatPose};
use crate::stage::Stage;
use crate::stage::solid::{Inertia, Isometry, Solid};
use crate::stage::space::Space;
use hull::Hull;

/// In the order of their keys.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Floats(Vec<Float>);

#[derive(Clone, Serialize, Deserialize)]
struct Float {
    key: u64,
    /// Its outline about its centre of mass, as it was placed, and where that centre was.
    rings: Arc<[Vec<Vec2>]>,
    home: Vec2,
    centre: Vec2,
    angle: f64,
    /// Across, down, and turning.
    velocity: Vec3,
    /// The acceleration that its contacts last gave it. The liquid is told, or a stone at rest would seem to sink.
    support: Vec3,
    /// It has left the world for good, and stays where it left.
    lost: bool,
    #[serde(skip)]
    hull: OnceLock<Arc<Hull>>,
}

/// A float's settings for one sub-step.
pub struct Piece {
    hull: Arc<Hull>,
    density: f32,
    bounce: f32,
    friction: f32,
}

impl Floats {
    /// Adds those that start on `frame`.
    pub fn appear(&mut self, scene: &Evaluated, space: &Space, frame: Frame) {
        for element in scene.posed_elements().filter(|one| one.is_active(frame) && one.span(scene.start())[0] == frame)
        {
            let Kind::Float(settings) = &element.kind else { continue };
            let outline = space.grid_from_canvas() * element.outline(frame);
            let mut rings = hull::rings(&outline);
            let centre = hull::centre_of_mass(&rings);
            rings.iter_mut().flatten().for_each(|point| *point -= centre);
            let spin = settings.spin.within(frame, 0.0).to_radians() as f32;
            self.0.push(Float {
                key: element.id.key(),
                rings: rings.into(),
                home: centre,
                centre,
                angle: 0.0,
                velocity: space.vector(settings.velocity.within(frame, 0.0)).extend(spin),
                support: Vec3::ZERO,
                lost: false,
                hull: OnceLock::new(),
            });
        }
        self.0.sort_by_key(|float| float.key);
    }

    /// Drops those that ended before `frame`.
    pub fn retire(&mut self, scene: &Evaluated, frame: Frame) {
        self.0.retain(|float| settings(scene, float.key, frame).is_some());
    }

    /// The speed of the fastest point of any.
    pub fn top_speed(&self, space: &Space) -> f32 {
        self.present().map(|float| float.top_speed(float.hull(space))).fold(0.0, f32::max)
    }

    /// Each as a solid that goes on as it is going for `seconds`.
    pub fn solids(&self, space: &Space, seconds: f32) -> impl Iterator<Item = Solid> {
        self.present().map(move |float| float.solid(space, float.velocity * seconds))
    }

    /// Each as it has moved since they were `earlier`.
    pub fn solids_since(&self, earlier: &Self, space: &Space) -> Vec<Solid> {
        let solid = |float: &Float| {
            let was = earlier.0.iter().find(|was| was.key == float.key).unwrap_or(float);
            was.solid(space, (float.centre - was.centre).extend((float.angle - was.angle) as f32))
        };
        self.present().map(solid).collect()
    }

    /// Puts them last among the stage's obstacles, each as it would move if the liquid did not push it.
    pub fn enter(
        &self,
        stage: &mut Stage,
        scene: &Evaluated,
        space: &Space,
        frame: Frame,
        fraction: f64,
    ) -> Vec<Piece> {
        let enter = |float: &Float| {
            let settings = settings(scene, float.key, frame).expect("floats that have ended are retired");
            let [density, bounce, friction] = [&settings.density, &settings.bounce, &settings.friction]
                .map(|value| value.within(frame, fraction).max(0.0) as f32);
            let (hull, density) = (float.hull(space).clone(), density.max(0.01));
            let velocity = float.velocity + (stage.gravity.extend(0.0) + float.support) * stage.dt;
            let mass = Vec3::new(hull.area, hull.area, hull.moment) * density;
            let inertia = Inertia { centre: float.centre, mass, before: float.velocity, velocity };
            stage.obstacles.moving.push(float.solid(space, velocity * stage.dt).with_inertia(inertia));
            Piece { hull, density, bounce, friction }
        };
        self.present().map(enter).collect()
    }

    /// Takes the liquid's `kicks` of velocity, goes through the sub-step, and leaves the stage with how they went.
    pub fn advance(&mut self, pieces: &[Piece], kicks: &[Vec3], stage: &mut Stage, space: &Space) {
        stage.obstacles.moving.truncate(stage.obstacles.moving.len() - pieces.len());
        let mut floats: Vec<&mut Float> = self.0.iter_mut().filter(|float| !float.lost).collect();
        for (float, kick) in floats.iter_mut().zip(kicks) {
            float.velocity += stage.gravity.extend(0.0) * stage.dt + kick;
        }
        let before: Vec<(Isometry, Vec3)> =
            floats.iter().map(|float| (float.pose(Vec3::ZERO), float.velocity)).collect();
        contacts::advance(&mut floats, pieces, stage, space);
        for ((float, Piece { hull, density, .. }), (pose, velocity)) in floats.into_iter().zip(pieces).zip(before) {
            // It grows only slowly, since a blow is over by the next sub-step.
            let growth = stage.gravity.length() * density.recip().max(1.0) * Vec3::new(1.0, 1.0, 3.0 / hull.radius);
            let most = float.support.abs() + growth;
            float.support = ((float.velocity - velocity) / stage.dt).clamp(-most, most);
            let inward = float.centre.clamp(space.world[0], space.world[1]) - float.centre;
            float.lost =
                inward.length() > hull.radius && space.is_lost(float.centre, float.velocity.truncate(), stage.gravity);
            let sdfs = [hull.sdf.clone(), hull.sdf.clone()];
            stage.obstacles.moving.push(Solid::new(sdfs, [pose, float.pose(Vec3::ZERO)]));
        }
    }

    pub fn poses(&self, space: &Space) -> Vec<FloatPose> {
        let pose = |float: &Float| {
            let velocity = if float.lost { Vec3::ZERO } else { float.velocity };
            FloatPose {
                key: float.key,
                home: space.canvas_point(float.home).map(f64::from),
                centre: space.canvas_point(float.centre).map(f64::from),
                rotation: float.angle.to_degrees(),
                velocity: space.canvas_vector(velocity.truncate()).map(f64::from),
                spin: f64::from(velocity.z).to_degrees(),
            }
        };
        self.0.iter().map(pose).collect()
    }

    fn present(&self) -> impl Iterator<Item = &Float> {
        self.0.iter().filter(|float| !float.lost)
    }
}

fn settings(scene: &Evaluated, key: u64, frame: Frame) -> Option<&float::Float> {
    scene.posed_elements().find_map(|element| match &element.original.kind {
        Kind::Float(settings) if element.id.key() == key && element.is_active(frame) => Some(settings),
        _ => None,
    })
}

impl Float {
    fn hull(&self, space: &Space) -> &Arc<Hull> {
        self.hull.get_or_init(|| Arc::new(Hull::new(&self.rings, space)))
    }

    fn top_speed(&self, hull: &Hull) -> f32 {
        self.velocity.truncate().length() + self.velocity.z.abs() * hull.radius
    }

    /// Where it would be after a further `step`.
    fn pose(&self, step: Vec3) -> Isometry {
        let (sin, cos) = libm::sincos(self.angle + f64::from(step.z));
        Isometry { turn: Vec2::new(cos as f32, sin as f32), shift: self.centre + step.truncate() }
    }

    fn solid(&self, space: &Space, step: Vec3) -> Solid {
        let sdf = &self.hull(space).sdf;
        Solid::new([sdf.clone(), sdf.clone()], [self.pose(Vec3::ZERO), self.pose(step)])
    }
}

//! Ropes, hair and sheets, in canvas pixels and seconds. A sheet also has depth, towards the viewer, to fold into.

mod contact;
mod fabric;
mod grip;
mod implicit;
mod load;
mod piece;
mod record;
mod tear;
pub mod weave;
mod xpbd;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Surroundings;
use super::current::Current;
use crate::evaluated::{Evaluated, Posed};
use crate::gas::air::Air;
use crate::interrupt::Interrupt;
use crate::scene::Frame;
use crate::scene::keys::{Keyable, Keyed};
use crate::scene::kinds::Kind;
use crate::scene::kinds::cloth::Cloth;
use crate::stage::barriers::Barriers;
use crate::stage::evaluator::StageEvaluator;
use crate::stage::space::Space;
use piece::Piece;
pub use record::{Drape, Record};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    /// By their elements' ids.
    pieces: Vec<Piece>,
}

/// One step of one cloth: its place in time, and all that acts on it.
struct ClothStep<'a> {
    scene: &'a Evaluated,
    element: Posed<'a>,
    cloth: &'a Cloth,
    frame: Frame,
    /// The fractions of `frame` at which it starts and ends.
    span: [f64; 2],
    space: &'a Space,
    obstacles: Barriers,
    current: &'a Current,
    air: &'a Air,
    interrupt: &'a Interrupt<'a>,
}

impl ClothStep<'_> {
    fn seconds(&self) -> f64 {
        (self.span[1] - self.span[0]) / self.scene.canvas.fps
    }

    fn value<T: Keyable>(&self, keyed: &Keyed<T>) -> T {
        keyed.within(self.frame, 0.5 * (self.span[0] + self.span[1]))
    }
}

fn cloth_of(element: Posed<'_>) -> Option<&Cloth> {
    if let Kind::Cloth(cloth) = &element.original.kind { Some(&**cloth) } else { None }
}

/// The places, in the frame that it was drawn in, by which a cloth that begins on `first` is held.
pub fn held_places(element: Posed, cloth: &Cloth, first: Frame, seed: u64) -> Vec<kurbo::Point> {
    Piece::cut(element, cloth, first, seed).grips.own_places().collect()
}

fn solids(around: &mut Surroundings, span: [f64; 2]) -> Barriers {
    let mut solids = around.evaluator.obstacles(around.frame, span);
    solids.moving.extend(around.floats.iter().map(|float| float.part(span)));
    solids
}

impl State {
    pub fn appear(&mut self, Surroundings { frame, evaluator, .. }: &mut Surroundings) -> Result<(), String> {
        let scene = &evaluator.scene;
        for element in scene.posed_elements() {
            let is_new = |_: &&Cloth| element.is_active(*frame) && element.span(scene.start())[0] == *frame;
            if let Some(cloth) = cloth_of(element).filter(is_new) {
                self.pieces.push(Piece::cut(element, cloth, *frame, scene.world.seed));
            }
        }
        self.pieces.sort_by(|one, other| one.id.cmp(&other.id));
        Ok(())
    }

    pub fn advance(&mut self, around: &mut Surroundings) -> Result<(), String> {
        let (frame, scene, interrupt) = (around.frame, around.evaluator.scene.clone(), around.interrupt);
        self.pieces.retain(|piece| scene.posed(&piece.id).is_some_and(|element| element.is_active(frame)));
        if self.pieces.is_empty() {
            return Ok(());
        }
        let (space, current) = (&around.evaluator.space.clone(), &Current::of(around.liquid, &around.evaluator.space));
        for piece in &mut self.pieces {
            let Some(element) = scene.posed(&piece.id) else { continue };
            let Some(cloth) = cloth_of(element) else { continue };
            piece.grips.renew(&scene, frame, &piece.points, piece.weave.spacing);
            let steps = (f64::from(cloth.step_rate) / scene.canvas.fps).ceil();
            for index in 0..steps as u32 {
                if interrupt.poll() {
                    return Ok(());
                }
                let span = [index, index + 1].map(|index| f64::from(index) / steps);
                let obstacles = if cloth.collide { solids(around, span) } else { Barriers::default() };
                piece.step(&ClothStep {
                    scene: &scene,
                    element,
                    cloth,
                    frame,
                    span,
                    space,
                    obstacles,
                    current,
                    air: around.air,
                    interrupt,
                });
            }
            if !piece.points.iter().all(|point| point.at.abs().cmplt(DVec3::splat(1e9)).all()) {
                return Err(format!(
                    "the cloth {:?} flew apart; raise its step_rate, or move it less",
                    element.title()
                ));
            }
        }
        Ok(())
    }

    pub fn record(&self, _: &StageEvaluator) -> Record {
        Record { drapes: self.pieces.iter().map(Piece::drape).collect() }
    }

    pub fn bytes(&self) -> usize {
        self.pieces.iter().map(Piece::bytes).sum()
    }
}

#[cfg(test)]
mod tests;

//! From a take's records to a drawing, and from a drawing to pixels.

mod artwork;
mod behind;
mod cel;
mod cloth;
pub mod drawing;
mod metaballs;
mod outline;
mod particles;
mod patch;
mod points;
mod raster;
mod rig;
mod separation;
mod solids;
mod sprites;
mod squares;
pub mod warp;

use std::ops::RangeInclusive;
use std::sync::Arc;

use kurbo::{Point, Vec2};

use crate::assets::Pictures;
use crate::evaluated::Evaluated;
use crate::scene::look::LookKind;
use crate::scene::{Frame, Scene};
use crate::take::record::{Particle, Record};
use behind::Behind;
pub use drawing::{Drawing, Layer, Mark, Pass};
use patch::{Kernel, Patch};
pub use raster::{View, raster};
use solids::Solids;

/// The records that `draw` reads for `frame`. They never lie after it, or before the simulation's start.
pub fn window(scene: &Scene, frame: Frame) -> RangeInclusive<Frame> {
    let back = scene.materials.iter().map(|liquid| match liquid.look.kind {
        LookKind::Metaballs => liquid.look.metaballs.window as Frame,
        _ => 0,
    });
    (frame - back.max().unwrap_or(0)).max(scene.start()).min(frame)..=frame
}

/// Draws the last of `records`, which are those of `window` in order, with keys and obstacles as they are on `frame`.
pub fn draw(scene: &Scene, pictures: &Pictures, frame: Frame, records: &[Arc<Record>]) -> Drawing {
    let floats = records.last().map_or(&[][..], |now| &now.floats);
    let scene = &Evaluated::new(scene.clone()).at(frame.into(), floats);
    let solids = Solids::at(scene, frame, floats);
    let behind = Behind::of(scene);
    let sketched = |draw: fn(&Evaluated, &Pictures, Frame, &Record) -> Vec<Layer>| {
        records.last().map_or_else(Vec::new, |now| draw(scene, pictures, frame, now))
    };
    let rigs = |front: bool| {
        let subject = records.last().map(|now| Subject {
            scene,
            frame,
            solids: &solids,
            behind: &behind,
            now,
            before: &[],
            liquid: 0,
        });
        subject.map_or_else(Vec::new, |subject| rig::draw(&subject, pictures, front))
    };
    let mut layers = rigs(false);
    layers.extend(sketched(cloth::draw));
    let reveals = artwork::reveals(scene, frame);
    if let Some((now, before)) = artwork::uncovered(records, &reveals).split_last() {
        for (index, liquid) in scene.materials.iter().enumerate() {
            let subject = Subject { scene, frame, solids: &solids, behind: &behind, now, before, liquid: index as u8 };
            let look = &liquid.look;
            let drawn = match look.kind {
                LookKind::Sprites => sprites::draw(&subject, &look.sprites, pictures),
                LookKind::Points => points::draw(&subject, &look.points),
                LookKind::Squares => squares::draw(&subject, &look.squares),
                LookKind::Metaballs => metaballs::draw(&subject, &look.metaballs),
                LookKind::Cel => cel::draw(&subject, &look.cel),
            };
            let marked = drawn.into_iter().filter(|layer| !layer.marks.is_empty());
            layers.extend(marked.map(|layer| Layer { name: format!("{} {}", liquid.name, layer.name), ..layer }));
        }
    }
    layers.extend(reveals.into_iter().map(|reveal| reveal.layer));
    layers.extend(cel::match_pixel_art(solids.painted(), scene, frame));
    layers.extend(rigs(true));
    layers.extend(sketched(particles::draw));
    let behind = records.last().and_then(|now| behind.region(scene, now, &layers)).map(Arc::new);
    Drawing { layers, solids: solids.obstacle_shapes(), behind }
}

/// One liquid on one frame: what every look draws from.
struct Subject<'a> {
    scene: &'a Evaluated,
    frame: Frame,
    solids: &'a Solids,
    behind: &'a Behind<'a>,
    now: &'a Record,
    /// The records that lead up to `now`.
    before: &'a [Arc<Record>],
    liquid: u8,
}

impl Subject<'_> {
    fn particles(&self) -> impl Iterator<Item = &Particle> {
        self.now.particles.iter().filter(|particle| particle.liquid == self.liquid)
    }

    /// Those that are not hidden, for a look that draws every particle alike.
    fn shown(&self) -> impl Iterator<Item = &Particle> {
        self.particles().filter(|particle| !particle.hidden)
    }

    fn patches(&self, kernel: Kernel) -> Vec<Patch<'_>> {
        patch::patches(self.particles(), self.scene.world_bounds(), kernel.reach())
    }

    /// Its layer, with all that is in front of the character above all that is behind her.
    #[inline]
    fn height(&self, particle: &Particle) -> u8 {
        if self.behind.has(particle) { particle.layer } else { particle.layer | 128 }
    }

    fn spacing(&self) -> f64 {
        self.now.spacing.into()
    }
}

#[inline]
pub fn place(particle: &Particle) -> Point {
    let [x, y] = particle.drawn_position();
    Point::new(x.into(), y.into())
}

#[inline]
pub fn velocity(particle: &Particle) -> Vec2 {
    Vec2::new(particle.velocity[0].into(), particle.velocity[1].into())
}

#[cfg(test)]
pub mod tests;

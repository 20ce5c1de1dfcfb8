//! Liquid is sculpted after it has broken up, so a comma that is moved stays the same comma.

use kurbo::{Circle, Point, Rect};

use super::Breakup;
use super::commas::Comma;
use crate::look::Subject;
use crate::look::cel::dials::Dials;
use crate::look::cel::silhouette::LEVEL;
use crate::look::corrected::Moved;
use crate::scene::look::LookKind;
use crate::scene::{Frame, Scene};
use crate::take::record::{Particle, Record};

/// Something that the pen can take hold of.
pub enum Piece<'a> {
    Particle(&'a Particle),
    /// A comma or a drop: the particle that it rides with, its head and its outline.
    Comma(&'a Particle, Circle, Vec<Point>),
}

/// How a material's particles become its outline.
#[derive(Clone, Copy)]
pub struct Blur {
    /// The Gaussian's deviation.
    pub sigma: f64,
    /// The density on the outline.
    pub level: f32,
}

/// Gives `visit` all that is drawn of the liquid of `record`, and returns each material's blur.
pub fn pieces(scene: &Scene, frame: Frame, record: &Record, mut visit: impl FnMut(Piece)) -> Vec<Blur> {
    Subject::with(scene, frame, record, |first| {
        let mut blurs = Vec::new();
        for (look, material) in first.scene.materials.iter().map(|material| &material.look).zip(0..) {
            let subject = &Subject { material, ..*first };
            if look.kind != LookKind::Cel {
                subject.particles().map(Piece::Particle).for_each(&mut visit);
                blurs.push(Blur { sigma: subject.spacing(), level: 0.5 });
                continue;
            }
            let dials = Dials::of(&look.cel, subject);
            let breakup = Breakup::of(subject, &dials);
            breakup
                .particles(subject)
                .filter(|particle| particle.weight > 0.0)
                .map(Piece::Particle)
                .for_each(&mut visit);
            breakup.commas.iter().for_each(|comma| visit(Piece::Comma(&comma.particle, comma.head(), comma.outline())));
            for (drop, rider) in breakup.drops.iter().zip(&breakup.riders) {
                visit(Piece::Comma(rider, Circle::new(drop.head, drop.radius), drop.polygon()));
            }
            blurs.push(Blur { sigma: dials.kernel().sigma, level: LEVEL });
        }
        blurs
    })
}

impl Breakup {
    pub fn sculpted(mut self, subject: &Subject) -> Self {
        let Some(warp) = &subject.corrected.sculpted.liquid else { return self };
        let mut particles =
            warp.particles(&mut self.particles(subject).filter(|it| it.weight > 0.0), subject.material, true);
        for comma in &mut self.commas {
            let (moved, before) = (warp.comma(&comma.particle, comma.head(), comma.loose > 0.0), comma.bounds);
            if moved != Moved::default() {
                comma.displace(moved);
                warp.touched().add([before, comma.bounds]);
            }
        }
        for (drop, rider) in self.drops.iter_mut().zip(&self.riders) {
            let moved = warp.comma(rider, Circle::new(drop.head, drop.radius), true);
            if moved != Moved::default() {
                let before = Rect::from_points(drop.head, drop.head + drop.tail);
                (drop.head, drop.radius) = (drop.head + moved.by, drop.radius * moved.size());
                drop.tail = moved.turned(drop.tail) * moved.size();
                warp.touched().add([before, Rect::from_points(drop.head, drop.head + drop.tail)]);
            }
        }
        self.commas.retain(|comma| comma.radius() > 0.0);
        self.drops.retain(|drop| drop.radius > 0.0);
        particles.extend(self.commas.iter().flat_map(Comma::markers));
        self.is_flying.fill(true);
        Self { particles, ..self }
    }
}

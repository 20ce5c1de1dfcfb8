//! The liquid, the gas and the splashes of one instant, where the sculpts have put them. The pen points at these.

use std::borrow::Cow;
use std::sync::Arc;

use kurbo::Circle;

use crate::assets::Pictures;
use crate::look::corrected::Corrected;
use crate::look::corrected_gas::Bends;
use crate::look::painted::Tracers;
use crate::look::{self, Drawing, Piece, position};
use crate::render::riding::Moment;
use crate::render::splashes::{self, Instant};
use crate::render::{Records, sculpt};
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::{Particle, Record};

pub struct Shown<'a> {
    pub scene: &'a Scene,
    pub instant: Instant,
    pub frame: Frame,
    /// With its impacts as they are drawn, and its liquid unsculpted.
    pub record: Arc<Record>,
    corrected: Corrected,
    /// The particles, if any sculpt has moved them.
    sculpted: Option<Vec<Particle>>,
}

impl<'a> Shown<'a> {
    pub fn new(scene: &'a Scene, instant: Instant, record: Arc<Record>, corrected: Corrected) -> Self {
        let sculpted = match corrected.sculpted.record(&record, scene.materials.len(), false) {
            Cow::Owned(moved) => Some(moved.liquid.particles),
            Cow::Borrowed(_) => None,
        };
        Self { scene, instant, frame: instant.time.floor() as Frame, record, corrected, sculpted }
    }

    /// It is empty if `records` lack that frame.
    pub fn on(scene: &'a Scene, frame: Frame, records: &Records) -> Self {
        let (instant, mut record) =
            (Instant { time: frame.into(), lap: records.lap() }, records.shown(scene, frame).unwrap_or_default());
        let impacts = splashes::shown(scene, instant, &record);
        if impacts != record.impacts {
            Arc::make_mut(&mut record).impacts = impacts;
        }
        let corrected = Corrected::default().with(sculpt::apply(scene, instant, records, &mut record));
        Self::new(scene, instant, record, corrected)
    }

    pub fn particles(&self) -> &[Particle] {
        self.sculpted.as_deref().unwrap_or(&self.record.liquid.particles)
    }

    pub fn gas(&self) -> Moment<'_> {
        Moment { instant: self.instant, markers: &self.record.gas.markers }
    }

    pub fn bends(&self) -> &Bends {
        &self.corrected.sculpted.gas
    }

    /// With no paint on it.
    pub fn drawing(&self) -> Drawing {
        let records = std::slice::from_ref(&self.record);
        look::draw_corrected(self.scene, &Pictures::default(), self.frame, records, &self.corrected)
    }

    pub fn tracers(&self, impact: &Impact) -> Tracers {
        look::splash_tracers(self.scene, self.frame, &self.record, &self.corrected, impact)
    }

    /// Those of the splash with no sculpts, `seconds` later.
    pub fn plain_tracers(&self, impact: &Impact, seconds: f64) -> Tracers {
        let aged = Impact { age: impact.age + seconds, ..*impact };
        look::splash_tracers(self.scene, self.frame, &self.record, &Corrected::default(), &aged)
    }

    /// The head of each of a splash's drops, with its number.
    pub fn splash_drops(&self, impact: &Impact) -> Vec<(usize, Circle)> {
        look::all_splash_drops(self.scene, self.frame, &self.record, &self.corrected, impact)
    }

    /// The head of each drop and comma of the simulated liquid, with a particle that carries it.
    pub fn loose_drops(&self) -> Vec<(Particle, Circle)> {
        let alone = self.particles().iter().filter(|particle| particle.alone > 0.0);
        let mut drops =
            Vec::from_iter(alone.map(|it| (*it, Circle::new(position(it), self.record.liquid.spacing.into()))));
        look::pieces(self.scene, self.frame, &self.record, |piece| {
            if let Piece::Comma(particle, head, _) = piece {
                let moved = self.corrected.sculpted.liquid.as_ref().map(|warp| warp.comma(particle, head, true));
                drops.push((*particle, head + moved.unwrap_or_default().by));
            }
        });
        drops
    }
}

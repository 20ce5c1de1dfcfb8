//! What lies under the pen on a stroke's own frame, and where that has got to at another instant.

use std::collections::HashMap;

use kurbo::{Point, Rect, Vec2};

use super::Shown;
use crate::look::painted::{FAR_TRACERS, Tracer, Tracers};
use crate::look::tuning::{mark_scale, settings};
use crate::look::{Launch, position};
use crate::scene::look::LookKind;
use crate::scene::notes::correction::Correction;
use crate::take::impact::Impact;
use crate::take::record::Particle;

settings! {
    /// Lengths are in pixels at 1080p.
    SUPPORT: SupportSettings {
        /// A stroke rides with what is nearest, if that is within this distance.
        reach: f64 = 500.0,
        /// A point is on the liquid within this many of its spacings from a particle.
        on_liquid: f64 = 2.0,
        /// It is on a sheet within this fraction of the splash's height from a tracer.
        on_sheet: f64 = 0.09,
        /// From the air, liquid counts as this many times as far as a splash.
        liquid_distance: f64 = 2.0,
        /// How many particles, and how many tracers, it takes the mean motion of.
        particles: usize = 6,
        tracers: usize = 4,
        /// Of the particles that are further than this from the stroke, only one in so many is tried.
        close: f64 = 40.0,
        thinning: u64 = 8,
        /// A particle that has strayed this far from the rest counts for half.
        straying: f64 = 25.0,
    }
}

/// A splash on the stroke's frame.
pub struct Sheet<'a> {
    pub impact: &'a Impact,
    pub launch: Launch,
    tracers: Tracers,
}

/// All that a stroke may ride with.
pub struct Supports<'a> {
    particles: Vec<&'a Particle>,
    pub sheets: Vec<Sheet<'a>>,
    spacing: f64,
    scale: f64,
}

/// What one point rides with.
pub enum Support<'a> {
    /// The nearest first.
    Liquid(Vec<&'a Particle>),
    /// The indices of a sheet and of its part, and those of some tracers, with weights that add up to 1.
    Sheet { sheet: usize, part: usize, tracers: Vec<(usize, f64)> },
}

/// The `count` of `all` that are nearest, from the nearest, with their squared distances.
fn nearest<T>(all: impl Iterator<Item = (T, Point)>, to: Point, count: usize) -> Vec<(T, f64)> {
    let mut best: Vec<(T, f64)> = Vec::new();
    for (one, at) in all {
        let gap = at.distance_squared(to);
        if best.len() < count || gap < best[count - 1].1 {
            best.insert(best.partition_point(|other| other.1 <= gap), (one, gap));
            best.truncate(count);
        }
    }
    best
}

/// How far some weighted `tracers` have moved from `then` to `later`, and from 1 to 0, how far they last.
pub fn moved(tracers: &[(usize, f64)], then: &[Tracer], later: &[Tracer]) -> (Vec2, f64) {
    let each = tracers.iter().filter_map(|&(index, weight)| {
        let (was, is) = (then.get(index)?, later.get(index)?);
        Some(((is.at - was.at) * weight, (is.aloft / was.aloft).min(1.0) * weight))
    });
    each.fold((Vec2::ZERO, 0.0), |all, one| (all.0 + one.0, all.1 + one.1))
}

impl<'a> Supports<'a> {
    /// Those round a `stroke` of this correction.
    pub fn of(correction: &Correction, stroke: Rect, then: &'a Shown) -> Self {
        let (scene, scale) = (then.scene, mark_scale(&then.scene.canvas));
        let painted = (0..scene.materials.len()).map(|it| correction.acts_on(&scene.materials, it));
        let painted = Vec::from_iter(painted);
        let is_painted = |material: u8| painted.get(usize::from(material)) == Some(&true);
        let [close, far] = [SUPPORT.close, SUPPORT.reach].map(|reach| stroke.inset(reach * scale));
        let is_tried = |particle: &&Particle| {
            let at = position(particle);
            let is_near = close.contains(at) || (particle.id.is_multiple_of(SUPPORT.thinning) && far.contains(at));
            is_near && is_painted(particle.liquid) && particle.shown_weight() > 0.0
        };
        let sheet = |impact: &'a Impact| {
            let launch = Launch::of(impact, scene, then.frame);
            let is_cel = scene.materials[usize::from(impact.material)].look.kind == LookKind::Cel;
            let is_near = is_cel && launch.is_shown() && launch.bounds().inset(launch.height).overlaps(stroke);
            is_near.then(|| Sheet { impact, launch, tracers: then.tracers(impact) })
        };
        Self {
            particles: then.particles().iter().filter(is_tried).collect(),
            sheets: then.record.impacts.iter().filter(|it| is_painted(it.material)).filter_map(sheet).collect(),
            spacing: then.record.liquid.spacing.into(),
            scale,
        }
    }

    /// What is drawn in front at `point`, or from the air, what is nearest.
    pub fn under(&self, point: Point) -> Option<Support<'a>> {
        let particles = nearest(self.particles.iter().map(|&it| (it, position(it))), point, SUPPORT.particles);
        let gap = particles.first().map_or(f64::INFINITY, |(_, gap)| gap.sqrt());
        // Each is ranked by whether the point is on it, then by its place from the front, and then by its distance.
        let rank = |is_on: bool, order: usize, gap: f64| if is_on { (order, gap) } else { (usize::MAX, gap) };
        let liquid = (gap <= SUPPORT.reach * self.scale).then(|| {
            let rank = rank(gap <= SUPPORT.on_liquid * self.spacing, FAR_TRACERS, SUPPORT.liquid_distance * gap);
            (rank, Support::Liquid(particles.into_iter().map(|(particle, _)| particle).collect()))
        });
        let parts = self.sheets.iter().enumerate().flat_map(|sheet| (0..3).map(move |part| (sheet, part)));
        let sheets = parts.filter_map(|((sheet, Sheet { launch, tracers, .. }), part)| {
            let aloft = tracers[part].iter().enumerate().filter(|(_, tracer)| tracer.aloft > 0.0);
            let near = nearest(aloft.map(|(index, tracer)| (index, tracer.at)), point, SUPPORT.tracers);
            let gap = near.first()?.1.sqrt();
            let weight = |squared: f64| (squared + self.scale.powi(2)).recip();
            let total: f64 = near.iter().map(|&(_, squared)| weight(squared)).sum();
            let tracers = near.into_iter().map(|(index, squared)| (index, weight(squared) / total)).collect();
            let order = part + usize::from(part == FAR_TRACERS);
            Some((rank(gap <= SUPPORT.on_sheet * launch.height, order, gap), Support::Sheet { sheet, part, tracers }))
        });
        let best =
            sheets.chain(liquid).min_by(|(one, _), (other, _)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        best.map(|(_, support)| support)
    }

    /// How far each of `points` has moved by `now`, which is `seconds` later, and from 1 to 0, how far it lasts.
    pub fn carry(&self, points: &[Point], now: &Shown, seconds: f64) -> Vec<(Vec2, f64)> {
        let supports = Vec::from_iter(points.iter().map(|&point| self.under(point)));
        let mut copies: HashMap<u64, Vec<&Particle>> = HashMap::new();
        for support in &supports {
            if let Some(Support::Liquid(particles)) = support {
                copies.extend(particles.iter().map(|particle| (particle.id, Vec::new())));
            }
        }
        for particle in now.particles() {
            copies.get_mut(&particle.id).into_iter().for_each(|copies| copies.push(particle));
        }
        // A loop shows one particle, or one splash, at several ages.
        let successor = |particle: &Particle| {
            let gap = |copy: &&&Particle| (copy.age - particle.age - seconds as f32).abs();
            copies[&particle.id].iter().min_by(|one, other| gap(one).total_cmp(&gap(other))).copied()
        };
        let mut later = HashMap::new();
        let tracers_now = |impact: &Impact| {
            let gap = |copy: &&Impact| (copy.age - impact.age - seconds).abs();
            let copies = now.record.impacts.iter().filter(|copy| copy.id == impact.id);
            copies.min_by(|one, other| gap(one).total_cmp(&gap(other))).map(|it| now.tracers(it)).unwrap_or_default()
        };
        let carried = |support: &Option<Support>| match *support {
            None => (Vec2::ZERO, 0.0),
            Some(Support::Sheet { sheet, part, ref tracers }) => {
                let later = later.entry(sheet).or_insert_with(|| tracers_now(self.sheets[sheet].impact));
                moved(tracers, &self.sheets[sheet].tracers[part], &later[part])
            }
            Some(Support::Liquid(ref particles)) => {
                let travel = |was: &&Particle| {
                    let is = successor(was)?;
                    Some((position(is) - position(was), f64::from(is.shown_weight() / was.weight).min(1.0)))
                };
                self.together(&Vec::from_iter(particles.iter().filter_map(travel)), particles.len())
            }
        };
        supports.iter().map(carried).collect()
    }

    /// The motion of most of some particles, of `count` that there were. One that has flown off takes nothing with it.
    fn together(&self, moves: &[(Vec2, f64)], count: usize) -> (Vec2, f64) {
        let nearness =
            |one: Vec2, other: Vec2| (1.0 + (one - other).hypot2() / (SUPPORT.straying * self.scale).powi(2)).recip();
        let weighed = moves.iter().map(|&(by, left)| {
            let company: f64 = moves.iter().map(|&(other, _)| nearness(by, other)).sum();
            (by, left * company.powi(4))
        });
        let (sum, total) = weighed.fold((Vec2::ZERO, 0.0), |(sum, total), (by, it)| (sum + by * it, total + it));
        let left = 2.0 * moves.iter().map(|&(_, left)| left).sum::<f64>() / count as f64;
        (sum / total.max(f64::EPSILON), left.min(1.0))
    }
}

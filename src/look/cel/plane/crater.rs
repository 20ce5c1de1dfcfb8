//! Round a plunge, the crown and its rings stand in for the slice's own crater and the waves that leave it.

use super::pool::Pool;
use super::rings;
use crate::directing::Trail;
use crate::look::cel::splash::Launch;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position};
use crate::take::impact::{Impact, ImpactKind};
use crate::take::record::{Particle, Role};

settings! {
    CRATER: CraterSettings {
        /// By the impact's width, its age, and the cosine between its axis and the way up the page.
        large: Smoothstep = Smoothstep(25.0, 55.0),
        begun: Smoothstep = Smoothstep(0.0, 0.08),
        lasting: Smoothstep = Smoothstep(3.9, 2.7),
        steep: Smoothstep = Smoothstep(0.6, 0.8),
        /// It takes in this many widths each side, and spreads at this speed.
        widths: f64 = 3.5,
        speed: f64 = 650.0,
        /// By the distance, as a fraction of that.
        near: Smoothstep = Smoothstep(1.0, 0.6),
        /// By a wave's height, as a fraction of the crown's or of the next: a great one is no part of the crater.
        low: Smoothstep = Smoothstep(1.0, 0.72),
        min_height: f64 = 210.0,
        /// However low its crown is drawn, it counts as this many of its widths high.
        heap: f64 = 2.0,
        /// By how fast liquid in the air set off upwards. What is poured or dropped is no part of a lip.
        risen: Smoothstep = Smoothstep(40.0, 160.0),
        /// It had lain for at least these seconds before that.
        rested: f32 = 0.1,
        /// A lip is hidden with what lies within this many columns of it, and this much more over it.
        columns: usize = 4,
        margin: f64 = 16.0,
    }
}

/// Flattens the waves of `pool` round each plunge into it, and hides their crests.
pub fn flatten(pool: &mut Pool, subject: &Subject, unit: f64) {
    let is_plunge = |it: &&Impact| it.kind == ImpactKind::Plunge && it.depth == 0.0 && !it.is_placed;
    let is_on = |it: &&Impact| pool.is_near(it, unit);
    let plunges = subject.now.impacts.iter().filter(is_plunge).filter(is_on);
    let crowns = Vec::from_iter(plunges.map(|impact| Launch::of(impact, subject.scene, subject.frame)));
    if crowns.is_empty() {
        return;
    }
    let strength = |Launch { impact, .. }: &Launch, x: f64| {
        let reach = CRATER.widths * impact.width + CRATER.speed * unit * impact.age;
        CRATER.near.at((x - rings::place(impact).x).abs() / reach)
            * CRATER.large.at(impact.width / unit)
            * CRATER.begun.at(impact.age)
            * CRATER.lasting.at(impact.age)
            * CRATER.steep.at(-impact.axis[1])
    };
    let height = |crown: &Launch| crown.height.max(CRATER.heap * crown.impact.width);
    let xs = Vec::from_iter(pool.run.clone().map(|column| pool.patch.columns.x(column)));
    let tallest = |&x: &f64| crowns.iter().map(|crown| height(crown) * strength(crown, x)).fold(0.0, f64::max);
    let curls = curls(pool, subject, &Vec::from_iter(xs.iter().map(tallest)), unit);
    for (index, &x) in xs.iter().enumerate() {
        let level = pool.patch.level.values[index];
        let beside = index.saturating_sub(CRATER.columns)..(index + CRATER.columns + 1).min(xs.len());
        let wave = pool.top.values[beside.clone()].iter().map(|top| level - top).fold(0.0, f64::max);
        let flat =
            |crown: &Launch| strength(crown, x) * CRATER.low.at(wave / height(crown).max(CRATER.min_height * unit));
        let flat = crowns.iter().map(flat).fold(0.0, f64::max) * pool.patch.vast(x);
        let lip = curls[beside].iter().copied().fold(wave, f64::max);
        pool.surface.values[index] = Lerp(pool.surface.values[index], level).at(flat);
        pool.lift.values[index] = flat * (lip + lip.min(CRATER.margin * unit));
    }
}

/// For each column, the height of the liquid that has left the pool, but will not rise over the crown there.
fn curls(pool: &Pool, subject: &Subject, crowns: &[f64], unit: f64) -> Vec<f64> {
    let (mut heights, pull) = (vec![0.0; crowns.len()], Launch::pull(subject.scene, subject.frame));
    // What a stroke or a source has thrown is the animator's, and no lip.
    let is_of_pool =
        |it: &&Particle| it.role == Role::Free && it.trail == Trail::default() && it.age > it.flown + CRATER.rested;
    for particle in subject.now.liquid.particles.iter().filter(is_of_pool) {
        let at = position(particle);
        let column = (at.x / pool.patch.columns.step) as usize;
        let Some(index) = pool.run.contains(&column).then(|| column - pool.run.start) else { continue };
        let height = pool.patch.level.values[index] - at.y;
        let apex = height + f64::from(particle.velocity[1]).powi(2) / (2.0 * pull);
        let risen = CRATER.risen.at(-f64::from(particle.launch[1]) / unit);
        heights[index] = f64::max(heights[index], height * risen * CRATER.low.at(apex / crowns[index].max(unit)));
    }
    heights
}

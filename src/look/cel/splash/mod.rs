//! Splash sheets: the third dimension that a flat simulation lacks.
//!
//! A sheet is part of a cone of water that an impact throws. It opens, scoops into fingers, tears into lace and beads
//! into drops. All of that is a closed-form function of the impact and its age, so nothing can pop, slow motion is exact,
//! and any frame can be drawn alone.
//!
//! [`Launch`] sizes it. `pattern` says where it will tear, `membrane` and `beads` how far it has, and `flight` where each
//! point of it is drawn. `union` joins the pieces into outlines, and `paint` colours them.

mod beads;
mod character;
mod column;
mod comma;
mod crater;
mod dressing;
mod flight;
mod gobs;
mod ground;
mod knots;
mod launch;
mod membrane;
mod paint;
pub mod painted;
mod pattern;
mod screens;
pub mod sculpted;
mod sheet;
mod specks;
mod surroundings;
mod union;
mod walls;

use kurbo::{Circle, Point};
use rayon::prelude::*;

use super::dials::Dials;
use super::pixels;
use super::plane::Planes;
use crate::look::{Layer, Subject};
use crate::scene::style::Style;
use crate::take::impact::{Impact, ImpactKind};
use beads::{Beads, Numbered};
use column::Column;
pub(super) use crater::Infill;
use flight::Flight;
pub use launch::Launch;
use paint::Palette;
use pattern::Pattern;
pub use screens::Screens;
use sheet::Splash;
use surroundings::Surroundings;

/// A sheet is drawn in two halves, with the solids and the simulated liquid between them.
#[derive(Clone, Copy, PartialEq)]
enum Half {
    Far,
    Near,
}

impl Half {
    const BOTH: [Self; 2] = [Self::Far, Self::Near];
}

#[derive(Clone, Copy, PartialEq)]
enum Stack {
    /// Behind the liquid.
    Back,
    /// Between it and the solids.
    Middle,
    Front,
}

/// The layers of a material's splashes, in each `Stack`.
pub fn draw(subject: &Subject, style: &Style, planes: &Planes) -> [Vec<Layer>; 3] {
    let (dials, world) = (Dials::of(style, subject), subject.scene.world_bounds());
    let impacts = subject.now.impacts.par_iter().filter(|impact| impact.material == subject.material);
    let mut launches: Vec<(Launch, Surroundings)> =
        impacts.flat_map_iter(|impact| with_landings(impact, subject, planes)).collect();
    launches.sort_by(|(one, _), (other, _)| {
        one.impact.depth.total_cmp(&other.impact.depth).then(one.seed.cmp(&other.seed))
    });

    // Rain would otherwise make hundreds of layers.
    let share_layers = |(one, _): &(Launch, _), (other, _): &(Launch, _)| {
        one.is_small()
            && other.is_small()
            && (sides(one, planes), one.is_pale()) == (sides(other, planes), other.is_pale())
    };
    let groups = Vec::from_iter(launches.chunk_by(share_layers));
    let draw_group = |group: &&[(Launch, Surroundings)]| {
        let each: Vec<Splash> =
            group.par_iter().map(|(launch, round)| Splash::of(launch, round, &dials, world)).collect();
        each.into_iter().reduce(Splash::merged).unwrap_or_default()
    };
    let mut stacks = [Vec::new(), Vec::new(), Vec::new()];
    for (group, splash) in groups.iter().zip(groups.par_iter().map(draw_group).collect::<Vec<_>>()) {
        let [far, column, near] = sides(&group[0].0, planes).map(|stack| stack as usize);
        let palette = &Palette::of(style, &group[0].0);
        stacks[far].extend(splash.far_drops.layers("far splash drops", true, palette));
        stacks[far].extend(splash.far.layers("far splash", false, palette));
        stacks[column].extend(splash.column.layers("splash column", false, palette));
        stacks[near].extend(splash.near.layers("near splash", false, palette));
        stacks[near].extend(splash.near_drops.layers("near splash drops", true, palette));
    }
    stacks[Stack::Front as usize].extend(painted::layers(subject, style, &dials));
    let stacks = stacks.map(|layers| super::painted::apply(layers, subject, style, &dials));
    let pixelated = |layer| match dials.pixel {
        Some(side) => pixels::pixelate(layer, side, subject.scene),
        None => layer,
    };
    stacks.map(|layers| layers.into_par_iter().map(pixelated).collect())
}

/// The head of each drop that has left the sheet of `impact`, with the number that a note hides it by.
pub fn drops(subject: &Subject, impact: &Impact) -> Vec<(usize, Circle)> {
    let launch = Launch::of(impact, subject.scene, subject.frame);
    commas(&launch, &Surroundings::of(&launch, subject), |beads| beads.free)
        .iter()
        .map(|(number, drop)| (*number, drop.head()))
        .collect()
}

fn commas(launch: &Launch, round: &Surroundings, wanted: fn(Beads) -> Numbered) -> Numbered {
    let of_half = |half| {
        let pattern = Pattern::of(launch, half);
        wanted(beads::of(&Flight::new(launch, half, &pattern, round), &pattern))
    };
    Half::BOTH.into_iter().filter(|_| launch.is_shown()).flat_map(of_half).collect()
}

/// The splash of `impact`, and the small ones of its drops, each if it shows now.
fn with_landings(impact: &Impact, subject: &Subject, planes: &Planes) -> Vec<(Launch, Surroundings)> {
    let mut launch = Launch::of(impact, subject.scene, subject.frame);
    launch.is_smothered = subject.now.impacts.iter().any(|other| Column::is_smothered_by(&launch, other));
    let landings = Vec::from_iter(
        launch.landings().iter().map(|it| Launch::of(it, subject.scene, subject.frame)).filter(Launch::is_shown),
    );
    if !launch.is_shown() && landings.is_empty() {
        return Vec::new();
    }
    let round = Surroundings::of(&launch, subject);
    // Where a glass has moved on, or a pool has drained, what is left of its splash dissolves.
    let pool = round.ground.as_ref().filter(|ground| !ground.is_crest);
    let footing = pool.map_or(1.0, |ground| ground.footing(0.5 * launch.width));
    launch.dissolved = launch.dissolved.max(1.0 - footing);
    let settled = |mut landing: Launch| {
        let aside = (Point::from((landing.impact.at[0], landing.impact.at[1]))
            - Point::from((impact.at[0], impact.at[1])))
        .dot(launch.across());
        // Its own rim must keep inside the walls too.
        let rim = landing.rim_radius().copysign(aside);
        let (fitted, height) = round.fit(round.fit(aside + rim, 0.0).0 - rim, 0.0);
        landing.foot += launch.across() * (fitted - aside) + launch.up * height;
        landing.height *= round.ground.as_ref().map_or(1.0, |ground| ground.support(fitted));
        (round.warp.carried(landing), Surroundings::default())
    };
    // From above, a drop may come down past the edge of its pool. A placed splash needs no pool.
    let is_on_plane = |landing: &Launch| {
        impact.is_placed || landing.perspective.is_side_view() || planes.level_at(landing.foot).is_some()
    };
    let mut all = Vec::from_iter(landings.into_iter().filter(is_on_plane).map(settled));
    all.push((launch, round));
    all.retain(|(launch, _)| launch.is_shown());
    all
}

/// The stacks of its far half, its column and its near half.
fn sides(launch: &Launch, planes: &Planes) -> [Stack; 3] {
    let (depth, is_from_above) = (launch.impact.depth, !launch.perspective.is_side_view());
    match launch.impact.kind {
        _ if planes.is_in_china(&launch.impact) => [Stack::Back, Stack::Middle, Stack::Middle],
        _ if depth > 0.0 && is_from_above => [Stack::Front; 3],
        _ if depth < 0.0 => [Stack::Back; 3],
        // With no collar to hide its foot, it rises from behind the liquid.
        _ if launch.is_small() && !is_from_above => [Stack::Back; 3],
        // Its near half covers the line of the crest that it rises from.
        ImpactKind::Surge => [Stack::Back, Stack::Back, Stack::Middle],
        ImpactKind::Plunge | ImpactKind::Splat => [Stack::Back, Stack::Front, Stack::Front],
    }
}

#[cfg(test)]
mod tests;

//! A splash's part in paint: points that strokes ride with, and painted drops in its own colours.

use kurbo::{Circle, Point};

use super::column::Column;
use super::comma::Comma;
use super::flight::Flight;
use super::paint::{Coat, Palette};
use super::pattern::Pattern;
use super::surroundings::Surroundings;
use super::{Half, Launch};
use crate::look::cel::brush::Teardrop;
use crate::look::cel::dials::Dials;
use crate::look::cel::painted::drops::in_flight;
use crate::look::painted::{Tracer, Tracers};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Layer, Subject};
use crate::scene::style::Style;
use crate::take::impact::Impact;

settings! {
    TRACERS: TracerSettings {
        /// Across a half of the sheet and up it, and the places in its pattern that they run between.
        counts: [u32; 2] = [25, 14],
        heights: Lerp = Lerp(0.04, 1.12),
        /// By its height over the surface, in the splash's.
        aloft: Smoothstep = Smoothstep(0.0, 0.05),
        /// By the splash's age in lives: nothing is left of its sheet to ride with.
        lasting: Smoothstep = Smoothstep(1.9, 1.5),
    }
}

/// The points of a painted drop's spine.
const SPINE_POINTS: u32 = 6;

pub fn tracers(subject: &Subject, impact: &Impact) -> Tracers {
    let launch = Launch::of(impact, subject.scene, subject.frame);
    if !launch.is_shown() {
        return Tracers::default();
    }
    let (round, [columns, rows]) = (Surroundings::of(&launch, subject), TRACERS.counts);
    let part = |step: u32, count: u32| f64::from(step) / f64::from(count - 1);
    let of_half = |half| {
        let pattern = Pattern::of(&launch, half);
        let flight = Flight::new(&launch, half, &pattern, &round);
        let now = flight.moment(launch.age());
        let tracer = |index: u32| {
            let at =
                Point::new(2.0 * part(index % columns, columns) - 1.0, TRACERS.heights.at(part(index / columns, rows)));
            let place = flight.place(at, now);
            let aloft = TRACERS.aloft.at(place.height / launch.height) * TRACERS.lasting.at(launch.age());
            Tracer { at: place.drawn, aloft }
        };
        (0..columns * rows).map(tracer).collect()
    };
    let column = Column::of(&launch, &round).map(|column| {
        let stem = (0..rows).map(|row| column.on_stem(part(row, rows), 0.0));
        stem.chain(column.drops().map(|drop| drop.head().center)).map(|at| Tracer { at, aloft: 1.0 }).collect()
    });
    [of_half(Half::Near), column.unwrap_or_default(), of_half(Half::Far)]
}

/// The head of each drop that has left the sheet or the column, with the number that it is rubbed out by.
pub fn drops(subject: &Subject, impact: &Impact) -> Vec<(usize, Circle)> {
    let launch = Launch::of(impact, subject.scene, subject.frame);
    let round = Surroundings::of(&launch, subject);
    let column = Column::of(&launch, &round).into_iter().flat_map(|column| column.drops().map(|drop| drop.head()));
    super::drops(subject, impact).into_iter().chain((Column::FIRST_DROP..).zip(column)).collect()
}

/// Those of the subject's painted drops that fly with a splash.
pub fn layers(subject: &Subject, style: &Style, dials: &Dials) -> Vec<Layer> {
    let mut flying =
        Vec::from_iter(in_flight(subject, dials, true).into_iter().filter_map(|(it, shape)| Some((it.splash?, shape))));
    flying.sort_by_key(|(impact, _)| impact.id);
    let of_splash = |drops: &[(Impact, Teardrop)]| {
        let launch = Launch::of(&drops[0].0, subject.scene, subject.frame);
        let commas = Vec::from_iter(drops.iter().map(|(_, drop)| comma(drop)));
        let mut coat = Coat::of(commas.iter().map(Comma::polygon).collect(), &launch, dials, |_| 1.0);
        coat.add_glints(commas.iter().map(Comma::head), dials);
        coat.layers("near splash drops", true, &Palette::of(style, &launch))
    };
    flying.chunk_by(|one, next| one.0.id == next.0.id).flat_map(of_splash).collect()
}

fn comma(drop: &Teardrop) -> Comma {
    // A comma's tail is measured from the edge of its head.
    let tail = drop.tail * (1.0 - (drop.radius / drop.tail.length()).powi(2)).max(0.0).sqrt();
    let places = (0..SPINE_POINTS).map(|step| f64::from(step) / f64::from(SPINE_POINTS - 1));
    let spine = places.map(|t| drop.head + tail * t + drop.bend * (t * t)).collect();
    Comma { spine, radius: drop.radius, waist: 0.0, is_tail: true }
}

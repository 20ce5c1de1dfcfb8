//! Random scenes and edits, made from the parts of the scene that has every kind of element.

use std::sync::Arc;

use kurbo::{BezPath, Point, Vec2};

use super::*;
use crate::edit::Edit;
use crate::edit::history::History;
use crate::edit::keying::Moment;
use crate::edit::reshape::PosedMut;
use crate::geom::path::Path;
use crate::scene::channel::{ChannelMut, ValueMut};
use crate::scene::look::LookKind;
use crate::scene::{Edge, Frame};

/// Ranges up to this wide are dials, which are tried to their ends.
const DIAL: f64 = 20.0;

pub fn every_kind() -> Scene {
    Scene { frozen: None, ..parse(EVERY_KIND).unwrap() }
}

/// The history of a scene that has the pool and about a third of the rest, somewhat changed.
pub fn random_scene(dice: &mut Dice) -> History {
    let mut history = History::new(every_kind());
    for index in (1..history.settled().elements.len()).rev().filter(|_| !dice.one_in(3)) {
        attempt(&mut history, |scene| drop(scene.elements.remove(index)));
    }
    (0..8).for_each(|_| _ = edit_at_random(&mut history, dice));
    History::new(Arc::unwrap_or_clone(history.settled().clone()))
}

/// Says whether the change was allowed, and changed anything.
fn attempt(history: &mut History, change: impl FnOnce(&mut Scene)) -> bool {
    Edit::new("", history.settled(), change).into_iter().for_each(|edit| history.propose(edit));
    history.commit()
}

pub fn edit_at_random(history: &mut History, dice: &mut Dice) -> bool {
    let before = history.evaluated_settled().clone();
    attempt(history, |scene| {
        let frame = 1 + dice.below(scene.canvas.frames as usize) as Frame;
        let moment = Moment { frame, key_from: dice.one_in(2).then_some(frame - 3) };
        let (span, start) = ([frame, frame + dice.below(6) as Frame], scene.start());
        let (count, chosen) = (scene.elements.len(), dice.below(scene.elements.len()));
        let (element, other) = (scene.elements[chosen].id.clone(), scene.elements[dice.below(count)].id.clone());
        match dice.below(24) {
            0 | 1 => {
                let parts = every_kind();
                let added = scene.merge(&parts.excerpt(&[dice.pick(&parts.elements).id].into()));
                scene.retime(&added, &[].into(), |own| own + frame - start);
            }
            2 if count > 1 => drop(scene.elements.remove(chosen)),
            3 => PosedMut::new(&mut scene.elements[chosen], &before).shift(moment, 0.3 * (place(dice) - place(dice))),
            4 => PosedMut::new(&mut scene.elements[chosen], &before).turn_and_scale(
                moment,
                place(dice),
                dice.within(-40.0..=40.0),
                dice.within(0.6..=1.6),
            ),
            5 => scene.elements[chosen].mirror(Point::new(160.0, 90.0), dice.one_in(2)),
            6 => scene.elements[chosen].set_span(span, start),
            7 => scene.elements[chosen].common.muted ^= true,
            8 => scene.retime(&[element].into(), &[].into(), |frame| frame + 2),
            9 => scene.reorder(&element, dice.below(count)),
            10 => scene.elements[chosen].common.attach = Some(other),
            11 => scene.materials[0].look.kind = dice.pick(&LookKind::ALL),
            12 => match dice.below(4) {
                0 => scene.world.preroll = dice.below(3) as u32,
                1 => scene.world.edges.bottom = dice.pick(&[Edge::Wall, Edge::Open]),
                2 => {
                    (scene.world.cell, scene.world.particles_per_cell) =
                        (dice.within(6.0..=14.0), 1 + dice.below(6) as u32)
                }
                _ => scene.world.seed += 1,
            },
            _ => {
                let mut channels = scene.channels_mut(&dice.pick(&scene.owners()));
                if !channels.is_empty() {
                    change_channel(channels.swap_remove(dice.below(channels.len())), moment, dice);
                }
            }
        }
    })
}

fn change_channel(ChannelMut { spec, value }: ChannelMut, moment: Moment, dice: &mut Dice) {
    let range = spec.range.clone();
    let (low, high) = (*range.start(), *range.end());
    match value {
        ValueMut::Number(number) => {
            let (any, near) = (dice.within(range), number.first() * dice.within(0.0..=2.0) + dice.within(-9.0..=9.0));
            number.set(
                moment,
                if high - low <= DIAL { dice.pick(&[low, any, any, high]) } else { near.clamp(low, high) },
            );
        }
        ValueMut::Pair(pair) => {
            let by = Vec2::new(dice.within(-60.0..=60.0), dice.within(-60.0..=60.0));
            pair.set(moment, [pair.first()[0] + by.x, pair.first()[1] + by.y].map(|part| part.clamp(low, high)));
        }
        ValueMut::Path(path) => path.set(moment, scribble(dice)),
    }
}

fn place(dice: &mut Dice) -> Point {
    Point::new(dice.within(-20.0..=340.0), dice.within(-20.0..=200.0))
}

/// It may cross itself, leave the canvas, or enclose nothing.
fn scribble(dice: &mut Dice) -> Path {
    let (start, reach, mut curves) = (place(dice), dice.pick(&[0.01, 0.3, 0.3, 1.0]), BezPath::new());
    curves.move_to(start);
    for _ in 0..=dice.below(4) {
        let [to, handle] = [place(dice), place(dice)].map(|point| start.lerp(point, reach));
        if dice.one_in(2) { curves.line_to(to) } else { curves.quad_to(handle, to) }
    }
    if !dice.one_in(3) {
        curves.close_path();
    }
    Path::rounded(&curves)
}

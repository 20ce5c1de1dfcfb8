//! Random scenes and edits, made from the parts of the scene that has every kind of element.

use std::sync::Arc;

use kurbo::{BezPath, Point, Vec2};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::parse;
use crate::edit::Edit;
use crate::edit::history::History;
use crate::edit::keying::Moment;
use crate::edit::reshape::PosedMut;
use crate::geom::path::Path;
use crate::scene::channel::{ChannelMut, ValueMut};
use crate::scene::kinds::Kind;
use crate::scene::look::LookKind;
use crate::scene::palette::Ready;
use crate::scene::{Canvas, Depth, Edge, Frame, MaterialKind, Scene, Side, Swell};

/// Ranges up to this wide are dials, which are tried to their ends.
const DIAL: f64 = 20.0;

pub fn every_kind() -> Scene {
    parse(include_str!("../../tests/every-kind.plash")).unwrap()
}

/// A scene that has the pool and about a third of the rest, somewhat changed.
#[derive(Clone, Debug)]
pub struct RandomScene {
    /// For each element after the pool.
    kept: Vec<bool>,
    edits: Vec<RandomEdit>,
}

pub fn random_scene() -> impl Strategy<Value = RandomScene> {
    let kept = vec(proptest::bool::weighted(1.0 / 3.0), every_kind().elements.len() - 1);
    (kept, vec(random_edit(), 0..14)).prop_map(|(kept, edits)| RandomScene { kept, edits })
}

impl RandomScene {
    pub fn build(&self) -> Arc<Scene> {
        let mut history = History::new(every_kind());
        for index in (0..self.kept.len()).rev().filter(|&index| !self.kept[index]) {
            attempt(&mut history, |scene| drop(scene.elements.remove(index + 1)));
        }
        self.edits.iter().for_each(|edit| _ = edit.apply(&mut history));
        history.settled().clone()
    }

    pub fn history(&self) -> History {
        History::new(Arc::unwrap_or_clone(self.build()))
    }
}

/// Says whether the change was allowed, and changed anything.
fn attempt(history: &mut History, change: impl FnOnce(&mut Scene)) -> bool {
    Edit::new("", history.settled(), change).into_iter().for_each(|edit| history.propose(edit));
    history.commit()
}

#[derive(Clone, Debug)]
pub struct RandomEdit {
    frame: Index,
    auto_key: bool,
    element: Index,
    action: Action,
}

#[derive(Clone, Debug)]
enum Action {
    Mute,
    Add(Index),
    Remove,
    Shift(Vec2),
    TurnAndScale(Point, f64, f64),
    Mirror(bool),
    Last(Frame),
    Delay,
    Reorder(Index),
    Attach(Index),
    Look(LookKind),
    Repaint(Index),
    ChangeKind(Index, MaterialKind),
    RemoveMaterial(Index),
    Preroll(u32),
    Floor(Edge),
    Sea(Option<Side>),
    Tilt(f64),
    Depth([f64; 2]),
    Grid(f64, u32),
    Reseed,
    Set { owner: Index, channel: Index, to: NewValue },
}

/// One for each type of channel.
#[derive(Clone, Debug)]
struct NewValue {
    /// The fraction of the way along a dial.
    dial: f64,
    factor: f64,
    step: [f64; 2],
    path: Path,
}

pub fn random_edit() -> impl Strategy<Value = RandomEdit> {
    let index = any::<Index>;
    let dial = prop_oneof![1 => Just(0.0), 2 => 0.0..1.0, 1 => Just(1.0)];
    let value = (dial, 0.0..2.0, [-60.0..60.0, -60.0..60.0], scribble());
    let value = value.prop_map(|(dial, factor, step, path)| NewValue { dial, factor, step, path });
    let action = prop_oneof![
        4 => Just(Action::Mute),
        8 => index().prop_map(Action::Add),
        4 => Just(Action::Remove),
        4 => (place(), place()).prop_map(|(from, to)| Action::Shift(0.3 * (to - from))),
        4 => (place(), -40.0..40.0, 0.6..1.6).prop_map(|(pivot, turn, scale)| Action::TurnAndScale(pivot, turn, scale)),
        4 => any::<bool>().prop_map(Action::Mirror),
        4 => (0..6).prop_map(Action::Last),
        4 => Just(Action::Delay),
        4 => index().prop_map(Action::Reorder),
        4 => index().prop_map(Action::Attach),
        4 => select(LookKind::ALL.to_vec()).prop_map(Action::Look),
        10 => index().prop_map(Action::Repaint),
        1 => (index(), select(MaterialKind::ALL.to_vec())).prop_map(|(which, kind)| Action::ChangeKind(which, kind)),
        1 => index().prop_map(Action::RemoveMaterial),
        1 => (0..3_u32).prop_map(Action::Preroll),
        1 => select(vec![Edge::Wall, Edge::Open]).prop_map(Action::Floor),
        2 => select(vec![None, Some(Side::Left), Some(Side::Right)]).prop_map(Action::Sea),
        4 => prop_oneof![0.0..Canvas::MAX_TILT, Just(Canvas::MAX_TILT)].prop_map(Action::Tilt),
        3 => [-200.0..200.0, -200.0..200.0].prop_map(Action::Depth),
        1 => (6.0..14.0, 1..7_u32).prop_map(|(cell, count)| Action::Grid(cell, count)),
        1 => Just(Action::Reseed),
        44 => (index(), index(), value).prop_map(|(owner, channel, to)| Action::Set { owner, channel, to }),
    ];
    let parts = (index(), any::<bool>(), index(), action);
    parts.prop_map(|(frame, auto_key, element, action)| RandomEdit { frame, auto_key, element, action })
}

impl RandomEdit {
    /// Says whether it was allowed, and changed anything.
    pub fn apply(&self, history: &mut History) -> bool {
        let before = history.evaluated_settled().clone();
        attempt(history, |scene| {
            let (frame, start) = (1 + self.frame.index(scene.canvas.frames as usize) as Frame, scene.start());
            let moment = Moment { frame, key_from: self.auto_key.then_some(frame - 3) };
            let (count, chosen) = (scene.elements.len(), self.element.index(scene.elements.len()));
            let (id, element) = (before.elements[chosen].id.clone(), &mut scene.elements[chosen]);
            match self.action.clone() {
                Action::Mute => element.common.muted ^= true,
                Action::Add(part) => {
                    let parts = every_kind();
                    let added = scene.merge(&parts.excerpt(&[part.get(&parts.elements).id.clone()].into()));
                    scene.retime(&added, &[].into(), |own| own + frame - start);
                }
                Action::Remove => scene.elements.retain(|element| element.id != id || count == 1),
                Action::Shift(by) => PosedMut::new(element, &before).shift(moment, by),
                Action::TurnAndScale(pivot, turn, scale) => {
                    PosedMut::new(element, &before).turn_and_scale(moment, pivot, turn, scale);
                }
                Action::Mirror(across) => element.mirror(Point::new(160.0, 90.0), across),
                Action::Last(frames) => element.set_span([frame, frame + frames], start),
                Action::Delay => scene.retime(&[id].into(), &[].into(), |frame| frame + 2),
                Action::Reorder(place) => scene.reorder(&id, place.index(count)),
                Action::Attach(other) => element.common.attach = Some(other.get(&before.elements).id.clone()),
                Action::Look(kind) => scene.materials[chosen % before.materials.len()].look.kind = kind,
                Action::Repaint(ready) => {
                    let material = ready.get(Ready::all()).fitted_to(scene);
                    let mut round = before.elements.iter().cycle().skip(chosen).take(count);
                    let next = round.find(|element| element.kind.can_be_made_of(&material));
                    scene.repaint(&next.map(|element| element.id.clone()).into_iter().collect(), &material);
                }
                Action::ChangeKind(which, kind) => scene.change_material_kind(which.index(scene.materials.len()), kind),
                Action::RemoveMaterial(which) => scene.remove_material(which.index(scene.materials.len())),
                Action::Preroll(frames) => scene.world.preroll = frames,
                Action::Floor(edge) => scene.world.edges.bottom = edge,
                Action::Sea(swell) => {
                    (scene.world.edges.left, scene.world.edges.right) = (Edge::Sea, Edge::Sea);
                    scene.world.swell = swell.map(|from| Swell { from, ..Swell::default() });
                }
                Action::Tilt(degrees) => scene.canvas.tilt = degrees,
                Action::Depth(ends) => {
                    for element in &mut scene.elements {
                        if let Kind::Emitter(emitter) = &mut element.kind {
                            emitter.depth = Some(Depth::from_ends(ends));
                        }
                    }
                }
                Action::Grid(cell, count) => (scene.world.cell, scene.world.particles_per_cell) = (cell, count),
                Action::Reseed => scene.world.seed += 1,
                Action::Set { owner, channel, to } => {
                    let mut channels = scene.channels_mut(owner.get(&before.owners()));
                    if !channels.is_empty() {
                        to.set(channels.swap_remove(channel.index(channels.len())), moment);
                    }
                }
            }
        })
    }
}

impl NewValue {
    fn set(self, ChannelMut { spec, value }: ChannelMut, moment: Moment) {
        let (low, high) = spec.range.clone().into_inner();
        match value {
            ValueMut::Number(number) => {
                let (dial, near) = (low + (high - low) * self.dial, number.first() * self.factor + 0.15 * self.step[0]);
                number.set(moment, if high - low <= DIAL { dial } else { near }.clamp(low, high));
            }
            ValueMut::Pair(pair) => {
                pair.set(moment, [0, 1].map(|axis| (pair.first()[axis] + self.step[axis]).clamp(low, high)));
            }
            ValueMut::Path(path) => path.set(moment, self.path),
        }
    }
}

fn place() -> impl Strategy<Value = Point> {
    (-20.0..340.0, -20.0..200.0).prop_map(|(x, y)| Point::new(x, y))
}

/// It may cross itself, leave the canvas, or enclose nothing.
fn scribble() -> impl Strategy<Value = Path> {
    let segments = vec((place(), proptest::option::of(place())), 1..5);
    let parts = (place(), select(vec![0.3, 0.3, 1.0, 0.01]), segments, proptest::bool::weighted(2.0 / 3.0));
    parts.prop_map(|(start, reach, segments, is_closed)| {
        let mut curves = BezPath::new();
        curves.move_to(start);
        for (to, handle) in segments {
            match handle {
                Some(handle) => curves.quad_to(start.lerp(handle, reach), start.lerp(to, reach)),
                None => curves.line_to(start.lerp(to, reach)),
            }
        }
        if is_closed {
            curves.close_path();
        }
        Path::rounded(&curves)
    })
}

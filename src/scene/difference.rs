//! Which frames of a take an edit spoils, worked out by comparing the two scenes.

use kurbo::BezPath;

use super::attach::Solidity;
use super::channel::{Channel, ChannelMut, Channels, Value, ValueMut};
use super::element::Element;
use super::keys::{Keyable, Keyed};
use super::kinds::Kind;
use super::rig::skin::AT_REST;
use super::{Frame, Scene};

/// The first frame whose record may differ between the takes of two scenes; `None` if they are the same take.
pub fn first_spoiled(before: &Scene, after: &Scene) -> Option<Frame> {
    let start = before.start().min(after.start());
    let frame_of = |scene: &Scene| (scene.canvas.width, scene.canvas.height, scene.canvas.fps, scene.liquids.len());
    let (mut world, other_world) = (before.world.clone(), after.world.clone());
    let gravity = reconcile(world.channels_mut(), other_world.channels(), start);
    if world != other_world || frame_of(before) != frame_of(after) {
        return Some(start);
    }
    let liquids = before.liquids.iter().zip(&after.liquids);
    let liquids = liquids.map(|(one, other)| {
        let mut dials = super::Liquid { look: other.look.clone(), ..one.clone() };
        reconcile(dials.channels_mut(), other.channels(), start)
    });
    let motion = liquids.chain([gravity]).flatten().map(|frame| frame + 1);
    let acting = |scene: &Scene, like: &Element| scene.element(&like.id).and_then(|element| essence(scene, element));
    let added = after.elements.iter().filter(|element| before.element(&element.id).is_none());
    let elements = before.elements.iter().chain(added).filter_map(|element| {
        match (acting(before, element), acting(after, element)) {
            (Some(one), Some(other)) => element_difference(one, other, start),
            (one, other) => one.or(other).map(|element| first_effect(&element, start)),
        }
    });
    let added = after.elements.iter().filter(|element| before.element(&element.id).is_none());
    let has_riders = before.needs_mounting() || after.needs_mounting();
    let carried = before.elements.iter().chain(added).filter(|_| has_riders).filter_map(|mover| {
        let moved = mover_difference(before.element(&mover.id), after.element(&mover.id), start)?;
        let spoiled = |scene: &Scene| {
            let others = scene
                .moved_by(&mover.id)
                .into_iter()
                .filter(|id| *id != mover.id || matches!(mover.kind, Kind::Skin(_)));
            let acting = others.filter_map(|id| essence(scene, scene.element(&id)?));
            // What appears on the frame of a change shows it at once.
            acting.map(|it| if moved > it.span(start)[0] + 1 { moved } else { first_effect(&it, start) }).min()
        };
        [before, after].into_iter().filter_map(spoiled).min()
    });
    let spoiled = motion.chain(elements).chain(carried).min()?;
    // A body fills only the room that solids leave it on the frame that it appears on.
    let appears = |element: &Element| matches!(element.kind, Kind::Body(_)) && element.span(start)[0] == spoiled - 1;
    let is_refilled = before.elements.iter().any(appears) && solids(before, spoiled - 1) != solids(after, spoiled - 1);
    Some(spoiled - Frame::from(is_refilled))
}

/// The outline of each solid on `frame`, its thickness, and whether it is filled.
fn solids(scene: &Scene, frame: Frame) -> Vec<(BezPath, Option<f64>, bool)> {
    let solid = |element: &Element| {
        let Solidity { thickness, filled } = element.kind.solidity().filter(|_| element.is_active(frame))?;
        Some((element.outline(&scene.canvas, frame), thickness.map(|keyed| keyed.within(frame, 0.0)), filled))
    };
    scene.elements.iter().filter_map(solid).collect()
}

/// The first frame that a change to a carrier, a goal or a blend shape may spoil through what it moves.
fn mover_difference(one: Option<&Element>, other: Option<&Element>, start: Frame) -> Option<Frame> {
    let as_mover = |element: &Element| {
        let mut element = element.clone();
        (element.common.name, element.common.locked) = (String::new(), false);
        element.kind.forget_look();
        match element.kind {
            Kind::Goal(_) | Kind::Morph(_) | Kind::Float(_) => (!element.common.muted).then_some(element),
            // These carry whether they act or not.
            Kind::Bone(_) | Kind::Skin(_) | Kind::Obstacle(_) => {
                (element.common.active, element.common.muted) = (None, false);
                Some(element)
            }
            _ => None,
        }
    };
    let at_rest = |it: &Element| (it.own_placement(AT_REST, 0.0), it.kind.path().map(|path| path.first().clone()));
    match (one.and_then(as_mover), other.and_then(as_mover)) {
        (Some(one), Some(other)) if one == other => None,
        // What a float carries waits where the float will be placed.
        (Some(Element { kind: Kind::Float(_), .. }), _) | (_, Some(Element { kind: Kind::Float(_), .. })) => {
            Some(start)
        }
        (Some(one), Some(other))
            if matches!(one.kind, Kind::Bone(_) | Kind::Skin(_)) && at_rest(&one) != at_rest(&other) =>
        {
            Some(start)
        }
        (Some(one), Some(other)) => element_difference(one, other, start),
        (one, other) => one.or(other).map(|element| first_effect(&element, start)),
    }
}

/// The element as the take sees it: no names, and nothing that only shows in the picture or the app.
fn essence(scene: &Scene, element: &Element) -> Option<Element> {
    let mut element = element.clone();
    (element.common.name, element.common.locked) = (String::new(), false);
    if let Some(Some(name)) = element.kind.liquid_mut() {
        *name = format!("{:?}", scene.liquid_index(name));
    }
    element.kind.forget_look();
    (!element.common.muted && element.kind.acts()).then_some(element)
}

fn first_effect(element: &Element, start: Frame) -> Frame {
    element.span(start)[0] + Frame::from(!element.kind.shows_at_once())
}

fn element_difference(mut one: Element, other: Element, start: Frame) -> Option<Frame> {
    if one == other {
        return None;
    }
    let from_the_first = first_effect(&one, start).min(first_effect(&other, start));
    let ([first, last], [other_first, other_last]) = (one.span(start), other.span(start));
    let same_pivot = one.pivot(first, 0.0) == other.pivot(first, 0.0);
    let keyed = reconcile(one.channels_mut(), other.channels(), first);
    one.common.active = other.common.active;
    if one != other || first != other_first || !same_pivot {
        return Some(from_the_first);
    }
    if matches!(one.kind, Kind::Body(_)) {
        return keyed.filter(|&frame| frame == first);
    }
    if one.kind.shows_at_once() && keyed == Some(first) {
        return keyed;
    }
    let ending = (last != other_last).then(|| last.min(other_last) + 1);
    keyed.into_iter().chain(ending).min().map(|frame| frame + 1)
}

/// Makes matching channels equal, and returns the first frame after which they differed.
fn reconcile(ones: Vec<ChannelMut>, others: Vec<Channel>, from: Frame) -> Option<Frame> {
    fn adopt<T: Keyable>(one: &mut Keyed<T>, other: &Keyed<T>, from: Frame) -> Option<Frame> {
        std::mem::replace(one, other.clone()).first_difference(other, from)
    }
    let matching = ones.into_iter().zip(others).filter(|(one, other)| one.spec.name == other.spec.name);
    let differences = matching.filter_map(|(one, other)| match (one.value, other.value) {
        (ValueMut::Number(one), Value::Number(other)) => adopt(one, other, from),
        (ValueMut::Pair(one), Value::Pair(other)) => adopt(one, other, from),
        (ValueMut::Path(one), Value::Path(other)) => adopt(one, other, from),
        _ => None,
    });
    differences.min()
}

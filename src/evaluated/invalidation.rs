//! Which frames an edit invalidates, worked out by comparing the two scenes.

use std::collections::BTreeMap;

use kurbo::BezPath;

use super::Evaluated;
use super::key_poses::KeyPose;
use super::posed::Posed;
use super::skin::AT_REST;
use crate::scene::channel::{Channel, ChannelMut, Channels, Value, ValueMut};
use crate::scene::element::{Element, ElementId};
use crate::scene::fields::Solidity;
use crate::scene::keys::{Keyable, Keyed};
use crate::scene::kinds::Kind;
use crate::scene::limits::MAX_MATERIALS;
use crate::scene::{Frame, Scene};

/// The first frame whose record may differ between the takes of two scenes; `None` if they are the same take.
pub fn first_invalidated(before: &Scene, after: &Scene) -> Option<Frame> {
    let (before, after) = (&before.simulated(), &after.simulated());
    let start = before.start().min(after.start());
    let mut versions: BTreeMap<&ElementId, [Option<&Element>; 2]> = BTreeMap::new();
    for (side, scene) in [before, after].into_iter().enumerate() {
        scene.elements.iter().for_each(|element| versions.entry(&element.id).or_default()[side] = Some(element));
    }
    versions.retain(|_, [one, other]| one != other);

    let directly = versions.values().filter_map(|pair| difference(pair.map(|it| it.filter(|it| acts(it))), start));
    let through_others = versions.iter().filter_map(|(&id, &pair)| {
        let moved = mover_difference(pair, start)?;
        [before, after].into_iter().filter_map(|scene| first_moved_by(scene, id, moved, start)).min()
    });
    let overall = [settings_difference(before, after, start), pose_difference(before, after)];
    let materials = (0..MAX_MATERIALS).filter_map(|index| material_difference([before, after], index));
    let first = overall.into_iter().flatten().chain(materials).chain(directly).chain(through_others).min()?;
    // A body fills only the room that solids leave it on the frame that it appears on. One of gas reads the whole
    // stage of that frame.
    let appears = |element: &&Element| matches!(element.kind, Kind::Body(_)) && element.span(start)[0] == first - 1;
    let mut appearing = before.elements.iter().filter(appears);
    let is_refilled = appearing.clone().any(|body| before.material_of(&body.kind).is_gas())
        || appearing.next().is_some() && solids(before, first - 1) != solids(after, first - 1);
    Some(first - Frame::from(is_refilled))
}

/// The first frame whose picture may differ between two scenes, on either clock; `None` if none does.
pub fn first_changed_picture(before: &Scene, after: &Scene) -> Option<Frame> {
    if before.drawn() != after.drawn() {
        return Some(Frame::MIN);
    }
    // A retime or a loop may show any frame of the take on any frame of the output.
    let runs_straight = after.notes.retime.is_none() && !after.export.looped;
    first_invalidated(before, after).map(|frame| if runs_straight { frame } else { Frame::MIN })
}

/// All but the elements and the materials, compared whole once their keys are accounted for.
fn settings_difference(before: &Scene, after: &Scene, start: Frame) -> Option<Frame> {
    let [mut one, other] =
        [before, after].map(|scene| Scene { elements: Vec::new(), materials: Vec::new(), ..scene.clone() });
    let keyed =
        other.owners().into_iter().filter_map(|it| reconcile(one.channels_mut(&it), other.channels(&it), start));
    let keyed = keyed.min();
    if one == other { keyed.map(|frame| frame + 1) } else { Some(start) }
}

/// A material counts only from its debut.
fn material_difference(scenes: [&Scene; 2], index: usize) -> Option<Frame> {
    match scenes.map(|scene| Some((scene.debut(index)?, scene.materials[index].clone()))) {
        [Some((debut, mut one)), Some((other_debut, other))] => {
            let first = debut.min(other_debut);
            let keyed = reconcile(one.channels_mut(), other.channels(), first);
            let changed = keyed.into_iter().chain((debut != other_debut).then_some(first)).min();
            if one == other { changed.map(|frame| frame + 1) } else { Some(first) }
        }
        [one, other] => one.or(other).map(|(debut, _)| debut + 1),
    }
}

/// Poses are compared as the take sees them, since each starts from the one before, and from where it is carried to.
fn pose_difference(before: &Scene, after: &Scene) -> Option<Frame> {
    if !before.elements.iter().chain(&after.elements).any(is_pose) {
        return None;
    }
    let scenes = [before, after].map(|scene| Evaluated::new(scene.clone()));
    let [one, other] = scenes.each_ref().map(Evaluated::key_poses);
    let changed =
        one.iter().filter(|pose| !other.contains(pose)).chain(other.iter().filter(|pose| !one.contains(pose)));
    changed.map(KeyPose::first_effect).min()
}

fn is_pose(element: &Element) -> bool {
    matches!(element.kind, Kind::Pose(_))
}

/// The first frame on which the take feels that the element `id` moves others differently from frame `moved` on.
fn first_moved_by(scene: &Scene, id: &ElementId, moved: Frame, start: Frame) -> Option<Frame> {
    let moved_elements = scene.moved_by(id).into_iter().filter_map(|id| scene.element(&id));
    let acting = moved_elements.filter(|it| acts(it) && (it.id != *id || matches!(it.kind, Kind::Skin(_))));
    // What appears on the frame of a change shows it at once.
    acting.map(|it| if moved > it.span(start)[0] + 1 { moved } else { first_effect(it, start) }).min()
}

/// The outline of each solid on `frame`, its thickness, and whether it is filled.
fn solids(scene: &Scene, frame: Frame) -> Vec<(BezPath, Option<f64>, bool)> {
    let solid = |element: Posed| {
        let Solidity { thickness, filled } = element.kind.solidity().filter(|_| element.is_active(frame))?;
        Some((element.outline(frame), thickness.map(|keyed| keyed.within(frame, 0.0)), filled))
    };
    Evaluated::new(scene.clone()).posed_elements().filter_map(solid).collect()
}

/// The first frame that a change to an element may invalidate through what it carries or poses.
fn mover_difference(versions: [Option<&Element>; 2], start: Frame) -> Option<Frame> {
    let as_mover = |element: &Element| {
        let mut element = element.clone();
        // These carry whether they act or not.
        if matches!(element.kind, Kind::Bone(_) | Kind::Skin(_) | Kind::Obstacle(_)) {
            (element.common.active, element.common.muted) = (None, false);
        }
        (!element.common.muted).then_some(element)
    };
    let [one, other] = versions.map(|version| version.and_then(as_mover));
    let at_rest = |it: &Element| (it.own_placement(AT_REST, 0.0), it.kind.path().map(|path| path.first().clone()));
    let is_rebound = one.as_ref().zip(other.as_ref()).is_some_and(|(one, other)| {
        matches!(one.kind, Kind::Bone(_) | Kind::Skin(_)) && at_rest(one) != at_rest(other)
    });
    // What a float carries waits where the float will be placed.
    let is_float = one.iter().chain(&other).any(|element| matches!(element.kind, Kind::Float(_)));
    if one != other && (is_rebound || is_float) {
        Some(start)
    } else {
        difference([one.as_ref(), other.as_ref()], start)
    }
}

/// Whether it is in the take itself, and is compared by its own fields.
fn acts(element: &Element) -> bool {
    !element.common.muted && element.kind.acts() && !is_pose(element)
}

/// Between two versions of an element, either of which may be missing.
fn difference(versions: [Option<&Element>; 2], start: Frame) -> Option<Frame> {
    match versions {
        [Some(one), Some(other)] => element_difference(one.clone(), other.clone(), start),
        [one, other] => one.or(other).map(|element| first_effect(element, start)),
    }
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
    // A key at any frame turns a source that wells up into a tap, which is closed until then.
    let wells_up = |element: &Element| matches!(&element.kind, Kind::Source(source) if source.wells_up());
    let same_flow = wells_up(&one) == wells_up(&other);
    let keyed = reconcile(one.channels_mut(), other.channels(), first);
    one.common.active = other.common.active;
    if one != other || first != other_first || !same_pivot || !same_flow {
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

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn shot() -> Value {
        json!({ "format": 2, "materials": [{ "name": "ink" }], "elements": [
            { "id": 1, "kind": "stroke", "path": "M0 0 H90", "active": [9, 20], "material": "ink" },
            { "id": 2, "kind": "obstacle", "path": "M0 50 H90", "visible": true },
        ] })
    }

    fn read(document: &Value) -> Result<Scene, String> {
        Scene::from_json(&document.to_string(), "shot".as_ref()).map_err(|error| error.to_string())
    }

    /// The JSON pointer of each number and switch.
    fn settings(value: &Value, pointer: &str) -> Vec<String> {
        match value {
            Value::Object(fields) => {
                fields.iter().flat_map(|(name, it)| settings(it, &format!("{pointer}/{name}"))).collect()
            }
            Value::Array(items) => {
                items.iter().zip(0..).flat_map(|(it, at)| settings(it, &format!("{pointer}/{at}"))).collect()
            }
            Value::Number(_) | Value::Bool(_) => vec![pointer.into()],
            Value::String(_) | Value::Null => Vec::new(),
        }
    }

    #[test]
    fn every_setting_invalidates_the_take_unless_it_is_only_shown() {
        let scene = read(&shot()).unwrap();
        let (saved, mut tried) = (serde_json::to_value(&scene).unwrap(), 0);
        for pointer in settings(&saved, "") {
            let mut changed = saved.clone();
            let setting = changed.pointer_mut(&pointer).unwrap();
            *setting = setting.as_bool().map_or_else(|| json!(setting.as_f64().unwrap() * 2.0 - 1.0), |on| json!(!on));
            let Some(edited) = read(&changed).ok().filter(|edited| *edited != scene) else { continue };
            let is_shown = ["/look/", "/frames", "/visible"].iter().any(|part| pointer.contains(part));
            assert_eq!(first_invalidated(&scene, &edited).is_none(), is_shown, "{pointer}");
            tried += 1;
        }
        assert!(tried > 20, "{tried}");
    }

    #[test]
    fn a_material_invalidates_nothing_before_it_is_first_used() {
        let with = |materials: &[Value], first: Option<Frame>| {
            let mut document = shot();
            document["materials"].as_array_mut().unwrap().extend_from_slice(materials);
            let source =
                |first| json!({ "id": 3, "kind": "source", "at": [9, 9], "material": "new", "active": [first, 60] });
            document["elements"].as_array_mut().unwrap().extend(first.map(source));
            read(&document).unwrap()
        };
        let (plain, fire) = (with(&[], None), json!({ "name": "new", "kind": "fire" }));
        let [lit, thick] = [fire.clone(), json!({ "name": "new", "viscosity": 8 })].map(|new| with(&[new], Some(40)));
        let edits = [
            (&plain, with(std::slice::from_ref(&fire), None), None),
            (&plain, lit.clone(), Some(41)),
            (&plain, thick.clone(), Some(41)),
            (&lit, thick, Some(40)),
            (&lit, with(&[json!({ "name": "new", "kind": "fire", "swirl": 9 })], Some(40)), Some(41)),
            (&lit, with(&[json!({ "name": "new", "kind": "fire", "look": { "gas": { "size": 2 } } })], Some(40)), None),
            (&lit, with(&[json!({ "name": "spare" }), fire], Some(40)), Some(41)),
        ];
        for (before, after, first) in edits {
            assert_eq!([first_invalidated(before, &after), first_invalidated(&after, before)], [first; 2]);
        }
    }

    #[test]
    fn pictures_change_with_the_take_or_all_at_once() {
        let changed = |base: &Value, pointer: &str, value: Value| {
            let mut edited = base.clone();
            *edited.pointer_mut(pointer).unwrap() = value;
            first_changed_picture(&read(base).unwrap(), &read(&edited).unwrap())
        };
        assert_eq!(changed(&shot(), "/elements/0/path", json!("M0 0 H90")), None);
        assert_eq!(changed(&shot(), "/elements/0/path", json!("M0 0 H80")), Some(10));
        assert_eq!(changed(&shot(), "/elements/1/visible", json!(false)), Some(Frame::MIN));
        let mut looped = shot();
        looped["export"] = json!({ "loop": true });
        assert_eq!(changed(&looped, "/elements/0/path", json!("M0 0 H80")), Some(Frame::MIN));
    }
}

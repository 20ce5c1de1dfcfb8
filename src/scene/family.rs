//! Who carries whom, and keeping that whole as elements are attached, copied and removed.

use std::collections::{BTreeMap, BTreeSet};

use kurbo::Affine;

use super::attach::Attachment;
use super::element::{Element, ElementId};
use super::kinds::Kind;
use super::reshape::{pair, rounded, vector};
use super::{Frame, Scene};
use crate::geom::path::Path;
use crate::geom::similar;

impl Element {
    /// The ids of all the elements that it names.
    pub(super) fn references(&self) -> impl Iterator<Item = &ElementId> {
        self.carrier().into_iter().chain(self.driven_bone())
    }

    /// Points every reference at what `new` makes of its id, or at nothing.
    pub(super) fn redirect(&mut self, new: impl Fn(&ElementId) -> Option<ElementId>) {
        self.common.attach = self.carrier().and_then(&new).map(Attachment::new);
        if let Kind::Goal(goal) = &mut self.kind {
            goal.bone = goal.bone.as_ref().and_then(new);
        }
    }

    /// Hands it to `carrier`, or sets it free, and leaves it where it is on `frame`.
    pub fn attach_to(&mut self, carrier: Option<&Element>, frame: Frame) {
        let carriage = carrier.map_or(Affine::IDENTITY, |carrier| carrier.canvas_from_drawn(frame, 0.0));
        let change = carriage.inverse() * self.carriage(frame);
        self.common.attach = carrier.map(|carrier| Attachment::new(carrier.id.clone()));
        if change == Affine::IDENTITY {
            return;
        }
        let (pivot, common) = (self.pivot(frame, 0.0), &mut self.common);
        if let Kind::Bone(bone) = &mut self.kind {
            // Its limits and its skin are measured from the way that it was drawn, so that is what changes.
            bone.path.change_all(|path| Path::rounded(&(change * path.curves())));
            common.offset.change_all(|&offset| pair(similar::apply(change, vector(offset))));
            common
                .pivot
                .iter_mut()
                .for_each(|own| own.change_all(|&at| pair((change * vector(at).to_point()).to_vec2())));
            return;
        }
        common.offset.change_all(|&offset| pair(change * (pivot + vector(offset)) - pivot));
        common.rotation.change_all(|degrees| rounded(degrees + similar::radians(change).to_degrees()));
        common.scale.change_all(|scale| (rounded(scale * similar::scale(change) * 100.0) / 100.0).clamp(0.01, 100.0));
    }
}

impl Scene {
    /// What is attached to `id`, in the order of their ids.
    pub fn carried_by(&self, id: &ElementId) -> Vec<&Element> {
        let mut carried: Vec<&Element> = self.elements.iter().filter(|element| element.carrier() == Some(id)).collect();
        carried.sort_by_key(|element| &element.id);
        carried
    }

    /// What carries `element`, what carries that, and so on.
    pub fn carriers_of<'a>(&'a self, element: &'a Element) -> impl Iterator<Item = &'a Element> {
        std::iter::successors(Some(element), |element| self.element(element.carrier()?)).skip(1)
    }

    /// The highest of `ids` among `element` and its carriers. To move that one moves the rest.
    pub fn topmost<'a>(&'a self, element: &'a Element, ids: &BTreeSet<ElementId>) -> &'a Element {
        self.carriers_of(element).filter(|carrier| ids.contains(&carrier.id)).last().unwrap_or(element)
    }

    /// All of the right kind that it doesn't itself carry.
    pub fn possible_carriers<'a>(&'a self, element: &Element) -> impl Iterator<Item = &'a Element> {
        let is_aboard = |other: &Element| self.carriers_of(other).any(|carrier| carrier.id == element.id);
        self.elements.iter().filter(move |other| other.id != element.id && element.fits_on(other) && !is_aboard(other))
    }

    /// `id`, and whatever an edit of it may move. Goals and skins tie a whole rig together.
    pub fn moved_by(&self, id: &ElementId) -> BTreeSet<ElementId> {
        let mut moves: BTreeMap<ElementId, Vec<ElementId>> = BTreeMap::new();
        for element in &self.elements {
            for named in element.references().cloned() {
                let is_driven = Some(&named) == element.driven_bone();
                let is_joined = match element.kind {
                    Kind::Bone(_) => self.element(&named).is_some_and(|parent| matches!(parent.kind, Kind::Bone(_))),
                    _ => matches!(element.kind, Kind::Morph(_)),
                };
                if is_driven || is_joined {
                    moves.entry(element.id.clone()).or_default().push(named.clone());
                }
                moves.entry(named).or_default().push(element.id.clone());
            }
        }
        let (mut moved, mut next) = (BTreeSet::new(), vec![id.clone()]);
        while let Some(id) = next.pop() {
            next.extend(moves.remove(&id).into_iter().flatten());
            moved.insert(id);
        }
        moved
    }

    /// Lets go of the elements that `before` had and this scene lacks. What one of them carried passes to the nearest
    /// carrier that is left, and stays where it was on its first frame.
    pub fn forget_removed(&mut self, before: &Scene) {
        let kept: BTreeSet<ElementId> = self.elements.iter().map(|element| element.id.clone()).collect();
        let is_removed = |id: &ElementId| !kept.contains(id) && before.element(id).is_some();
        for element in self.elements.iter_mut().filter(|element| element.references().any(is_removed)) {
            if let Some(lost) = element.carrier().filter(|id| is_removed(id)).and_then(|id| before.element(id)) {
                let heir = before.carriers_of(lost).find(|heir| kept.contains(&heir.id) && element.fits_on(heir));
                element.attach_to(heir, element.span(before.start())[0]);
            }
            element.redirect(|id| (!is_removed(id)).then(|| id.clone()));
        }
    }
}

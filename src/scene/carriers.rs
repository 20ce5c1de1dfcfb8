//! Who carries whom, asked by id.

use std::collections::{BTreeMap, BTreeSet};

use super::document::Scene;
use super::element::Element;
use super::id::ElementId;
use super::kinds::Kind;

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
                let is_joint = element.bone().is_some() && self.element(&named).and_then(Element::bone).is_some();
                if is_driven || is_joint || matches!(element.kind, Kind::Morph(_)) {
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
}

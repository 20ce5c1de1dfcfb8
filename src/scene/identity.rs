//! Ids for elements that have none yet.

use std::collections::HashSet;

use super::channel::{Channels, Value};
use super::document::Scene;
use super::element::Element;
use super::id::ElementId;
use super::kinds::Kind;
use crate::geom::random;

/// Ids stay below this, so that any JSON reader keeps them exact.
const ID_RANGE: u64 = 1 << 32;

impl Scene {
    /// An id for a new element of this kind that no element of the scene has.
    pub fn fresh_id(&self, kind: &Kind) -> ElementId {
        let taken = self.elements.iter().map(|element| element.id.clone()).collect();
        derive(&Element::new(ElementId::Number(0), kind.clone()), &taken)
    }
}

/// Gives ids to the elements at `lacking`, from their content alone: names and the order of the list play no part.
pub fn assign(elements: &mut [Element], lacking: &[usize]) {
    let given = (0..elements.len()).filter(|index| lacking.binary_search(index).is_err());
    let mut taken: HashSet<ElementId> = given.map(|index| elements[index].id.clone()).collect();
    let mut order = lacking.to_vec();
    order.sort_by_cached_key(|&index| {
        let mut unnamed = elements[index].clone();
        unnamed.common.name.clear();
        serde_json::to_string(&unnamed).unwrap_or_default()
    });
    for index in order {
        elements[index].id = derive(&elements[index], &taken);
        taken.insert(elements[index].id.clone());
    }
}

/// Hashes only how the element begins, so that a file edited by hand further on keeps its earlier frames.
fn derive(element: &Element, taken: &HashSet<ElementId>) -> ElementId {
    let mut numbers = vec![f64::from(element.common.active.map_or(1, |[first, _]| first))];
    let is_later_field = |name| matches!(element.kind, Kind::Obstacle(_)) && ["grip", "wetness"].contains(&name);
    for channel in element.channels().into_iter().filter(|channel| !is_later_field(channel.spec.name)) {
        match channel.value {
            Value::Number(number) => numbers.push(*number.first()),
            Value::Pair(pair) => numbers.extend(pair.first()),
            Value::Path(path) => numbers.extend(path.first().points().flat_map(|point| [point.x, point.y])),
        }
    }
    let kind = random::hash_bytes(element.kind.name().as_bytes());
    let mut key = numbers.into_iter().fold(kind, |key, number| random::mix(key, number.to_bits()));
    while taken.contains(&ElementId::Number(key % ID_RANGE)) {
        key = random::mix(key, 1);
    }
    ElementId::Number(key % ID_RANGE)
}

//! The references between elements, resolved to indices and checked: what carries what, and which goals pose which bones.

use std::collections::HashMap;

use super::element::Element;
use super::id::ElementId;
use super::kinds::Kind;
use super::limits::{Fault, at_most};
use crate::geom::ik::IkSolver;

/// The most elements that may hang one from another.
const MAX_DEPTH: usize = 64;
const MAX_BONES: usize = 256;

/// Every index in it is one in the scene's elements, unless it says otherwise.
pub struct Hierarchy {
    indices: HashMap<ElementId, usize>,
    pub relations: Vec<Relations>,
    pub skeletons: Vec<Skeleton>,
}

/// One element's place in the hierarchy.
#[derive(Clone, Default)]
pub struct Relations {
    pub carrier: Option<usize>,
    /// In the order of their ids, since the order of the scene's list may not matter.
    pub carried: Vec<usize>,
    /// For a bone: the index of its skeleton, and of its limb in that.
    pub limb: Option<(usize, usize)>,
}

/// A bone that no bone carries, and all the bones beyond it.
pub struct Skeleton {
    /// Each after its parent.
    pub limbs: Vec<Limb>,
    /// From the root outwards, so that a hand's goal has the last word over a spine's.
    pub reaches: Vec<Reach>,
}

pub struct Limb {
    pub element: usize,
    /// An index in the limbs.
    pub parent: Option<usize>,
    pub slides: bool,
}

/// A goal, and the limbs that reach for it.
pub struct Reach {
    pub element: usize,
    /// Indices in the limbs, from the top of the chain to the one that reaches.
    pub chain: Vec<usize>,
    /// The limb of this same skeleton that carries the goal, if one does.
    pub aboard: Option<usize>,
}

impl Hierarchy {
    pub fn of(elements: &[Element]) -> Result<Self, Fault> {
        let mut hierarchy = Self::flat(elements);
        let mut by_id = Vec::from_iter(0..elements.len());
        (0..elements.len()).try_for_each(|index| hierarchy.link(elements, index))?;
        (0..elements.len()).try_for_each(|index| hierarchy.check_carriers(elements, index))?;
        by_id.sort_by_key(|&index| &elements[index].id);
        for &index in &by_id {
            hierarchy.relations[index]
                .carrier
                .into_iter()
                .for_each(|carrier| hierarchy.relations[carrier].carried.push(index));
        }
        (0..elements.len()).try_for_each(|index| hierarchy.add_skeleton(elements, index))?;
        by_id.into_iter().try_for_each(|index| hierarchy.add_goal(elements, index))?;
        let mut depths = vec![None; elements.len()];
        (0..elements.len()).try_for_each(|index| hierarchy.depth(index, &mut depths, &mut Vec::new()).map(drop))?;
        Ok(hierarchy)
    }

    /// As if no element named another.
    pub fn flat(elements: &[Element]) -> Self {
        let indices = elements.iter().enumerate().map(|(index, element)| (element.id.clone(), index)).collect();
        Self { indices, relations: vec![Relations::default(); elements.len()], skeletons: Vec::new() }
    }

    pub fn index_of(&self, id: &ElementId) -> Option<usize> {
        self.indices.get(id).copied()
    }

    /// What carries the element, what carries that, and so on.
    pub fn carriers_of(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.relations[index].carrier, |&index| self.relations[index].carrier)
    }

    /// Every reference must lead to an element of the right kind.
    fn link(&mut self, elements: &[Element], index: usize) -> Result<(), Fault> {
        let element = &elements[index];
        let find = |field: &str, id: &ElementId| {
            self.indices.get(id).copied().ok_or_else(|| fault(index, field, format!("no element has the id {id}")))
        };
        let carrier = element.carrier().map(|id| find("attach", id)).transpose()?;
        if let Some(carrier) = carrier.map(|carrier| &elements[carrier]).filter(|carrier| !element.fits_on(carrier)) {
            let allowed = if let Kind::Morph(_) = element.kind { "a skin" } else { "a bone, a float or an obstacle" };
            let cause = format!("the {} {} can't carry it; name {allowed}", carrier.kind.name(), carrier.id);
            return Err(fault(index, "attach", cause));
        }
        if let Some(id) = element.driven_bone()
            && !matches!(elements[find("bone", id)?].kind, Kind::Bone(_))
        {
            return Err(fault(index, "bone", format!("{id} is not a bone")));
        }
        self.relations[index].carrier = carrier;
        Ok(())
    }

    /// Every line of carriers must end.
    fn check_carriers(&self, elements: &[Element], index: usize) -> Result<(), Fault> {
        let above: Vec<usize> = self.carriers_of(index).take(MAX_DEPTH).collect();
        let is_float = |&index: &usize| matches!(elements[index].kind, Kind::Float(_));
        if above.contains(&index) {
            Err(circular(index))
        } else if is_float(&index) && above.iter().any(is_float) {
            Err(fault(index, "attach", "a float can't be carried by another; attach an obstacle instead"))
        } else if above.len() == MAX_DEPTH {
            Err(too_deep(index))
        } else {
            Ok(())
        }
    }

    /// If the element at `root` is the root of one.
    fn add_skeleton(&mut self, elements: &[Element], root: usize) -> Result<(), Fault> {
        let limb = |element: usize, parent: Option<usize>| {
            let Kind::Bone(bone) = &elements[element].kind else { return None };
            Some(Limb { element, parent, slides: bone.slide.is_some() })
        };
        let is_carried_by_a_bone = self.relations[root].carrier.is_some_and(|carrier| limb(carrier, None).is_some());
        let Some(first) = limb(root, None).filter(|_| !is_carried_by_a_bone) else { return Ok(()) };
        let (mut limbs, mut done) = (vec![first], 0);
        while let Some(own) = limbs.get(done).map(|limb| &mut self.relations[limb.element]) {
            own.limb = Some((self.skeletons.len(), done));
            limbs.extend(own.carried.iter().filter_map(|&element| limb(element, Some(done))));
            done += 1;
        }
        at_most(&format!("elements[{root}]"), limbs.len(), MAX_BONES, "bones in its rig")?;
        self.skeletons.push(Skeleton { limbs, reaches: Vec::new() });
        Ok(())
    }

    /// If the element at `index` is one. Goals must be added in the order of their ids.
    fn add_goal(&mut self, elements: &[Element], index: usize) -> Result<(), Fault> {
        let Kind::Goal(goal) = &elements[index].kind else { return Ok(()) };
        let driven = goal.bone.as_ref().and_then(|id| self.relations[self.index_of(id)?].limb);
        let Some((own, end)) = driven else { return Ok(()) };
        let carrier = self.relations[index].carrier.and_then(|carrier| self.relations[carrier].limb);
        let aboard = carrier.filter(|&(skeleton, _)| skeleton == own).map(|(_, limb)| limb);
        let skeleton = &mut self.skeletons[own];
        let is_fork = |limb: usize| skeleton.limbs.iter().filter(|other| other.parent == Some(limb)).count() > 1;
        let mut chain: Vec<usize> = match goal.chain {
            Some(count) => skeleton.line_from(end).take(count.max(1) as usize).collect(),
            None => skeleton.line_from(end).take_while(|&limb| limb == end || !is_fork(limb)).collect(),
        };
        chain.reverse();
        if aboard.is_some_and(|aboard| skeleton.line_from(aboard).any(|limb| limb == chain[0])) {
            return Err(fault(index, "attach", "a goal can't be carried by a bone that it moves; shorten its chain"));
        }
        let reaching = &chain[..chain.len() - usize::from(goal.aim.is_some())];
        if goal.solver == Some(IkSolver::TwoLink) && !skeleton.are_two_pins(reaching) {
            let cause = "two_link needs a chain of two pinned bones, and a third if it aims; choose another solver";
            return Err(fault(index, "solver", cause));
        }
        let place = skeleton.reaches.partition_point(|earlier| earlier.chain[0] <= chain[0]);
        skeleton.reaches.insert(place, Reach { element: index, chain, aboard });
        Ok(())
    }

    /// The longest line of elements that must be posed before this one. Goals can tie rigs into a ring, or a line,
    /// that no line of carriers shows. `waiting` are those that asked, each for the next.
    fn depth(&self, index: usize, known: &mut [Option<usize>], waiting: &mut Vec<usize>) -> Result<usize, Fault> {
        // A skeleton is posed all at once, so its root stands for it.
        let skeleton = self.relations[index].limb.map(|(skeleton, _)| &self.skeletons[skeleton]);
        let index = skeleton.map_or(index, |skeleton| skeleton.limbs[0].element);
        if let Some(depth) = known[index] {
            return Ok(depth);
        }
        if waiting.contains(&index) {
            return Err(circular(waiting[waiting.len() - 1]));
        }
        let reaches = skeleton.into_iter().flat_map(|skeleton| &skeleton.reaches);
        let goals = reaches.filter(|reach| reach.aboard.is_none()).map(|reach| reach.element);
        let mut depth = 0;
        waiting.push(index);
        for needed in self.relations[index].carrier.into_iter().chain(goals) {
            if waiting.len() <= 2 * MAX_DEPTH {
                depth = depth.max(1 + self.depth(needed, known, waiting)?);
            }
            if waiting.len().max(depth) > 2 * MAX_DEPTH {
                return Err(too_deep(index));
            }
        }
        waiting.pop();
        Ok(*known[index].insert(depth))
    }
}

impl Skeleton {
    /// A limb, its parent, and so on to the root.
    pub fn line_from(&self, limb: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(limb), |&limb| self.limbs[limb].parent)
    }

    /// The limb `root` and all beyond it, each after its parent.
    pub fn limbs_from(&self, root: usize) -> impl Iterator<Item = usize> {
        (root..self.limbs.len()).filter(move |&limb| self.line_from(limb).any(|above| above == root))
    }

    pub fn are_two_pins(&self, chain: &[usize]) -> bool {
        chain.len() == 2 && chain.iter().all(|&limb| !self.limbs[limb].slides)
    }
}

fn fault(index: usize, field: &str, cause: impl Into<String>) -> Fault {
    Fault::new(&format!("elements[{index}].{field}"), cause)
}

fn circular(index: usize) -> Fault {
    fault(index, "attach", "it would carry, or pose, what carries it; attach it to something else")
}

fn too_deep(index: usize) -> Fault {
    fault(index, "attach", format!("its carriers form a ring, or a line of more than the limit of {MAX_DEPTH}"))
}

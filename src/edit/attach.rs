//! Keeps references whole, and things in their places, as elements are attached, copied and removed.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use kurbo::Affine;

use super::reshape::PosedMut;
use crate::evaluated::Evaluated;
use crate::geom::path::Path;
use crate::geom::similar;
use crate::scene::channel::SCALE;
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::{pair, rounded, vector};
use crate::scene::kinds::Kind;
use crate::scene::{Frame, Scene};

impl Element {
    /// Points every reference at what `new` makes of its id, or at nothing.
    pub(super) fn redirect(&mut self, new: impl Fn(&ElementId) -> Option<ElementId>) {
        self.common.attach = self.carrier().and_then(&new);
        if let Kind::Goal(goal) = &mut self.kind {
            goal.bone = goal.bone.as_ref().and_then(new);
        }
    }
}

impl PosedMut<'_> {
    /// Hands it to `carrier`, or sets it free, and leaves it where it is on `frame`.
    pub fn attach_to(&mut self, carrier: Option<&ElementId>, frame: Frame) {
        let change = self.carriage_on(carrier, frame).inverse() * self.carriage(frame);
        self.common.attach = carrier.cloned();
        if change == Affine::IDENTITY {
            return;
        }
        let (pivot, Element { kind, common, .. }) = (self.pivot(frame, 0.0), &mut *self.element);
        if let Kind::Bone(bone) = kind {
            // Its limits and its skin are measured from the way that it was drawn, so that is what changes.
            bone.path.change_all(|path| Path::rounded(&(change * path.curves())));
            common.offset.change_all(|&offset| pair(similar::apply(change, vector(offset))));
            if let Some(own) = &mut common.pivot {
                own.change_all(|&at| pair((change * vector(at).to_point()).to_vec2()));
            }
            return;
        }
        let scaled = |scale: &f64| rounded(scale * similar::scale(change) * 100.0) / 100.0;
        common.offset.change_all(|&offset| pair(change * (pivot + vector(offset)) - pivot));
        common.rotation.change_all(|degrees| rounded(degrees + similar::radians(change).to_degrees()));
        common.scale.change_all(|scale| scaled(scale).clamp(*SCALE.start(), *SCALE.end()));
    }
}

impl Scene {
    /// Lets go of the elements that `before` had and this scene lacks. What one of them carried passes to the nearest
    /// carrier that is left, and stays where it was on its first frame.
    pub fn forget_removed(&mut self, before: &Scene) {
        let kept: BTreeSet<ElementId> = self.elements.iter().map(|element| element.id.clone()).collect();
        let is_removed = |id: &ElementId| !kept.contains(id) && before.element(id).is_some();
        let evaluated = LazyCell::new(|| Evaluated::new(before.clone()));
        for element in self.elements.iter_mut().filter(|element| element.references().any(is_removed)) {
            if let Some(lost) = element.carrier().filter(|id| is_removed(id)).and_then(|id| before.element(id)) {
                let heir = before.carriers_of(lost).find(|heir| kept.contains(&heir.id) && element.fits_on(heir));
                let first = element.span(before.start())[0];
                PosedMut::new(element, &evaluated).attach_to(heir.map(|heir| &heir.id), first);
            }
            element.redirect(|id| (!is_removed(id)).then(|| id.clone()));
        }
    }
}

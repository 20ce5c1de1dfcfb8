//! Follows the references between elements, and leaves in each what it needs to be posed on its own.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::Scene;
use super::attach::{Attachment, Carrier, Drift};
use super::element::{Element, ElementId};
use super::float::FloatPose;
use super::kinds::Kind;
use super::rig::skeleton::Skeleton;
use super::rig::skin::Skinning;
use super::validate::{Fault, at_most};

/// The most elements that may hang one from another.
const MAX_DEPTH: usize = 64;
const MAX_BONES: usize = 256;

impl Scene {
    /// Brings every element up to date with those that carry or pose it. Floats stay where they were placed.
    pub fn mount(&mut self) -> Result<(), Fault> {
        if self.needs_mounting() {
            self.elements = Mounter::new(self, None).all()?;
        }
        Ok(())
    }

    /// The scene with its floats at `floats`, which is where the take has them at `time`, in frames.
    pub fn posed(&self, time: f64, floats: &[FloatPose]) -> Cow<'_, Self> {
        // A scene that can't be mounted never gets past validation.
        match self.needs_mounting().then(|| Mounter::new(self, Some((time, floats))).all()) {
            Some(Ok(elements)) => Cow::Owned(Self { elements, ..self.clone() }),
            _ => Cow::Borrowed(self),
        }
    }

    pub(super) fn check_references(&self) -> Result<(), Fault> {
        if self.needs_mounting() { Mounter::new(self, None).all().map(drop) } else { Ok(()) }
    }

    /// Whether `posed` depends on where the floats are.
    pub fn has_riders_on_floats(&self) -> bool {
        let is_float = |id: &ElementId| self.element(id).is_some_and(|it| matches!(it.kind, Kind::Float(_)));
        self.elements.iter().any(|element| element.references().any(is_float))
    }

    pub(super) fn needs_mounting(&self) -> bool {
        let is_posed = |element: &Element| matches!(element.kind, Kind::Bone(_) | Kind::Skin(_));
        self.elements.iter().any(|element| is_posed(element) || element.references().next().is_some())
    }
}

struct Mounter<'a> {
    scene: &'a Scene,
    floats: Option<(f64, &'a [FloatPose])>,
    indices: HashMap<&'a ElementId, usize>,
    carriers: HashMap<usize, Arc<Carrier>>,
    /// By the index of the root bone.
    skeletons: HashMap<usize, Arc<Skeleton>>,
    /// The carriers that are being mounted, each waiting for the next.
    waiting: Vec<usize>,
}

impl<'a> Mounter<'a> {
    fn new(scene: &'a Scene, floats: Option<(f64, &'a [FloatPose])>) -> Self {
        let indices = scene.elements.iter().enumerate().map(|(index, element)| (&element.id, index)).collect();
        Self { scene, floats, indices, carriers: HashMap::new(), skeletons: HashMap::new(), waiting: Vec::new() }
    }

    fn all(mut self) -> Result<Vec<Element>, Fault> {
        let indices = 0..self.scene.elements.len();
        indices.clone().try_for_each(|index| self.check(index))?;
        indices.map(|index| self.element(index)).collect()
    }

    /// Every reference must lead to an element of the right kind, and every line of carriers must end.
    fn check(&self, index: usize) -> Result<(), Fault> {
        let element = &self.scene.elements[index];
        let found = |field: &str, id: &ElementId| {
            let missing = || fault(index, field, format!("no element has the id {id}"));
            self.indices.get(id).map(|&index| &self.scene.elements[index]).ok_or_else(missing)
        };
        if let Some(id) = element.carrier() {
            let carrier = found("attach", id)?;
            if !element.fits_on(carrier) {
                let allowed =
                    if let Kind::Morph(_) = element.kind { "a skin" } else { "a bone, a float or an obstacle" };
                let cause = format!("the {} {} can't carry it; name {allowed}", carrier.kind.name(), carrier.id);
                return Err(fault(index, "attach", cause));
            }
        }
        if let Some(id) = element.driven_bone()
            && !matches!(found("bone", id)?.kind, Kind::Bone(_))
        {
            return Err(fault(index, "bone", format!("{id} is not a bone")));
        }
        let above: Vec<usize> = self.line_from(index).skip(1).take(MAX_DEPTH).collect();
        let is_float = |&index: &usize| matches!(self.scene.elements[index].kind, Kind::Float(_));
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

    /// The element at `index`, what carries it, what carries that, and so on.
    fn line_from(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.indices.get(self.scene.elements[index].carrier()?).copied())
    }

    fn element(&mut self, index: usize) -> Result<Element, Fault> {
        let mut element = self.scene.elements[index].clone();
        if let Some(attachment) = &mut element.common.attach {
            attachment.carrier.0 = Some(self.carrier(self.indices[&attachment.to])?);
        }
        element.common.muted |= element.common.attach.as_ref().is_some_and(Attachment::is_gone);
        let drawn = &self.scene.elements[index];
        match &mut element.kind {
            Kind::Bone(bone) => bone.skeleton.0 = self.skeleton_of(index)?,
            Kind::Skin(skin) => {
                let root = drawn.carrier().map(|id| self.skeleton_of(self.indices[id])).transpose()?.flatten();
                let morphs = self.scene.carried_by(&drawn.id).into_iter().cloned().collect();
                skin.skinning.0 = Some(Arc::new(Skinning::new(drawn, skin, root, morphs)));
            }
            _ => {}
        }
        Ok(element)
    }

    fn carrier(&mut self, index: usize) -> Result<Arc<Carrier>, Fault> {
        if let Some(carrier) = self.carriers.get(&index) {
            return Ok(carrier.clone());
        }
        let element = self.awaiting(index, |mounter| mounter.element(index))?;
        let mut is_gone = element.common.attach.as_ref().is_some_and(Attachment::is_gone);
        let afloat = matches!(element.kind, Kind::Float(_)).then(|| {
            let (first, fps) = (element.span(self.scene.start())[0], self.scene.canvas.fps);
            let drift = self.floats.and_then(|(time, floats)| {
                let pose = floats.iter().find(|pose| pose.key == element.id.key());
                is_gone |= pose.is_none() && time > first.into() && !element.common.muted;
                pose.map(|&pose| Drift { pose, time, fps })
            });
            (first, drift)
        });
        Ok(self.carriers.entry(index).or_insert(Arc::new(Carrier { element, afloat, is_gone })).clone())
    }

    /// Goals can tie rigs into a ring that no line of attachments shows.
    fn awaiting<T>(&mut self, index: usize, work: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.waiting.contains(&index) {
            return Err(circular(self.waiting[self.waiting.len() - 1]));
        }
        if self.waiting.len() > 2 * MAX_DEPTH {
            return Err(too_deep(index));
        }
        self.waiting.push(index);
        let done = work(self);
        self.waiting.pop();
        done
    }

    /// If the element at `index` is a bone: its skeleton, and its place in that.
    fn skeleton_of(&mut self, index: usize) -> Result<Option<(Arc<Skeleton>, usize)>, Fault> {
        let scene = self.scene;
        let is_bone = |&index: &usize| matches!(scene.elements[index].kind, Kind::Bone(_));
        let Some(root) = self.line_from(index).take_while(is_bone).last() else { return Ok(None) };
        if !self.skeletons.contains_key(&root) {
            let skeleton = self.skeleton(root)?;
            self.skeletons.insert(root, Arc::new(skeleton));
        }
        let skeleton = &self.skeletons[&root];
        Ok(skeleton.index_of(&scene.elements[index].id).map(|place| (skeleton.clone(), place)))
    }

    fn skeleton(&mut self, root: usize) -> Result<Skeleton, Fault> {
        let scene = self.scene;
        let bones = scene.bones_from(&scene.elements[root]);
        at_most(&format!("elements[{root}]"), bones.len(), MAX_BONES, "bones in its rig")?;
        let mut base = scene.elements[root].common.attach.clone();
        if let Some(base) = &mut base {
            base.carrier.0 = Some(self.carrier(self.indices[&base.to])?);
        }
        let mut skeleton = Skeleton::new(base, &bones);
        for (index, goal) in scene.elements.iter().enumerate() {
            let is_own = |id: Option<&ElementId>| id.and_then(|id| skeleton.index_of(id)).is_some();
            if is_own(goal.driven_bone()) {
                let is_aboard = is_own(goal.carrier());
                let goal = if is_aboard { goal.clone() } else { self.awaiting(index, |it| it.element(index))? };
                skeleton.add_goal(goal).map_err(|fault| fault.within(&format!("elements[{index}]")))?;
            }
        }
        Ok(skeleton)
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

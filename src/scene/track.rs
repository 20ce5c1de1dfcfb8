//! Addresses for keyable values and their keys, which stay good while the scene is edited.

use std::collections::BTreeSet;

use super::channel::{Channel, Value};
use super::element::ElementId;
use super::validate::MAX_FRAMES;
use super::{Frame, Scene};

/// A part of the scene that has keyable values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Element(ElementId),
    Liquid(usize),
    World,
    Reference,
    Export,
    Retime,
    Dissolve,
    Camera,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Track {
    pub owner: Owner,
    pub name: &'static str,
}

pub type KeySet = BTreeSet<(Track, Frame)>;

impl Scene {
    pub fn owners(&self) -> Vec<Owner> {
        let elements = self.elements.iter().map(|element| Owner::Element(element.id.clone()));
        elements
            .chain((0..self.liquids.len()).map(Owner::Liquid))
            .chain([Owner::World, Owner::Dissolve, Owner::Retime, Owner::Camera, Owner::Reference, Owner::Export])
            .collect()
    }

    /// Empty for an owner that the scene no longer has.
    pub fn channels(&mut self, owner: &Owner) -> Vec<Channel<'_>> {
        match owner {
            Owner::Element(id) => self.element_mut(id).map_or_else(Vec::new, |element| element.channels()),
            Owner::Liquid(index) => self.liquids.get_mut(*index).map_or_else(Vec::new, |liquid| {
                let (dials, look) = liquid.dials_and_look();
                dials.into_iter().chain(look).collect()
            }),
            Owner::World => self.world.channels(),
            Owner::Reference => self.reference.as_mut().map_or_else(Vec::new, |reference| reference.channels()),
            Owner::Export => self.export.channels(),
            Owner::Retime => self.notes.retime_channels(),
            Owner::Dissolve => self.notes.dissolve_channels(),
            Owner::Camera => self.notes.camera.channels(),
        }
    }

    pub fn value(&mut self, track: &Track) -> Option<Value<'_>> {
        self.channels(&track.owner).into_iter().find(|channel| channel.name == track.name).map(|channel| channel.value)
    }

    pub fn keys_of(&mut self, owner: &Owner) -> KeySet {
        let keys = self.channels(owner).into_iter().flat_map(|Channel { name, mut value, .. }| {
            value.keys().frames().into_iter().map(move |frame| (Track { owner: owner.clone(), name }, frame))
        });
        keys.collect()
    }

    /// The first and last frame of an element's bar: its span, within the shot.
    pub fn bar(&self, id: &ElementId) -> Option<[Frame; 2]> {
        let [first, last] = self.element(id)?.span(self.start());
        Some([first, last.min(self.canvas.frames).max(first)])
    }

    /// Sends `keys`, and the spans and keys of `elements`, to the frames that `map` gives.
    pub fn retime(&mut self, elements: &BTreeSet<ElementId>, keys: &KeySet, map: impl Fn(Frame) -> Frame) {
        let mut keys = keys.clone();
        for id in elements {
            keys.extend(self.keys_of(&Owner::Element(id.clone())));
            let start = self.start();
            let Some(element) = self.element_mut(id) else { continue };
            let [first, last] = element.span(start);
            // A span that runs to the end of the shot still does afterwards.
            let first = map(first).max(start);
            element.set_span([first, if last >= MAX_FRAMES { MAX_FRAMES } else { map(last).max(first) }], start);
        }
        let keys = Vec::from_iter(keys);
        for of_track in keys.chunk_by(|one, other| one.0 == other.0) {
            let moves: Vec<_> = of_track.iter().map(|&(_, frame)| (frame, map(frame))).collect();
            if let Some(mut value) = self.value(&of_track[0].0) {
                value.keys().move_keys(&moves);
            }
        }
    }

    /// Copies `keys` of `source` to the same tracks here, `shift` frames later.
    pub fn copy_keys(&mut self, source: &Scene, keys: &KeySet, shift: Frame) {
        let mut source = source.clone();
        for (track, frame) in keys {
            if let (Some(mut value), Some(source)) = (self.value(track), source.value(track)) {
                value.copy_key(&source, *frame, frame + shift);
            }
        }
    }

    pub fn remove_keys(&mut self, keys: &KeySet) {
        for (track, frame) in keys {
            if let Some(mut value) = self.value(track) {
                value.keys().remove_key(*frame);
            }
        }
        self.notes.retime.take_if(|curve| curve.keys().is_empty());
    }
}

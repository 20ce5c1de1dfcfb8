//! Addresses for keyable values and their keys, which stay good while the scene is edited.

use std::collections::BTreeSet;

use super::channel::{Channel, ChannelMut, Channels, Section, Value, ValueMut};
use super::element::{Element, ElementId};
use super::look::LookKind;
use super::validate::MAX_FRAMES;
use super::{Frame, Material, Scene};

/// A part of the scene that has keyable values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Element(ElementId),
    Material(usize),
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
            .chain((0..self.materials.len()).map(Owner::Material))
            .chain([Owner::World, Owner::Dissolve, Owner::Retime, Owner::Camera, Owner::Reference, Owner::Export])
            .collect()
    }

    /// Empty for an owner that the scene no longer has.
    pub fn channels(&self, owner: &Owner) -> Vec<Channel<'_>> {
        match owner {
            Owner::Element(id) => self.element(id).map_or_else(Vec::new, Element::channels),
            Owner::Material(index) => self.materials.get(*index).map_or_else(Vec::new, Material::channels),
            Owner::World => self.world.channels(),
            Owner::Reference => self.reference.channels(),
            Owner::Export => self.export.channels(),
            Owner::Retime => self.notes.section(Section::Retime),
            Owner::Dissolve => self.notes.section(Section::Dissolve),
            Owner::Camera => self.notes.camera.channels(),
        }
    }

    pub fn channels_mut(&mut self, owner: &Owner) -> Vec<ChannelMut<'_>> {
        match owner {
            Owner::Element(id) => self.element_mut(id).map_or_else(Vec::new, Element::channels_mut),
            Owner::Material(index) => self.materials.get_mut(*index).map_or_else(Vec::new, Material::channels_mut),
            Owner::World => self.world.channels_mut(),
            Owner::Reference => self.reference.channels_mut(),
            Owner::Export => self.export.channels_mut(),
            Owner::Retime => self.notes.section_mut(Section::Retime),
            Owner::Dissolve => self.notes.section_mut(Section::Dissolve),
            Owner::Camera => self.notes.camera.channels_mut(),
        }
    }

    pub fn channel(&self, track: &Track) -> Option<Channel<'_>> {
        self.channels(&track.owner).into_iter().find(|channel| channel.spec.name == track.name)
    }

    pub fn channel_mut(&mut self, track: &Track) -> Option<ChannelMut<'_>> {
        self.channels_mut(&track.owner).into_iter().find(|channel| channel.spec.name == track.name)
    }

    pub fn value(&self, track: &Track) -> Option<Value<'_>> {
        self.channel(track).map(|channel| channel.value)
    }

    pub fn value_mut(&mut self, track: &Track) -> Option<ValueMut<'_>> {
        self.channel_mut(track).map(|channel| channel.value)
    }

    pub fn keys_of(&self, owner: &Owner) -> KeySet {
        let keys = self.channels(owner).into_iter().flat_map(|Channel { spec, value }| {
            value.frames().into_iter().map(move |frame| (Track { owner: owner.clone(), name: spec.name }, frame))
        });
        keys.collect()
    }

    /// Keeps every eased value to the range of its channel. Loading and editing both end with this.
    pub fn confine_eases(&mut self) {
        self.elements.iter_mut().flat_map(Element::channels_mut).for_each(ChannelMut::confine);
        for owner in self.owners().into_iter().filter(|owner| !matches!(owner, Owner::Element(_))) {
            self.channels_mut(&owner).into_iter().for_each(ChannelMut::confine);
        }
        // `--look` can choose any look.
        for look in self.materials.iter_mut().map(|material| &mut material.look) {
            for kind in LookKind::ALL.into_iter().chain([look.kind]) {
                look.kind = kind;
                look.channels_mut().into_iter().for_each(ChannelMut::confine);
            }
        }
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
            if let Some(mut value) = self.value_mut(&of_track[0].0) {
                value.keys().move_keys(&moves);
            }
        }
    }

    /// Copies `keys` of `source` to the same tracks here, `shift` frames later.
    pub fn copy_keys(&mut self, source: &Scene, keys: &KeySet, shift: Frame) {
        for (track, frame) in keys {
            if let (Some(mut value), Some(source)) = (self.value_mut(track), source.value(track)) {
                value.copy_key(source, *frame, frame + shift);
            }
        }
    }

    pub fn remove_keys(&mut self, keys: &KeySet) {
        for (track, frame) in keys {
            if let Some(mut value) = self.value_mut(track) {
                value.keys().remove_key(*frame);
            }
        }
        self.notes.retime.take_if(|curve| curve.keys().is_empty());
    }
}

//! Addresses for keyable values and their keys, which stay good while the scene is edited.

use std::collections::BTreeSet;

use super::channel::{Channel, ChannelMut, Channels, Section, Value, ValueMut};
use super::document::Scene;
use super::element::Element;
use super::id::ElementId;
use super::look::LookKind;
use super::material::Material;
use super::time::Frame;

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
            look.gas.channels_mut().into_iter().for_each(ChannelMut::confine);
            for kind in LookKind::ALL.into_iter().chain([look.kind]) {
                look.kind = kind;
                look.channels_mut().into_iter().for_each(ChannelMut::confine);
            }
        }
    }
}

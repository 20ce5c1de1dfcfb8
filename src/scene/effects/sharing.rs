//! Takes effects out of a scene whole, and into another.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Effects;
use crate::geom::random;
use crate::scene::document::Scene;
use crate::scene::kinds::Kind;
use crate::scene::kinds::effect::PlacedEffect;
use crate::scene::pass::ExportPass;

impl Scene {
    /// What its own elements say of the effects that they place, muted or not.
    pub fn placed_effects(&self) -> impl Iterator<Item = &PlacedEffect> {
        self.elements.iter().filter_map(|element| element.effect())
    }

    /// The scene that a placement with this seed plays. With 0 it is this one.
    pub fn reseeded(self: &Arc<Self>, seed: u32) -> Arc<Self> {
        if seed == 0 {
            return self.clone();
        }
        let mut scene = Self { frozen: None, ..Self::clone(self) };
        scene.world.seed = random::mix(scene.world.seed, seed.into());
        let mix = |own: u32| random::mix(own.into(), seed.into()) as u32;
        for element in &mut scene.elements {
            if let Kind::Splash(splash) = &mut element.kind {
                splash.seed = mix(splash.seed);
            } else if let Kind::Effect(inner) = &mut element.kind {
                inner.seed = mix(inner.seed);
            }
        }
        Arc::new(scene)
    }

    /// The effects that `holder` places, those that they place, and so on.
    pub fn effects_within(&self, holder: &Self) -> Effects {
        let (mut found, mut next) = (Effects::default(), vec![holder]);
        while let Some(holder) = next.pop() {
            for PlacedEffect { of, .. } in holder.placed_effects() {
                if let Some(effect) = self.effects.get(of).filter(|_| found.get(of).is_none()) {
                    found.insert(of, effect.clone());
                    next.push(effect);
                }
            }
        }
        found
    }

    /// An effect as a scene that stands by itself, with the effects that it places.
    pub fn effect_alone(&self, name: &str) -> Option<Self> {
        let effect = self.effects.get(name)?;
        let mut alone = Self { effects: self.effects_within(effect), ..Self::clone(effect) };
        alone.drop_passes_of_lost_effects();
        Some(alone)
    }

    /// The scene with no effects, and no element that places one.
    pub fn without_effects(&self) -> Self {
        let mut bare = Self { effects: Effects::default(), ..self.clone() };
        bare.elements.retain(|element| element.effect().is_none());
        bare.drop_passes_of_lost_effects();
        bare
    }

    /// Takes in a scene as an effect, with the effects that it places, and returns the name that it gets. An effect
    /// that is here already is used again, and one whose name is taken gets another.
    pub fn adopt_effect(&mut self, name: &str, mut effect: Self) -> String {
        let theirs = std::mem::take(&mut effect.effects);
        self.adopt(name, effect, &theirs, &mut BTreeMap::new())
    }

    /// Puts back what `effect_alone` gave, with the changes made to it and to the effects inside it.
    pub fn replace_effect(&mut self, name: &str, mut edited: Self) {
        let theirs = std::mem::take(&mut edited.effects);
        let lent = self.effects.get(name).map(|old| self.effects_within(old)).unwrap_or_default();
        let mut names = BTreeMap::from_iter(lent.names().map(|name| (name.to_owned(), name.to_owned())));
        for (inner, effect) in theirs.iter().filter(|(inner, new)| lent.get(inner).is_some_and(|old| old != *new)) {
            let mut effect = Self::clone(effect);
            self.adopt_placed_by(&mut effect, &theirs, &mut names);
            self.effects.insert(inner, effect);
        }
        self.adopt_placed_by(&mut edited, &theirs, &mut names);
        self.effects.insert(name, edited);
    }

    /// Renames it wherever it is named, and returns the name that it gets, which is `new` if that is free.
    pub fn rename_effect(&mut self, old: &str, new: &str) -> String {
        let Some(effect) = self.effects.remove(old) else { return old.into() };
        let new = self.effects.fresh_name(new);
        self.effects.insert(&new, effect);
        let rename = |holder: &mut Self| {
            holder.placed_names_mut().filter(|name| *name == old).for_each(|name| name.clone_from(&new));
            let passes = holder.export.passes.iter_mut();
            passes.filter(|pass| pass.effect() == Some(old)).for_each(|pass| *pass = ExportPass::Effect(new.clone()));
        };
        rename(self);
        self.effects.values_mut().for_each(rename);
        new
    }

    /// Removes it with its pass, and with every element that places it.
    pub fn remove_effect(&mut self, name: &str) {
        let unplace = |holder: &mut Self| holder.elements.retain(|it| it.effect().is_none_or(|it| it.of != name));
        self.effects.remove(name);
        unplace(self);
        self.effects.values_mut().for_each(unplace);
        self.drop_passes_of_lost_effects();
    }

    pub(crate) fn placed_names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let kinds = self.elements.iter_mut().map(|element| &mut element.kind);
        kinds.filter_map(|kind| if let Kind::Effect(placed) = kind { Some(&mut placed.of) } else { None })
    }

    fn drop_passes_of_lost_effects(&mut self) {
        let passes = &mut self.export.passes;
        passes.retain(|pass| pass.effect().is_none_or(|name| self.effects.get(name).is_some()));
        if passes.is_empty() {
            passes.push(ExportPass::Picture);
        }
    }

    /// `names` has what each of `theirs` that has been taken in is called here.
    fn adopt(&mut self, name: &str, mut effect: Self, theirs: &Effects, names: &mut Names) -> String {
        self.adopt_placed_by(&mut effect, theirs, names);
        let equals = self.effects.iter().filter(|(_, known)| ***known == effect);
        if let Some((known, _)) = equals.min_by_key(|&(known, _)| known != name) {
            return known.into();
        }
        let name = self.effects.fresh_name(name);
        self.effects.insert(&name, effect);
        name
    }

    fn adopt_placed_by(&mut self, holder: &mut Self, theirs: &Effects, names: &mut Names) {
        for name in holder.placed_names_mut() {
            if let Some(effect) = theirs.get(name).filter(|_| !names.contains_key(name)) {
                // Noted first, so that a ring ends here and is left for validation to refuse.
                names.insert(name.clone(), name.clone());
                let adopted = self.adopt(name, Self::clone(effect), theirs, names);
                names.insert(name.clone(), adopted);
            }
            if let Some(ours) = names.get(name) {
                name.clone_from(ours);
            }
        }
    }
}

type Names = BTreeMap<String, String>;

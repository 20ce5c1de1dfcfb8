//! Checks each effect, and how they place one another.

use std::collections::BTreeMap;

use super::{Effects, MAX_NAME};
use crate::scene::document::Scene;
use crate::scene::limits::{Fault, at_most};
use crate::scene::pass::ExportPass;

pub const MAX_EFFECTS: usize = 256;
/// An effect in the shot is 1 deep, and one in that is 2.
pub const MAX_NESTING: usize = 4;
/// An effect that is inside another counts once for each time that the other is placed.
pub const MAX_PLACEMENTS: usize = 2_000;

impl Scene {
    pub(in crate::scene) fn check_effects(&self) -> Result<(), Fault> {
        at_most("effects", self.effects.len(), MAX_EFFECTS, "effects")?;
        for (name, effect) in self.effects.iter() {
            check_effect(name, effect).map_err(|fault| fault.within(&place_of(name)))?;
        }
        let mut walk = Walk { effects: &self.effects, inside: Vec::new(), known: BTreeMap::new() };
        walk.contents(self)?;
        // One that is not placed yet must be fit to be.
        self.effects.iter().try_for_each(|(name, effect)| walk.effect(name, effect).map(drop))?;
        self.check_effect_passes().map_err(|fault| fault.within("export"))
    }

    /// Refuses a pass of an effect that the scene lacks.
    pub fn check_effect_passes(&self) -> Result<(), Fault> {
        self.export.passes.iter().try_for_each(|pass| match pass {
            ExportPass::Effect(name) if self.effects.get(name).is_none() => {
                Err(Fault::unknown_effect("passes", name, self.effects.names()))
            }
            _ => Ok(()),
        })
    }
}

impl Fault {
    pub fn unknown_effect<'a>(place: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        match Vec::from_iter(known).as_slice() {
            [] => Self::new(place, format!("no effect is named {name:?}; the scene has no `effects`")),
            names => Self::new(place, format!("no effect is named {name:?}; the scene has {names:?}")),
        }
    }
}

fn place_of(name: &str) -> String {
    format!("effects.{name}")
}

fn check_effect(name: &str, effect: &Scene) -> Result<(), Fault> {
    if name.trim().is_empty() {
        return Err(Fault::new("", "an effect needs a name"));
    }
    at_most("", name.chars().count(), MAX_NAME, "letters in its name")?;
    if !effect.effects.is_empty() {
        return Err(Fault::new("effects", "the effects that it places belong with the shot's own"));
    }
    effect.check_own_parts()
}

/// What a scene places, down to the innermost effect.
#[derive(Clone, Copy, Default)]
struct Contents {
    nesting: usize,
    placements: usize,
}

/// A depth-first search that looks into each effect once, however often it is placed.
struct Walk<'a> {
    effects: &'a Effects,
    /// The effects that it has gone into, from the outermost.
    inside: Vec<&'a str>,
    known: BTreeMap<&'a str, Contents>,
}

impl<'a> Walk<'a> {
    fn effect(&mut self, name: &'a str, effect: &'a Scene) -> Result<Contents, Fault> {
        if let Some(&contents) = self.known.get(name) {
            return Ok(contents);
        }
        self.inside.push(name);
        let contents = self.contents(effect)?;
        self.inside.pop();
        self.known.insert(name, contents);
        Ok(contents)
    }

    fn contents(&mut self, scene: &'a Scene) -> Result<Contents, Fault> {
        let mut all = Contents::default();
        for (index, element) in scene.elements.iter().enumerate() {
            let Some(name) = element.effect().map(|placed| placed.of.as_str()) else { continue };
            let holder = self.inside.last().map_or(String::new(), |holder| place_of(holder) + ".");
            let place = format!("{holder}elements[{index}].of");
            let effect = self.effects.get(name);
            let effect = effect.ok_or_else(|| Fault::unknown_effect(&place, name, self.effects.names()))?;
            if let Some(first) = self.inside.iter().position(|&outer| outer == name) {
                let ring = Vec::from_iter(self.inside[first..].iter().map(|outer| format!("{outer:?}")));
                let ring = ring.join(", which places ");
                let cause = format!("a ring of effects: it is in {ring}, which places {name:?}; none may hold itself");
                return Err(Fault::new(&place, cause));
            }
            let inner = self.effect(name, effect)?;
            all.nesting = all.nesting.max(1 + inner.nesting);
            all.placements += 1 + inner.placements;
            let nesting = all.nesting + usize::from(!self.inside.is_empty());
            if nesting > MAX_NESTING {
                let cause = format!("with {name:?}, effects are nested {nesting} deep; the limit is {MAX_NESTING}");
                return Err(Fault::new(&place, cause));
            }
            at_most(&place, all.placements, MAX_PLACEMENTS, "placed effects by here, counting those inside others")?;
        }
        Ok(all)
    }
}

//! Reads the scenes under `effects`, however deep they lie, into the one table of the outermost scene.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::upgrade::{Renames, upgrade};
use crate::scene::Scene;
use crate::scene::effects::{Effects, MAX_EFFECTS};
use crate::scene::limits::{Fault, at_most};

/// Reads one scene of the present format, without its effects, and checks nothing that spans its parts.
type ReadOne = fn(Map<String, Value>) -> Result<Scene, Fault>;

/// Reads and validates a scene of any format, with its effects. A fault has the place that the file has for it.
pub fn read_with_effects(document: Map<String, Value>, read_one: ReadOne) -> Result<Scene, Fault> {
    let mut reader = Reader { read_one, effects: Effects::default(), origins: Vec::new(), scopes: Vec::new() };
    let (mut scene, renames) = reader.read(document, "")?;
    scene.effects = std::mem::take(&mut reader.effects);
    scene.validate().map_err(|fault| reader.as_written(&fault).unwrap_or_else(|| renames.as_written(fault)))?;
    Ok(scene)
}

struct Reader {
    read_one: ReadOne,
    effects: Effects,
    origins: Vec<Origin>,
    /// For each scene that is being read, from the outermost, what its effects are called in the file and in the table.
    scopes: Vec<BTreeMap<String, String>>,
}

/// Where the file has an effect.
struct Origin {
    name: String,
    place: String,
    renames: Renames,
}

impl Reader {
    /// `within` is the place of `document`, with its dot.
    fn read(&mut self, mut document: Map<String, Value>, within: &str) -> Result<(Scene, Renames), Fault> {
        let renames = upgrade(&mut document)?;
        // The field stays, so that it is refused like any other if it is of the wrong type.
        let own = document.get_mut("effects").and_then(Value::as_object_mut).map(std::mem::take).unwrap_or_default();
        at_most("effects", self.effects.len() + own.len(), MAX_EFFECTS, "effects")?;
        let mut scene = (self.read_one)(document).map_err(|fault| renames.as_written(fault))?;

        // All are named before any is read, since they may place one another.
        let scope = BTreeMap::from_iter(own.keys().map(|written| (written.clone(), self.reserve(written))));
        self.scopes.push(scope.clone());
        for (written, inner) in own {
            let (name, here) = (&scope[&written], format!("effects.{written}"));
            let Value::Object(inner) = inner else { return Err(Fault::new(&here, "an effect is a scene, in { }")) };
            let place = format!("{within}{here}");
            let (effect, renames) = self.read(inner, &format!("{place}.")).map_err(|fault| fault.within(&here))?;
            self.effects.insert(name, effect);
            self.origins.push(Origin { name: name.clone(), place, renames });
        }
        self.resolve(&mut scene)?;
        self.scopes.pop();
        Ok((scene, renames))
    }

    fn reserve(&mut self, written: &str) -> String {
        let name = if self.effects.get(written).is_some() { self.effects.fresh_name(written) } else { written.into() };
        self.effects.insert(&name, Scene::default());
        name
    }

    /// A name means the scene's own effect, or else that of the nearest scene around it.
    fn resolve(&self, scene: &mut Scene) -> Result<(), Fault> {
        let indices =
            Vec::from_iter((0..scene.elements.len()).filter(|&index| scene.elements[index].effect().is_some()));
        for (index, name) in indices.into_iter().zip(scene.placed_names_mut()) {
            let Some(meant) = self.scopes.iter().rev().find_map(|scope| scope.get(name)) else {
                let known = self.scopes.iter().flat_map(|scope| scope.keys().map(String::as_str));
                return Err(Fault::unknown_effect(&format!("elements[{index}].of"), name, known));
            };
            name.clone_from(meant);
        }
        Ok(())
    }

    /// `None` unless the fault lies in an effect.
    fn as_written(&self, fault: &Fault) -> Option<Fault> {
        let inside = self.origins.iter().filter_map(|origin| {
            let rest = fault.place.strip_prefix("effects.")?.strip_prefix(&origin.name)?;
            Some((origin, rest.strip_prefix('.').or(rest.is_empty().then_some(""))?))
        });
        // A name may have a dot in it.
        let (origin, rest) = inside.min_by_key(|(_, rest)| rest.len())?;
        Some(origin.renames.as_written(Fault::new(rest, &fault.cause)).within(&origin.place))
    }
}

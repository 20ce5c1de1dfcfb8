//! The ready materials, by their everyday names, and how the tools handle each.

use std::sync::LazyLock;

use super::canvas::Canvas;
use super::document::Scene;
use super::keys::Pair;
use super::material::{Material, MaterialKind};
use super::time::Frame;

/// A canvas no larger than this, and no wider than it is high, is a sprite's.
const LARGEST_SPRITE: u32 = 512;
/// The height of canvas that lengths are scaled from for a sprite.
const SPRITE_HEIGHT: f64 = 720.0;
/// On the usual canvas. Air has no surface to keep, so its grid can be coarse.
const GAS_CELL: f64 = 12.0;

/// What the tools start from with a material in hand. Lengths are pixels on the usual canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    /// A stroke's width, and a drop's or a nozzle's.
    pub size: f64,
    /// A stroke's, and the frames for which it takes material in.
    pub speed: f64,
    pub lasts: Frame,
    /// The velocity of a source that is only clicked.
    pub squirt: Pair,
    /// Whether a new body flies apart.
    pub bursts: bool,
}

const POURED: Handling = Handling { size: 80.0, speed: 1200.0, lasts: 14, squirt: [0.0, 300.0], bursts: false };
const OOZED: Handling = Handling { speed: 700.0, lasts: 24, ..POURED };
const LIT: Handling = Handling { size: 100.0, speed: 2000.0, lasts: 14, squirt: [0.0; 2], bursts: true };
const PUFFED: Handling = Handling { size: 100.0, speed: 800.0, lasts: 20, squirt: [0.0, -260.0], bursts: true };
const KICKED: Handling = Handling { squirt: [0.0; 2], ..PUFFED };
const WAFTED: Handling = Handling { size: 14.0, speed: 400.0, lasts: 48, squirt: [0.0; 2], bursts: false };

/// Each has its name, what it is like, its handling, and its fields as a scene file has them. Those of one kind are
/// together, and the first of them is the plainest.
#[rustfmt::skip]
const TABLE: &[(&str, &str, Handling, &str)] = &[
    ("water", "Runs and splashes.", POURED, "{}"),
    ("lava", "Heavy and slow.", OOZED,
        r#"{ "viscosity": 5.5, "density": 2.5, "look": { "cel": { "style": "lava" } } }"#),
    ("slime", "Holds together in gobs.", OOZED,
        r#"{ "viscosity": 5, "tension": 2, "look": { "cel": { "style": "slime" } } }"#),
    ("honey", "Clings and folds.", OOZED,
        r##"{ "viscosity": 8, "density": 1.4, "look": { "cel": { "style": "slime", "fill": "#f5b020",
            "shade": "#d17a12", "lit": "#ffdf70", "highlight": "#fffbe6", "froth": "#ffe9a8", "ink": "#6b3410" } } }"##),
    ("fire", "Flames, whips and explosions.", LIT, r#"{ "kind": "fire" }"#),
    ("magic fire", "A cold flame that curls and glows.", LIT,
        r#"{ "kind": "fire", "buoyancy": 1200, "swirl": 7, "look": { "gas": { "style": "magic" } } }"#),
    ("smoke", "Rises and rolls.", PUFFED, r#"{ "kind": "smoke", "buoyancy": 900, "cooling": 0.5, "life": 3 }"#),
    ("steam", "Rises fast, and is soon gone.", PUFFED,
        r#"{ "kind": "smoke", "buoyancy": 1300, "life": 1.3, "look": { "gas": { "style": "steam" } } }"#),
    ("dust", "Hangs where it is kicked up.", KICKED,
        r#"{ "kind": "smoke", "buoyancy": 160, "cooling": 2, "life": 1.7, "look": { "gas": { "style": "dust" } } }"#),
    ("soot", "Thick, dark and lasting.", PUFFED,
        r#"{ "kind": "smoke", "buoyancy": 800, "life": 4, "look": { "gas": { "style": "soot" } } }"#),
    ("incense", "A thin ribbon that curls.", WAFTED,
        r#"{ "kind": "smoke", "buoyancy": 620, "cooling": 1.2, "swirl": 1, "life": 5,
            "look": { "gas": { "style": "incense" } } }"#),
];

pub struct Ready {
    pub name: &'static str,
    pub about: &'static str,
    pub handling: Handling,
    /// As it suits the usual canvas.
    pub material: Material,
}

impl Ready {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Ready>> = LazyLock::new(|| {
            let read = |&(name, about, handling, fields): &(&'static str, &'static str, Handling, &str)| {
                let material = serde_json::from_str(fields).expect("a test reads every ready material");
                Ready { name, about, handling, material: Material { name: name.into(), ..material } }
            };
            TABLE.iter().map(read).collect()
        });
        &ALL
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|ready| ready.name == name)
    }

    pub fn of_kind(kind: MaterialKind) -> &'static Self {
        Self::all().iter().find(|ready| ready.material.kind == kind).expect("every kind has a ready material")
    }

    /// The one that a scene's material goes by: its namesake, or else the plainest of its kind.
    pub fn like(material: &Material) -> &'static Self {
        Self::named(&material.name)
            .filter(|it| it.material.kind == material.kind)
            .unwrap_or(Self::of_kind(material.kind))
    }

    /// What its lengths are multiplied by on this canvas. A liquid's go with gravity, which only a sprite scales.
    fn scale(&self, canvas: &Canvas) -> f64 {
        if canvas.height <= LARGEST_SPRITE && canvas.width <= canvas.height {
            f64::from(canvas.height) / SPRITE_HEIGHT
        } else if self.material.is_gas() {
            canvas.bounds().size().max_side() / Canvas::default().bounds().size().max_side()
        } else {
            1.0
        }
    }

    pub fn handling_on(&self, canvas: &Canvas) -> Handling {
        let (Handling { size, speed, squirt, .. }, scale) = (self.handling, self.scale(canvas));
        let scaled = |length: f64| (length * scale).round();
        Handling { size: scaled(size), speed: scaled(speed), squirt: squirt.map(scaled), ..self.handling }
    }

    /// At the scene's scale, under its light, and in its pixels if it is pixel art.
    pub fn fitted_to(&self, scene: &Scene) -> Material {
        let (mut material, scale) = (self.material.clone(), self.scale(&scene.canvas));
        if material.is_gas() {
            material.buoyancy.change_all(|lift| (lift * scale).round());
            material.cell = Some((GAS_CELL * scale).round().max(scene.world.cell));
        }
        let first = &scene.materials[0];
        (*material.light_mut(), *material.pixel_mut()) = (first.light().clone(), first.pixel().clone());
        material
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ready_material_suits_any_canvas_and_survives_a_file() {
        let wide = Scene { canvas: Canvas { width: 16_384, height: 900, ..Canvas::default() }, ..Scene::blank() };
        for mut scene in [Scene::blank(), Scene::sprite(32), Scene::sprite(2048), wide] {
            scene.materials = Ready::all().iter().map(|ready| ready.fitted_to(&scene)).collect();
            assert_eq!(Scene::from_json(&scene.to_json(), "saved".as_ref()).unwrap(), scene);
        }
        assert_eq!(Ready::named("water").unwrap().fitted_to(&Scene::blank()), Material::default());
        assert!(MaterialKind::ALL.into_iter().all(|kind| Ready::of_kind(kind).name == Material::of_kind(kind).name));
    }

    #[test]
    fn a_gas_takes_the_scale_and_the_light_of_its_scene() {
        let (fire, mut half) = (Ready::named("fire").unwrap(), Scene::blank());
        (half.canvas.width, half.canvas.height, half.materials[0].look.cel.light) = (960, 540, [0.9, 0.1].into());
        let [whole, small] = [&Scene::blank(), &half].map(|scene| fire.fitted_to(scene));
        assert_eq!((whole.cell, small.cell, *small.light().first()), (Some(12.0), Some(6.0), [0.9, 0.1]));
        assert_eq!(2.0 * small.buoyancy.first(), *whole.buoyancy.first());
        assert_eq!(2.0 * fire.handling_on(&half.canvas).size, fire.handling.size);
    }
}

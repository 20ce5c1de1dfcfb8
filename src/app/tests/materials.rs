//! The palette, and what the tools and the inspector do with fire and smoke.

use super::*;
use crate::app::session::tool_settings::Brush;
use crate::scene::MaterialKind;
use crate::scene::gas_style::GasStyle;
use crate::scene::kinds::particles::Effect;

const SCRIBBLE: &[(f64, f64)] = &[(40.0, 120.0), (120.0, 60.0), (260.0, 50.0)];

impl Desk {
    fn materials(&self) -> Vec<String> {
        self.scene().materials.iter().map(|material| material.name.clone()).collect()
    }

    fn made_of(&self, element: &str) -> String {
        self.scene().material_of(&self.element(element).kind).name.clone()
    }
}

#[test]
fn a_ready_material_joins_the_scene_with_the_first_line_and_only_once() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Carry brush");
    desk.click("Material fire");
    assert!(!desk.session().document.is_unsaved());
    desk.in_one_step(|desk| desk.draw(SCRIBBLE));
    desk.draw(&[(40.0, 20.0), (200.0, 20.0)]);
    assert_eq!(desk.materials(), ["water", "fire"]);
    let whip = desk.stroke("fire stroke");
    assert!(whip.feed && whip.material.as_deref() == Some("fire") && desk.stroke("fire stroke 2").feed);
    (0..2).for_each(|_| desk.chord(CTRL, Key::Z));
    assert!(desk.materials() == ["water"] && desk.session().material().is_fire());
}

#[test]
fn picking_repaints_what_was_selected_but_not_what_was_just_drawn() {
    let mut desk = Desk::with(&[POOL, ROCK]);
    desk.draw(SCRIBBLE);
    desk.click("Material smoke");
    assert_eq!((desk.stroke("stroke").material.as_deref(), desk.materials().len()), (Some("water"), 1));
    desk.key(Key::V);
    desk.in_one_step(|desk| desk.click("Material lava"));
    assert_eq!([desk.made_of("stroke"), desk.made_of("pool")], ["lava", "water"]);

    desk.click("Row of pool");
    assert_eq!(desk.session().material().name, "water");
    desk.in_one_step(|desk| desk.key(Key::Num9));
    desk.in_one_step(|desk| desk.key(Key::PageDown));
    assert!(desk.made_of("pool") == "magic fire" && desk.materials() == ["water", "lava", "magic fire"]);
    desk.key(Key::B);
    desk.key(Key::PageUp);
    assert_eq!([desk.made_of("pool"), desk.session().material().name], ["magic fire", "fire"]);
}

#[test]
fn the_tools_suit_the_material_in_hand_and_remember_their_sizes() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::OpenBracket);
    desk.click("Splash");
    desk.click("Material smoke");
    assert!(desk.session().tool().name == "Stroke" && !desk.has("Splash"));
    desk.key(Key::S);
    desk.draw(&[(100.0, 100.0)]);
    let Kind::Source(chimney) = desk.element("smoke source").kind else { panic!() };
    assert!(chimney.velocity.first()[1] < 0.0 && 2.0 * chimney.radius.first() == desk.session().handling().size);
    desk.click("Wind");
    desk.draw(&[(200.0, 60.0), (240.0, 60.0)]);
    let Kind::Force(wind) = desk.element("wind").kind else { panic!() };
    assert!(wind.effect == Effect::Wind && *wind.velocity.first() == [40.0, 0.0] && !desk.has("has no effect"));

    desk.key(Key::B);
    desk.draw(&[(100.0, 100.0), (200.0, 20.0)]);
    assert_eq!(Brush::of(&desk.stroke("smoke stroke")), Brush::Carry);
    desk.key(Key::L);
    desk.draw(&[(250.0, 100.0)]);
    assert!(matches!(desk.element("smoke body").kind, Kind::Body(body) if body.burst.is_some()));
    desk.key(Key::P);
    desk.draw(&[(60.0, 150.0)]);
    assert_eq!((desk.made_of("splash").as_str(), desk.session().tool_settings.bursts), ("water", true));
    desk.key(Key::Num8);
    assert_eq!((desk.session().tool_settings.size, desk.session().tool_settings.bursts), (66.0, false));
}

#[test]
fn a_target_or_a_pose_leaves_other_materials_alone() {
    let mut desk = Desk::with(&[POOL]);
    let shape = [(100.0, 50.0), (160.0, 50.0), (160.0, 110.0), (100.0, 110.0), (100.0, 52.0)];
    desk.go_to(14);
    for material in [Key::Num8, Key::Num9] {
        desk.key(material);
        for held in [PLAIN, SHIFT] {
            desk.chord(held, Key::T);
            desk.draw(&shape);
        }
    }
    let scene = desk.scene();
    let named = Vec::from_iter(scene.elements[1..].iter().map(|element| element.kind.material().unwrap()));
    assert_eq!(named, ["water", "water", "fire", "fire"]);
}

#[test]
fn the_inspector_shows_the_settings_of_a_kind_and_changes_it() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Material tab");
    desk.click("Material dust");
    assert!(desk.has("Rise") && desk.has("Wisps") && !desk.has("Embers") && !desk.has("Thickness"));
    assert_eq!(desk.materials(), ["water"]);
    desk.in_one_step(|desk| desk.enter("Cell size", "10"));
    desk.in_one_step(|desk| desk.enter("Name", "flour"));
    desk.in_one_step(|desk| desk.choose("Kind", "Fire"));
    desk.in_one_step(|desk| desk.choose("Style", "Magic"));
    desk.enter("Light x", "0.25");
    desk.enter("Light y", "0.5");
    desk.in_one_step(|desk| desk.draw(&[(80.0, 90.0), (240.0, 18.0)]));
    let (flour, magic) = (desk.scene().materials[1].clone(), GasStyle::ready().find(|it| it.0 == "magic").unwrap().1);
    assert!(flour.name == "flour" && flour.kind == MaterialKind::Fire && desk.has("Embers"));
    assert_eq!(flour.look.gas, GasStyle { light: [0.75, 0.1].into(), ..magic });

    desk.choose("Save style…", "Use it");
    desk.in_one_step(|desk| desk.click("Remove"));
    desk.drop_file(&desk.file("flour.plashstyle"));
    assert!(desk.has("it is a style for fire or smoke") && desk.materials() == ["water"]);
    desk.click("Material smoke");
    desk.in_one_step(|desk| desk.drop_file(&desk.file("flour.plashstyle")));
    assert_eq!(desk.scene().materials[1].look.gas, flour.look.gas);
}

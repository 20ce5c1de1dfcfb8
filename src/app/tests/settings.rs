use super::*;
use crate::app::commands::entries;
use crate::edit::keying::Keys;
use crate::scene::look::LookKind;
use crate::scene::style::Style;
use crate::scene::track::Owner;

#[test]
fn a_drag_of_a_slider_is_one_step_and_escape_takes_it_back() {
    let mut desk = Desk::with(&[WHIP]);
    desk.click("Row of whip");
    let slider = desk.rect("Glassy to wild slider");
    desk.hold(PLAIN, &[slider.center(), slider.left_center()]);
    desk.key(Key::Escape);
    desk.lift();
    assert!(!desk.session().document.is_unsaved());
    desk.in_one_step(|desk| desk.sweep(PLAIN, &[slider.center(), slider.left_center(), slider.right_center()]));
    assert_eq!(*desk.stroke("whip").wildness.first(), 1.0);
}

#[test]
fn every_keyable_value_has_a_key_button_that_keys_it() {
    let source = r#"{ "kind": "source", "at": [20, 20], "rate": 100, "blobs": 1, "pivot": [0, 0] }"#;
    let target = r##"{ "kind": "target", "path": "M9 9 h40 v9 z", "reach": 9,
                       "artwork": { "shapes": [{ "path": "M9 9 h40 v9 z", "color": "#ff0000" }] } }"##;
    let mut desk = Desk::with(&[POOL, WHIP, source, target, ROCK]);
    let picture = desk.folder.path().join("plate.png");
    image::RgbaImage::new(4, 4).save(&picture).unwrap();
    desk.drop_file(&picture);
    desk.sweep(
        PLAIN,
        &[desk.rect("Overview of the shot").center_top() - egui::vec2(0.0, 8.0), egui::pos2(600.0, 500.0)],
    );
    for owner in desk.scene().owners() {
        desk.click(&match &owner {
            Owner::Element(id) => format!("Row of {}", desk.scene().element(id).unwrap().title()),
            Owner::Material(_) => "Material tab".into(),
            Owner::World | Owner::Reference => "Scene tab".into(),
            Owner::Retime | Owner::Dissolve | Owner::Camera => "Notes tab".into(),
            Owner::Export => "Export tab".into(),
        });
        let specs = Vec::from_iter(desk.scene().channels(&owner).iter().map(|channel| channel.spec));
        for spec in &specs {
            assert!(!spec.tooltip.is_empty(), "{} has no tooltip", spec.name);
            desk.click(&format!("Key {}", spec.label));
        }
        assert_eq!(desk.scene().keys_of(&owner).len(), specs.len(), "{owner:?}");
    }
}

#[test]
fn a_keyed_value_gets_a_key_wherever_it_is_changed() {
    let mut desk = Desk::with(&[WHIP]);
    desk.click("Row of whip");
    desk.in_one_step(|desk| desk.click("Key Width"));
    desk.go_to(9);
    desk.in_one_step(|desk| desk.enter("Width", "40"));
    assert_eq!((desk.stroke("whip").width.frames(), desk.stroke("whip").width.at(5.0)), (vec![1, 9], 30.0));
    desk.in_one_step(|desk| desk.click("Key Width"));
    assert_eq!(desk.stroke("whip").width.frames(), [1]);
    desk.in_one_step(|desk| desk.key(Key::K));
    assert_eq!(desk.element("whip").common.rotation.frames(), [9]);
}

#[test]
fn plain_settings_reach_the_scene_in_one_step_each() {
    let mut desk = Desk::with(&[WHIP]);
    let rows = [
        ("Row of whip", "Layer", "3", "/elements/0/layer", "3"),
        ("Row of whip", "Collides", "", "/elements/0/collide", "true"),
        ("Row of whip", "Only turns", "", "/elements/0/keep_speed", "true"),
        ("Row of whip", "Ends on", "12", "/elements/0/active", "[4,12]"),
        ("Row of whip", "Draws on over", "6", "/elements/0/draw_on", "6.0"),
        ("Material tab", "Beading", "4", "/materials/0/tension", "4.0"),
        ("Material tab", "Density", "2", "/materials/0/density", "2.0"),
        ("Material tab", "Name", "oil", "/materials/0/name", "\"oil\""),
        ("Scene tab", "Size y", "200", "/canvas/height", "200"),
        ("Scene tab", "Frame rate", "12.5", "/canvas/fps", "12.5"),
        ("Scene tab", "Pre-roll", "3", "/world/preroll", "3"),
        ("Scene tab", "Seed", "7", "/world/seed", "7"),
        ("Export tab", "Frames", "2-9", "/export/frames", "\"2-9\""),
        ("Export tab", "Hold each for", "2.2", "/export/step", "2.0"),
        ("Export tab", "Renumber", "", "/export/start_number", "1001"),
        ("Export tab", "Pass matte", "", "/export/passes", "[\"picture\",\"matte\"]"),
        ("Export tab", "Holdouts", "", "/export/holdouts", "true"),
    ];
    for (tab, control, text, place, expected) in rows {
        desk.pause();
        desk.click(tab);
        desk.in_one_step(|desk| if text.is_empty() { desk.click(control) } else { desk.enter(control, text) });
        assert_eq!(serde_json::to_value(&*desk.scene()).unwrap().pointer(place).expect(place).to_string(), expected);
    }
}

#[test]
fn a_sea_edge_can_have_a_swell_which_goes_with_it() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Scene tab");
    assert!(!desk.has("Swell"));
    desk.in_one_step(|desk| desk.choose("Right edge", "Sea"));
    desk.in_one_step(|desk| desk.click("Swell"));
    desk.in_one_step(|desk| desk.enter("Swell height", "12"));
    let swell = desk.scene().world.swell.clone().unwrap();
    assert_eq!((swell.from, *swell.height.first()), (crate::scene::Side::Right, 12.0));
    desk.in_one_step(|desk| desk.choose("Right edge", "Wall"));
    assert_eq!(desk.scene().world.swell, None);
}

#[test]
fn a_change_past_a_limit_is_refused_with_its_message() {
    let mut desk = Desk::with(&[]);
    desk.click("Scene tab");
    desk.enter("Cell size", "1");
    let before = desk.scene();
    desk.enter("Margin", "10000");
    desk.choose("Left edge", "Open");
    assert!(desk.has("use a cell of") && desk.scene().world.edges == before.world.edges);
}

#[test]
fn looks_and_styles_change_the_picture_with_no_new_simulation() {
    let mut desk = Desk::with(&[POOL]);
    let (cel, record) = (desk.picture(), desk.viewer().record(1).unwrap());
    desk.click("Material tab");
    desk.in_one_step(|desk| desk.choose("Style", "Lava"));
    assert!(Style::ready().any(|style| style == ("lava", desk.scene().materials[0].look.cel.clone())));
    desk.in_one_step(|desk| desk.choose("Drawn as", "Squares"));
    assert_eq!(desk.scene().materials[0].look.kind, LookKind::Squares);
    assert!(desk.picture() != cel);
    assert!(Arc::ptr_eq(&record, &desk.viewer().record(1).unwrap()));
}

#[test]
fn the_light_and_the_crop_are_dragged_on_the_canvas() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Material tab");
    desk.enter("Light x", "0.25");
    desk.enter("Light y", "0.5");
    desk.in_one_step(|desk| desk.draw(&[(80.0, 90.0), (240.0, 18.0)]));
    assert_eq!(*desk.scene().materials[0].look.cel.light.first(), [0.75, 0.1]);
    desk.click("Export tab");
    desk.click("Crop");
    desk.in_one_step(|desk| desk.draw(&[(0.0, 0.0), (20.0, 30.0)]));
    assert_eq!(desk.scene().export.crop, Some([20.0, 30.0, 300.0, 150.0]));
}

#[test]
fn commands_are_found_by_name_and_no_two_share_a_shortcut() {
    let mut desk = Desk::with(&[POOL]);
    desk.chord(CTRL, Key::K);
    desk.type_text("a marker add");
    assert_eq!((desk.scene().timeline.markers.len(), desk.session().dialog.is_some()), (1, false));
    desk.chord(CTRL, Key::Z);
    desk.chord(CTRL | SHIFT, Key::Z);
    assert_eq!(desk.scene().timeline.markers.len(), 1);
    let shortcuts = Vec::from_iter(entries().flat_map(|entry| &entry.shortcuts));
    assert!(shortcuts.iter().enumerate().all(|(index, shortcut)| !shortcuts[..index].contains(shortcut)));
}

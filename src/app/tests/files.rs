use eframe::App as _;
use image::{Rgba, RgbaImage};

use super::*;
use crate::app::session::preferences::{Pane, Preferences};
use crate::format::presets::Preset;

impl Desk {
    fn is_asking(&self) -> bool {
        self.has("Save the changes to")
    }
}

#[test]
fn unsaved_work_is_marked_and_never_dropped_unasked() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::M);
    assert!(desk.app().title.starts_with("shot •"));
    desk.chord(CTRL, Key::N);
    assert!(desk.is_asking());
    desk.click("Cancel");
    assert_eq!(desk.names(), ["pool"]);

    desk.harness
        .input_mut()
        .viewports
        .entry(egui::ViewportId::ROOT)
        .or_default()
        .events
        .push(egui::ViewportEvent::Close);
    desk.rest();
    assert!(desk.is_asking() && !desk.session().host.is_quitting);
    desk.key(Key::Escape);

    desk.choose("New scene", "Save first");
    assert_eq!(Scene::load(&desk.file("shot.plash")).unwrap().timeline.markers.len(), 1);
    assert!(desk.names().is_empty() && desk.app().title.starts_with("untitled –"));
    desk.key(Key::M);
    desk.choose("New scene", "Don't save");
    assert!(desk.scene().timeline.markers.is_empty());
}

#[test]
fn the_quit_shortcut_asks_about_unsaved_work_even_while_typing() {
    let mut desk = Desk::with(&[POOL]);
    desk.key(Key::M);
    for field in [None, Some("Current frame")] {
        field.into_iter().for_each(|field| desk.click(field));
        desk.chord(Modifiers::MAC_CMD | CTRL, Key::Q);
        assert!(desk.is_asking() && !desk.session().host.is_quitting);
        desk.click("Cancel");
    }
}

#[test]
fn a_typed_path_saves_asks_before_replacing_and_opens() {
    let mut desk = Desk::with(&[POOL]);
    desk.draw(&[(41.3, 160.0), (100.0, 55.5), (200.0, 40.0)]);
    desk.chord(CTRL | SHIFT, Key::S);
    desk.click("Use it");
    assert!(desk.has("already there") && desk.session().document.is_unsaved());
    desk.enter("Path", "take two");
    let saved = desk.scene();
    assert_eq!(Scene::load(&desk.file("take two.plash")).unwrap(), *saved);

    desk.click("Open…");
    desk.type_text("nothing.plash");
    assert!(desk.has("There is no"));
    desk.type_text("shot.plash");
    assert_eq!(desk.names(), ["pool"]);
    desk.choose("Library tab", "take two.plash");
    assert_eq!(desk.scene(), saved);
}

#[test]
fn a_bad_file_and_a_failed_save_are_reported_and_cost_nothing() {
    let mut desk = Desk::with(&[POOL]);
    std::fs::write(desk.file("bad.plash"), r#"{ "format": 1, "wrold": {} }"#).unwrap();
    desk.drop_file(&desk.file("bad.plash"));
    assert!(desk.has("unknown field `wrold`"));
    desk.key(Key::M);
    desk.chord(CTRL | SHIFT, Key::S);
    desk.type_text("no such folder/shot");
    assert!(desk.has("can't be saved") && desk.session().document.is_unsaved());
    assert_eq!(desk.names(), ["pool"]);
}

#[test]
fn a_preset_opens_playing_from_the_start_screen() {
    let mut desk = Desk::with(&[]);
    desk.choose("Library tab", "Lake dive");
    assert_eq!(*desk.scene(), Preset::named("lake-dive").unwrap().scene());
    assert!(desk.session().transport.playing && desk.session().document.origin.file.is_none());
}

#[test]
fn the_layout_and_recent_files_are_remembered() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Graph");
    let edge = desk.rect("Drawing area").right_center() + egui::vec2(4.0, 0.0);
    desk.sweep(PLAIN, &[edge, edge - egui::vec2(80.0, 0.0)]);
    let (canvas, file) = (desk.rect("Drawing area"), desk.file("shot.plash"));
    assert!(canvas.right() < edge.x - 70.0 && !desk.session().document.is_unsaved(), "{canvas:?} {edge:?}");
    desk.harness.state_mut().on_exit(None);
    let again = Desk::in_folder(desk.folder);
    let Preferences { recent, pane, .. } = &again.session().preferences;
    assert!(*recent == [file] && *pane == Pane::Graph);
    assert_eq!(again.rect("Drawing area"), canvas);
}

#[test]
fn a_reference_plays_by_number_is_saved_relative_and_can_be_relinked() {
    let mut desk = Desk::with(&[]);
    std::fs::create_dir(desk.file("plates")).unwrap();
    for number in [1, 2, 10] {
        RgbaImage::from_pixel(32, 18, Rgba([20 * number, 0, 0, 255]))
            .save(desk.file(&format!("plates/run_{number}.png")))
            .unwrap();
    }
    let red_on = |desk: &mut Desk, frame| {
        desk.go_to(frame);
        desk.picture().pixels()[90 * 320 + 160].r()
    };
    desk.in_one_step(|desk| desk.drop_file(&desk.file("plates/run_2.png")));
    desk.in_one_step(|desk| desk.enter("Frame offset", "3"));
    assert_eq!([4, 5, 13].map(|frame| red_on(&mut desk, frame)), [20, 40, 200]);
    desk.chord(CTRL, Key::S);
    assert_eq!(Scene::load(&desk.file("shot.plash")).unwrap().reference.unwrap().file, Path::new("plates/run_1.png"));

    std::fs::rename(desk.file("plates"), desk.file("moved")).unwrap();
    let mut desk = Desk::in_folder(desk.folder);
    desk.wait_until(|desk| desk.has("is missing"));
    desk.rest();
    desk.click("Relink…");
    desk.in_one_step(|desk| desk.type_text("moved/run_10.png"));
    assert_eq!(red_on(&mut desk, 5), 40);
}

#[test]
fn an_svg_comes_in_by_drop_and_by_menu_and_live_text_is_named() {
    let mut desk = Desk::with(&[]);
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 18"><rect x="8" y="4" width="10" height="6"/><text y="9">hi</text></svg>"#;
    std::fs::write(desk.file("logo.svg"), svg).unwrap();
    desk.go_to(5);
    desk.drop_file(&desk.file("logo.svg"));
    desk.in_one_step(|desk| desk.click("As target"));
    desk.assert_bounds(&desk.names()[0], [80.0, 40.0, 180.0, 100.0]);
    assert!(desk.has("text") && desk.scene().elements[0].span(1)[0] == 5);
    desk.choose("File", "Import SVG…");
    desk.type_text("logo.svg");
    desk.in_one_step(|desk| desk.click("As sink"));
    assert_eq!(Vec::from_iter(desk.scene().elements.iter().map(|element| element.kind.name())), ["target", "sink"]);
}

#[test]
fn a_style_is_saved_and_loaded_again() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Material tab");
    desk.enter("Foam", "0.123");
    let style = desk.scene().materials[0].look.cel.clone();
    desk.choose("Save style…", "Use it");
    desk.choose("Style", "Ink");
    desk.click("Load style…");
    desk.in_one_step(|desk| desk.type_text("water.plashstyle"));
    assert_eq!(desk.scene().materials[0].look.cel, style);
}

#[test]
fn an_export_writes_what_the_canvas_shows_and_an_atlas_too() {
    let mut desk = Desk::with(&[POOL, WHIP]);
    desk.chord(CTRL, Key::E);
    desk.enter("Frames", "7-9");
    desk.click("Export now");
    desk.wait_until(|desk| desk.has("Exported 3 files"));
    desk.go_to(8);
    let exported = image::open(desk.file("exports/shot/shot.0008.png")).unwrap().into_rgba8();
    // An export recolours the faintest pixels, so that they filter well.
    let is_same = |(shown, written): (&egui::Color32, &Rgba<u8>)| {
        shown.a() == written[3] && (shown.a() < 255 || shown.to_array() == written.0)
    };
    assert!(desk.picture().pixels().iter().zip(exported.pixels()).all(is_same));

    desk.in_one_step(|desk| desk.choose("Format", "Sprite atlas"));
    desk.in_one_step(|desk| desk.choose("Layout", "A uniform grid"));
    desk.click("Set columns");
    desk.enter("Columns", "1");
    desk.click("Export now");
    desk.wait_until(|desk| !desk.has("Exporting"));
    assert_eq!(image::image_dimensions(desk.file("exports/shot/shot.png")).unwrap(), (320, 540));
}

#[test]
fn an_export_can_be_cancelled() {
    let mut desk = Desk::with(&[POOL]);
    desk.click("Scene tab");
    desk.enter("Frames", "100000");
    desk.click("Export tab");
    desk.enter("Frames", "100000");
    desk.choose("Export now", "Cancel the export");
    desk.wait_until(|desk| desk.has("The export was cancelled"));
    assert!(!desk.file("exports/shot/shot.100000.png").exists());
}

#[test]
fn a_missing_picture_blanks_only_itself_and_comes_back_with_its_file() {
    let folder = TempDir::new().unwrap();
    let paint = |file: &Path, color| RgbaImage::from_pixel(8, 8, Rgba(color)).save(file).unwrap();
    paint(&folder.path().join("red.png"), [255, 0, 0, 255]);
    let skins = [(20, "red.png"), (200, "green.png")].map(|(left, picture)| {
        format!(r#"{{ "kind": "skin", "path": "M{left} 40 h80 v80 h-80 z", "picture": "{picture}" }}"#)
    });
    std::fs::write(folder.path().join("shot.plash"), small_scene(&[&skins[0], &skins[1]])).unwrap();
    let mut desk = Desk::in_folder(folder);
    let middles = |desk: &mut Desk| [60, 240].map(|x| desk.picture().pixels()[80 * 320 + x]);
    let [red, missing] = middles(&mut desk);
    assert!(red == egui::Color32::RED && missing != egui::Color32::GREEN, "{red:?} {missing:?}");
    desk.rest();
    assert!(desk.has("green.png") && !desk.has("red.png"));

    paint(&desk.file("green.png"), [0, 255, 0, 255]);
    desk.harness.event(Event::WindowFocused(true));
    assert_eq!(middles(&mut desk), [egui::Color32::RED, egui::Color32::GREEN]);
    assert!(desk.session().notices.shown().is_empty());
}

#[test]
fn a_save_respects_another_writer_and_a_read_only_file() {
    let mut desk = Desk::with(&[POOL]);
    let file = desk.file("shot.plash");
    desk.key(Key::M);
    let other_writer = crate::disk::Claim::new([&file]).unwrap();
    desk.chord(CTRL, Key::S);
    assert!(desk.has("is writing it") && desk.session().document.is_unsaved());
    drop(other_writer);

    let writable = file.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    std::fs::set_permissions(&file, read_only).unwrap();
    desk.chord(CTRL, Key::S);
    assert!(desk.has("read-only") && Scene::load(&file).unwrap().timeline.markers.is_empty());
    std::fs::set_permissions(&file, writable).unwrap();
    desk.chord(CTRL, Key::S);
    assert!(!desk.has("read-only") && !desk.session().document.is_unsaved());
}

#[test]
fn an_export_does_not_replace_the_scenes_reference() {
    let mut desk = Desk::with(&[POOL]);
    let (plate, atlas) = (desk.file("plate.png"), desk.file("plate.json"));
    RgbaImage::new(16, 9).save(&plate).unwrap();
    desk.drop_file(&plate);
    desk.apply(Action::all([Action::edit("Export to", |scene| scene.export.output = Some(atlas)), Action::Export]));
    desk.wait_until(|desk| desk.has("The export failed"));
    assert!(desk.has("reference") && image::image_dimensions(plate).unwrap() == (16, 9));
}

use super::*;

fn frozen_through(frame: Frame) -> Desk {
    let mut desk = Desk::with(&[POOL, WHIP]);
    desk.go_to(frame);
    desk.in_one_step(|desk| {
        desk.chord(CTRL | SHIFT, Key::F);
        desk.wait_until(|desk| desk.scene().frozen.is_some());
    });
    desk
}

#[test]
fn an_edit_of_frozen_frames_is_refused_with_the_way_out_and_others_go_through() {
    let mut desk = frozen_through(10);
    let (approved, picture) = (desk.scene(), desk.picture());
    desk.go_to(9);
    desk.draw(&[(40.0, 160.0), (100.0, 100.0)]);
    assert!(desk.scene() == approved && desk.has("frozen through frame 10"));

    desk.go_to(10);
    desk.in_one_step(|desk| desk.draw(&[(40.0, 160.0), (100.0, 100.0)]));
    desk.key(Key::Q);
    assert!(desk.picture() == picture);
    desk.click("Material tab");
    desk.in_one_step(|desk| desk.enter("Shadow", "0.1"));
    assert!(desk.picture() != picture);

    desk.in_one_step(|desk| desk.click("Unfreeze"));
    desk.go_to(9);
    desk.in_one_step(|desk| desk.draw(&[(40.0, 160.0), (100.0, 100.0)]));
}

#[test]
fn save_as_carries_the_store_and_a_lost_one_is_reported() {
    let mut desk = frozen_through(10);
    let (picture, elsewhere) = (desk.picture(), TempDir::new().unwrap());
    desk.chord(CTRL | SHIFT, Key::S);
    desk.type_text(elsewhere.path().join("shot.plash").to_str().unwrap());
    assert!(!desk.session().document.is_unsaved());
    desk.chord(CTRL, Key::Z);
    desk.chord(CTRL, Key::Y);
    assert!(desk.scene().frozen.clone().unwrap().file.starts_with(elsewhere.path().canonicalize().unwrap()));
    drop(desk);

    let mut desk = Desk::in_folder(elsewhere);
    desk.go_to(10);
    assert!(desk.picture() == picture);
    std::fs::remove_file(desk.scene().frozen.clone().unwrap().file).unwrap();
    let mut desk = Desk::in_folder(desk.folder);
    desk.wait_until(|desk| desk.viewer().failure().is_some());
    assert!(desk.has("is missing") && desk.viewer().simulated().is_empty());
    desk.click("Unfreeze");
    desk.go_to(10);
    assert!(desk.picture() == picture);
}

#[test]
fn a_scene_with_no_file_must_be_saved_before_it_is_frozen() {
    let mut desk = Desk::with(&[]);
    desk.chord(CTRL, Key::N);
    desk.choose("Scene tab", "Freeze through 1");
    assert!(desk.has("save the scene first") && desk.session().document.tasks.running().is_none());
}

#[test]
fn the_first_fire_or_lava_may_be_drawn_after_the_frozen_frames() {
    let mut desk = frozen_through(10);
    let (picture, record) = (desk.picture(), desk.viewer().record(10).unwrap());
    for material in ["Material fire", "Material lava"] {
        desk.click(material);
        desk.in_one_step(|desk| desk.draw(&[(40.0, 100.0), (200.0, 40.0)]));
    }
    assert!(desk.scene().materials.len() == 3 && desk.picture() == picture);
    assert!(Arc::ptr_eq(&record, &desk.viewer().record(10).unwrap()));
    desk.go_to(14);
    assert!(desk.picture() != picture && desk.viewer().failure().is_none());
}

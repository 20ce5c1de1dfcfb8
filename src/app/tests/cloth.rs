//! Each sort of cloth made from nothing, held, undone and exported.

use super::*;
use crate::app::commands::Command;
use crate::scene::kinds::cloth::{Cloth, Hold, Sort};

fn cloth_desk() -> Desk {
    let mut desk = Desk::with(&[]);
    desk.harness.set_size([1280.0, 1500.0].into());
    desk.rest();
    desk.click("Sketch tab");
    desk.click("Cloth panel");
    desk
}

fn cloth(desk: &Desk) -> Cloth {
    let Kind::Cloth(cloth) = desk.element("cloth").kind else { panic!("it is no cloth") };
    *cloth
}

const OUTLINE: [(f64, f64); 5] = [(100.0, 20.0), (220.0, 20.0), (220.0, 100.0), (100.0, 100.0), (100.0, 20.0)];

#[test]
fn each_sort_is_drawn_from_nothing_moves_and_is_exported() {
    let line = [(100.0, 40.0), (160.0, 30.0), (220.0, 40.0)];
    for (tool, sort, points) in
        [("Sheet", Sort::Sheet, &OUTLINE[..]), ("Rope", Sort::Rope, &line), ("Hair", Sort::Hair, &line)]
    {
        let mut desk = cloth_desk();
        desk.click(tool);
        desk.in_one_step(|desk| desk.draw(points));
        assert_eq!(cloth(&desk).sort, sort);
        desk.in_one_step(|desk| desk.enter("Wind y", "400"));
        let first = desk.picture();
        desk.go_to(12);
        assert!(painted(&first) > 500 && desk.picture() != first, "{tool}");

        desk.chord(CTRL, Key::E);
        desk.enter("Frames", "12");
        desk.click("Export now");
        desk.wait_until(|desk| desk.has("Exported"));
        let file = desk.folder.path().join("exports/shot/shot.0012.png");
        assert!(image::open(file).unwrap().into_rgba8().pixels().filter(|pixel| pixel[3] > 0).count() > 500, "{tool}");
    }
}

#[test]
fn a_pin_holds_a_sheet_that_would_otherwise_fall() {
    let mut desk = cloth_desk();
    desk.draw(&OUTLINE);
    desk.in_one_step(|desk| desk.choose("Held by", "None"));
    assert_eq!(cloth(&desk).hold, Hold::None);
    let top = |desk: &mut Desk| {
        desk.go_to(20);
        let picture = desk.picture();
        let first = picture.pixels().iter().position(|pixel| pixel.a() > 0).unwrap();
        desk.go_to(1);
        first as f64 / picture.pixels().len() as f64
    };
    let fallen = top(&mut desk);
    desk.click("Pin");
    desk.in_one_step(|desk| desk.draw(&[(160.0, 24.0)]));
    assert!(top(&mut desk) < fallen - 0.2);
}

#[test]
fn a_fabric_sets_the_dials_and_a_flag_is_mirrored_and_saved() {
    let mut desk = cloth_desk();
    desk.draw(&OUTLINE);
    desk.in_one_step(|desk| desk.choose("Fabric", "Rubber"));
    desk.in_one_step(|desk| desk.click("Can tear"));
    desk.in_one_step(|desk| desk.choose("Pattern", "Dots"));
    assert_eq!((cloth(&desk).stretch_stiffness, cloth(&desk).tears_at), (2.0.into(), Some(0.2.into())));
    desk.choose("Held by", "Left");
    desk.enter("Wind x", "300");
    desk.apply(Command::Mirror.action());
    desk.rest();
    assert_eq!((cloth(&desk).hold, cloth(&desk).wind), (Hold::Right, [-300.0, 0.0].into()));
    desk.chord(CTRL, Key::S);
    assert_eq!(Scene::load(&desk.folder.path().join("shot.plash")).unwrap(), *desk.scene());
}

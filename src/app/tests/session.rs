//! What belongs to a document ends with it, and a warning ends with its cause.

use image::{Rgba, RgbaImage};

use super::*;
use crate::app::session::files::AfterClose;
use crate::app::session::tasks::Pointing;
use crate::app::tools;
use crate::render::pick::Choice;

const DROP: &str = r#"{ "kind": "body", "name": "drop", "path": "M150 20 h20 v20 h-20 z" }"#;

#[test]
fn a_pending_hide_does_not_land_in_the_next_document() {
    let mut desk = Desk::with(&[POOL, DROP]);
    let hide = || {
        Action::Hide(Pointing {
            time: 3.0,
            choice: Choice::Click { at: (160.0, 32.0).into(), reach: 4.0 },
            splashes: Vec::new(),
        })
    };
    desk.apply(Action::all([hide(), hide()]));
    desk.harness.step();
    assert!(desk.session().document.tasks.is_hiding());
    desk.apply(Action::CloseWithoutSaving(AfterClose::Open(desk.file("shot.plash"))));
    assert!(!desk.session().document.tasks.is_hiding());

    // The same request lands once, when it is made of the open document.
    desk.apply(hide());
    desk.wait_until(|desk| !desk.session().document.tasks.is_hiding());
    assert_eq!(desk.scene().notes.hidden.len(), 1);
}

#[test]
fn the_error_of_a_bad_reference_goes_when_a_good_one_is_chosen() {
    let mut desk = Desk::with(&[POOL]);
    std::fs::write(desk.file("bad.png"), "not a picture").unwrap();
    RgbaImage::from_pixel(32, 18, Rgba([200, 0, 0, 255])).save(desk.file("good.png")).unwrap();
    let warnings = |desk: &Desk| desk.session().notices.shown().len();
    desk.drop_file(&desk.file("bad.png"));
    desk.wait_until(|desk| warnings(desk) == 1);
    desk.drop_file(&desk.file("good.png"));
    assert_eq!((desk.picture().pixels()[0].r(), warnings(&desk)), (200, 0));
    desk.chord(CTRL, Key::Z);
    desk.wait_until(|desk| warnings(desk) == 1);
}

#[test]
fn a_refusal_goes_with_the_next_edit_and_a_dismissed_warning_stays_away() {
    let mut desk = Desk::with(&[POOL]);
    desk.apply(Action::edit("Cell", |scene| scene.world.cell = 0.0));
    desk.rest();
    assert!(desk.has("Cell was refused"));
    desk.key(Key::M);
    assert!(!desk.has("Cell was refused"));

    std::fs::write(desk.file("bad.png"), "not a picture").unwrap();
    desk.drop_file(&desk.file("bad.png"));
    desk.wait_until(|desk| desk.has("Relink…"));
    desk.rest();
    desk.click("Dismiss");
    desk.go_to(5);
    desk.picture();
    assert!(desk.session().notices.shown().is_empty());
}

#[test]
fn the_session_has_no_egui_in_it() {
    fn check(path: &Path) {
        if path.is_dir() {
            path.read_dir().unwrap().for_each(|entry| check(&entry.unwrap().path()));
        } else {
            let code = std::fs::read_to_string(path).unwrap();
            assert!(["egui::", "eframe::", "widgets::"].iter().all(|name| !code.contains(name)), "{path:?}");
        }
    }
    let app = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/app");
    ["session", "job.rs"].into_iter().for_each(|name| check(&app.join(name)));
}

#[test]
fn no_two_tools_share_a_name() {
    let names = std::collections::BTreeSet::from_iter(tools::all().map(|described| described.tool.name));
    assert_eq!(names.len(), tools::all().count());
}

use kurbo::Point;

use super::*;
use crate::app::session::workspace::Tool;
use crate::edit::keying::Keys;

const UPPER: &str = r#"{ "kind": "bone", "id": 1, "name": "upper", "path": "M60 60 H140", "thickness": 12 }"#;
const LOWER: &str =
    r#"{ "kind": "bone", "id": 2, "name": "lower", "path": "M140 60 H220", "thickness": 12, "attach": 1 }"#;

fn rigging(elements: &[&str]) -> Desk {
    let mut desk = Desk::with(elements);
    desk.click("Sketch tab");
    desk.click("Rigs panel");
    desk
}

impl Desk {
    #[track_caller]
    fn assert_tip(&self, bone: &str, right: (f64, f64)) {
        let tip = self.posed(bone).axis(self.frame()).unwrap().p1;
        assert!(tip.distance(right.into()) < 2.0, "the tip of {bone} is at {tip:?}, not {right:?}");
    }
}

#[test]
fn a_rig_is_made_from_nothing_posed_by_a_keyed_goal_and_exported() {
    let mut desk = rigging(&[]);
    desk.in_one_step(|desk| desk.draw(&[(60.0, 60.0), (140.0, 40.0), (220.0, 60.0)]));
    assert_eq!(desk.names(), ["bone", "bone 2"]);
    desk.click("Skin");
    let round = [(45.0, 45.0), (140.0, 20.0), (235.0, 45.0), (235.0, 75.0), (140.0, 60.0), (45.0, 75.0), (45.0, 45.0)];
    desk.in_one_step(|desk| desk.draw(&round));
    assert_eq!(desk.element("skin").carrier(), Some(&desk.element("bone").id));
    desk.click("IK goal");
    desk.in_one_step(|desk| desk.draw(&[(220.0, 60.0)]));
    desk.harness.state_mut().session.tool_settings.auto_key = true;
    desk.go_to(5);
    desk.in_one_step(|desk| desk.draw(&[(220.0, 60.0), (120.0, 160.0)]));
    desk.assert_tip("bone 2", (120.0, 160.0));
    assert!(painted(&desk.picture()) > 0);

    desk.click("Export tab");
    desk.enter("Frames", "1,5");
    desk.click("Pass rigs");
    let pattern = desk.folder.path().join("arm.####.png");
    desk.apply(Action::edit("Export to", |scene| scene.export.output = Some(pattern)));
    desk.rest();
    desk.click("Export now");
    let file = |desk: &Desk, frame: Frame| desk.folder.path().join(format!("arm.rigs.{frame:04}.png"));
    desk.wait_until(|desk| [1, 5].into_iter().all(|frame| file(desk, frame).exists()));
    let cover = |frame: Frame| {
        let picture = image::open(file(&desk, frame)).unwrap().into_rgba8();
        [(215, 58), (122, 152)].map(|(x, y)| picture.get_pixel(x, y)[3])
    };
    assert_eq!((cover(1), cover(5)), ([255, 0], [0, 255]));
}

#[test]
fn a_bone_drawn_from_a_posed_one_branches_off_where_it_was_drawn() {
    let mut desk = rigging(&[UPPER, LOWER]);
    desk.click("Pose");
    desk.in_one_step(|desk| desk.draw(&[(100.0, 60.0), (90.0, 90.0), (60.0, 100.0)]));
    desk.assert_tip("upper", (60.0, 140.0));
    desk.click("Bones");
    desk.in_one_step(|desk| desk.draw(&[(61.0, 139.0), (150.0, 140.0)]));
    assert_eq!(desk.element("bone").carrier(), Some(&desk.element("upper").id));
    desk.assert_tip("bone", (150.0, 140.0));
}

#[test]
fn posing_keeps_to_the_joint_and_the_limits_set_in_the_panel() {
    let mut desk = rigging(&[UPPER, LOWER]);
    desk.click("Pose");
    desk.draw(&[(190.0, 60.0)]);
    desk.in_one_step(|desk| desk.click("Limited"));
    desk.draw(&[(190.0, 60.0), (140.0, 110.0), (100.0, 100.0)]);
    desk.assert_tip("lower", (140.0, 140.0));
    desk.in_one_step(|desk| desk.choose("Joint", "Slide"));
    desk.draw(&[(140.0, 110.0), (150.0, 130.0)]);
    desk.assert_tip("lower", (140.0, 160.0));
}

#[test]
fn a_drawn_path_leads_a_goal_and_a_drag_moves_it_along() {
    let mut desk = rigging(&[UPPER, LOWER]);
    desk.click("Path for a goal");
    desk.in_one_step(|desk| desk.draw(&[(200.0, 80.0), (80.0, 160.0)]));
    desk.assert_tip("lower", (200.0, 80.0));
    desk.go_to(24);
    desk.assert_tip("lower", (80.0, 160.0));
    desk.click("Pose");
    desk.in_one_step(|desk| desk.draw(&[(80.0, 160.0), (140.0, 120.0)]));
    desk.assert_tip("lower", (140.0, 120.0));
    let Kind::Goal(goal) = desk.element("goal").kind else { panic!("no goal") };
    assert_eq!(goal.along.frames(), [1, 24]);
}

#[test]
fn a_skin_drawn_on_a_bent_arm_stays_where_it_was_drawn_and_takes_blend_shapes() {
    let round =
        [(50.0, 45.0), (150.0, 45.0), (198.0, 130.0), (172.0, 145.0), (131.0, 75.0), (50.0, 75.0), (50.0, 45.0)];
    let [loose, mut desk] =
        [&[][..], &[UPPER, &LOWER.replace("\"attach\"", "\"rotation\": 60, \"attach\"")]].map(|bones| {
            let mut desk = rigging(bones);
            desk.click("Skin");
            desk.draw(&round);
            desk
        });
    let drawn = loose.posed("skin").outline(1).bounding_box();
    assert_eq!(desk.element("skin").carrier(), Some(&desk.element("upper").id));
    desk.assert_bounds("skin", [drawn.x0, drawn.y0, drawn.x1, drawn.y1]);
    desk.in_one_step(|desk| desk.click("Add a blend shape"));
    assert_eq!(desk.session().tool(), Tool::NODES);
    let corner = desk.posed("morph").line(1).unwrap().segments().next().unwrap().to_cubic().p0;
    let before = desk.posed("skin").outline(1);
    desk.in_one_step(|desk| desk.draw(&[corner.into(), (corner.x - 20.0, corner.y - 20.0)]));
    assert_ne!(desk.posed("skin").outline(1), before);
}

#[test]
fn what_is_attached_stays_put_then_follows_and_survives_its_carrier() {
    let mut desk = rigging(&[&UPPER.replace("\"path\"", "\"rotation\": -20, \"path\""), LOWER, ROCK]);
    desk.click("Attach");
    let middle: Point = desk.posed("lower").axis(1).unwrap().midpoint();
    desk.in_one_step(|desk| desk.draw(&[(130.0, 110.0), middle.into()]));
    assert_eq!(desk.element("rock").carrier(), Some(&desk.element("lower").id));
    desk.assert_bounds("rock", [100.0, 90.0, 160.0, 130.0]);

    desk.key(Key::V);
    desk.chord(CTRL, Key::A);
    desk.in_one_step(|desk| desk.draw(&[(130.0, 115.0), (160.0, 125.0)]));
    desk.assert_bounds("rock", [130.0, 100.0, 190.0, 140.0]);
    desk.click("Row of lower");
    desk.apply(Action::select([desk.element("lower").id]));
    desk.in_one_step(|desk| desk.key(Key::Delete));
    assert_eq!(desk.element("rock").carrier(), Some(&desk.element("upper").id));
    desk.assert_bounds("rock", [130.0, 100.0, 190.0, 140.0]);
    desk.click("Row of rock");
    desk.in_one_step(|desk| desk.choose("Attached to", "Nothing"));
    desk.assert_bounds("rock", [130.0, 100.0, 190.0, 140.0]);
}

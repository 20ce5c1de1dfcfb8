//! Picking the pieces of a jet that has broken up.

use std::sync::Arc;

use kurbo::{BezPath, PathEl, Shape};
use serde_json::json;

use crate::assets::Pictures;
use crate::look::Mark;
use crate::look::tests::scene_of;
use crate::render::pick::{Choice, follow};
use crate::render::{self, Records};
use crate::scene::{Frame, Scene};
use crate::take::{Simulation, piece::Miss};

const FRAMES: Frame = 28;

#[test]
fn a_click_hides_one_comma_of_a_jet_and_leaves_the_others() {
    let source = json!({ "kind": "source", "at": [200, 950], "radius": 22, "velocity": [1000, -1400] });
    let scene = scene_of(json!({ "canvas": { "frames": FRAMES }, "world": { "cell": 10 }, "elements": [source] }));
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    let records = Vec::from_iter((0..FRAMES).map(|_| (Arc::new(simulation.record()), simulation.advance().unwrap()).0));
    let take = |frame: Frame| Ok::<_, Miss>(records[frame as usize - 1].clone());
    let pieces = |scene: &Scene| -> Vec<BezPath> {
        let now = Records::Take(vec![take(FRAMES).unwrap()]);
        let drawing = render::draw(scene, &Pictures::default(), FRAMES.into(), &now);
        let fill = drawing.layers.iter().find(|layer| layer.name == "water fill").unwrap();
        let Mark::Fill { shape, .. } = &fill.marks[0] else { panic!("the fill is not flat") };
        shape
            .elements()
            .split_inclusive(|part| *part == PathEl::ClosePath)
            .map(|it| BezPath::from_vec(it.into()))
            .collect()
    };
    let all = pieces(&scene);
    let commas = Vec::from_iter(all.iter().filter(|piece| (300.0..3000.0).contains(&piece.area())).take(3));
    assert_eq!(commas.len(), 3);
    for comma in commas {
        let click = Choice::Click { at: comma.bounding_box().center(), reach: 6.0 };
        let mut hiding = scene.clone();
        hiding.notes.hidden.push(follow(&scene, FRAMES.into(), &click, take).unwrap());
        assert!(pieces(&hiding).iter().eq(all.iter().filter(|piece| *piece != comma)), "{}", comma.bounding_box());
    }
}

//! Hiding the drops that the cel look adds to the tips of hooks.

use std::sync::{Arc, LazyLock};

use kurbo::{PathEl, Point, Rect, Shape};
use serde_json::json;

use crate::assets::Pictures;
use crate::look::Mark;
use crate::look::tests::scene_of;
use crate::render::pick::{self, Choice};
use crate::render::{self, Records};
use crate::scene::notes::hidden::Hidden;
use crate::scene::{Frame, Scene};
use crate::take::Simulation;
use crate::take::piece::Miss;
use crate::take::record::Record;

const FRAME: Frame = 16;

static WHIP: LazyLock<(Scene, Vec<Arc<Record>>)> = LazyLock::new(|| {
    let path = "M60 480 C200 60 600 60 900 300";
    let stroke = json!({ "kind": "stroke", "path": path, "feed": true, "speed": 1100, "width": 40 });
    let canvas = json!({ "width": 960, "height": 540, "frames": FRAME + 4 });
    let liquids = json!([{ "look": { "cel": { "tear": 1 } } }]);
    let scene = scene_of(json!({ "canvas": canvas, "liquids": liquids, "elements": [stroke] }));
    let mut simulation = Simulation::new(Arc::new(scene.clone())).unwrap();
    let records = (0..FRAME + 40).map(|_| (Arc::new(simulation.record()), simulation.advance().unwrap()).0);
    (scene, records.collect())
});

fn take(frame: Frame) -> Result<Arc<Record>, Miss> {
    Ok(WHIP.1[frame as usize - 1].clone())
}

fn drops(scene: &Scene, time: f64) -> Vec<Rect> {
    let records = render::window(scene, time).map(|frame| take(frame).unwrap());
    let layers = render::draw(scene, &Pictures::default(), time, &Records::Take(records.collect())).layers;
    let Some(Mark::Fill { shape, .. }) = layers.iter().find(|one| one.name == "water drops").map(|one| &one.marks[0])
    else {
        return Vec::new();
    };
    shape.elements().split_inclusive(|part| *part == PathEl::ClosePath).map(|drop| drop.bounding_box()).collect()
}

fn click(at: Point) -> Hidden {
    pick::follow(&WHIP.0, FRAME.into(), &Choice::Click { at, reach: 6.0 }, take).unwrap()
}

fn hiding(piece: &Hidden) -> Scene {
    let mut scene = WHIP.0.clone();
    scene.notes.hidden.push(piece.clone());
    scene
}

#[test]
fn each_drop_can_be_clicked_away_alone_and_stays_away_between_frames() {
    let (all, mut longest_trail) = (drops(&WHIP.0, FRAME.into()), 0);
    for drop in all.iter().take(6) {
        let piece = click(drop.center());
        let others = Vec::from_iter(all.iter().copied().filter(|other| other != drop));
        assert_eq!(drops(&hiding(&piece), FRAME.into()), others);
        if piece.spot(FRAME + 1).is_some() {
            let time = f64::from(FRAME) + 0.5;
            assert_eq!(drops(&hiding(&piece), time).len() + 1, drops(&WHIP.0, time).len(), "{drop}");
        }
        longest_trail = longest_trail.max(piece.trail.len());
    }
    assert!(all.len() >= 3 && longest_trail >= 5, "{} drops, followed for {longest_trail} frames", all.len());
}

#[test]
fn a_hidden_tip_drop_is_stale_once_the_look_no_longer_draws_it() {
    let mut pieces = drops(&WHIP.0, FRAME.into()).into_iter().map(|drop| click(drop.center()));
    let piece = pieces.find(|piece| !piece.trail.is_empty()).unwrap();
    let (mut scene, record) = (hiding(&piece), take(FRAME).unwrap());
    assert!(!pick::is_stale(&scene, &piece, &record));
    scene.materials[0].look.cel.tear = 0.0.into();
    assert!(pick::is_stale(&scene, &piece, &record));
}

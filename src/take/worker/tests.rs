use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use kurbo::{Point, Vec2};

use super::*;
use crate::edit::Edit;
use crate::edit::history::History;
use crate::edit::keying::Moment;
use crate::edit::reshape::PosedMut;
use crate::evaluated::Evaluated;
use crate::geom::random;

const FRAMES: Frame = 16;

fn scene(elements: &str) -> Scene {
    let json = format!(
        r#"{{ "format": 1, "canvas": {{ "width": 160, "height": 120, "frames": {FRAMES} }},
             "world": {{ "cell": 8, "margin": 40, "gravity": [0, 500] }}, "elements": [{elements}] }}"#
    );
    Scene::from_json(&json, "test".as_ref()).unwrap()
}

fn pool() -> Scene {
    scene(r#"{ "kind": "body", "path": "M0 60 L160 90" }"#)
}

fn demand(frame: Frame, budget: usize) -> Demand {
    Demand { now: frame..=frame, rest: Some(frame), soon: 1..=FRAMES, budget }
}

fn from_scratch(scene: &Arc<Scene>) -> Vec<Arc<Record>> {
    (1..=FRAMES).map(Fork::from_start(scene.clone()).reel(|| false).unwrap()).map(Result::unwrap).collect()
}

struct Watched {
    worker: Worker,
    news: Receiver<()>,
}

impl Watched {
    fn start(scene: &Arc<Scene>, demand: Demand) -> Self {
        let (tell, news) = channel();
        Self { worker: Worker::start(scene.clone(), demand, move || _ = tell.send(())), news }
    }

    fn wait_until(&self, done: impl Fn(&Worker) -> bool) {
        while !done(&self.worker) {
            self.news.recv_timeout(Duration::from_secs(300)).expect("the worker went quiet with work to do");
        }
    }

    fn record(&self, frame: Frame, budget: usize) -> Arc<Record> {
        self.worker.set_demand(demand(frame, budget));
        self.wait_until(|worker| worker.records(frame..=frame).is_some());
        self.worker.records(frame..=frame).unwrap().remove(0)
    }
}

fn edit_at_random(edited: &mut Scene, key: u64) {
    let pick = |slot: u64, count: usize| (random::mix(key, slot) % count as u64) as usize;
    let frame = 1 + pick(0, FRAMES as usize) as Frame;
    let moment = Moment { frame, key_from: (pick(1, 3) > 0).then_some(frame - 3) };
    let (chosen, before) = (pick(2, edited.elements.len()), Evaluated::new(edited.clone()));
    let (start, span) = (edited.start(), [frame, frame + pick(3, 6) as Frame]);
    match pick(4, 13) {
        0..4 => {
            let mut extras = scene(
                r#"{ "kind": "body", "path": "M60 10 h30 v20 h-30 z" }, { "kind": "sink", "path": "M10 90 h30 v30 h-30 z" },
                   { "kind": "source", "at": [30, 20], "radius": 8, "velocity": [150, 0] },
                   { "kind": "stroke", "path": "M40 100 Q80 0 140 40", "speed": 250, "width": 20, "feed": true },
                   { "kind": "obstacle", "path": "M90 50 L130 100" }, { "kind": "target", "path": "M20 20 h40 v20 h-40 z" }"#,
            );
            let mut element = extras.elements.swap_remove(pick(5, 6));
            element.set_span(span, start);
            edited.add(element);
        }
        4 => PosedMut::new(&mut edited.elements[chosen], &before).shift(moment, Vec2::new(9.0, -4.0)),
        5 => PosedMut::new(&mut edited.elements[chosen], &before).turn_and_scale(
            moment,
            Point::new(80.0, 60.0),
            10.0,
            1.1,
        ),
        6 => edited.elements[chosen].set_span(span, start),
        7 => edited.elements[chosen].common.muted ^= true,
        8 => edited.retime(&[edited.elements[chosen].id.clone()].into(), &[].into(), |frame| frame + 2),
        9 => edited.world.gravity.set(moment, [100.0 * pick(5, 4) as f64, 400.0]),
        10 => edited.materials[0].viscosity.set(moment, pick(5, 7) as f64),
        11 => edited.world.preroll = pick(5, 3) as u32,
        _ => edited.reorder(&edited.elements[chosen].id.clone(), 0),
    }
}

#[test]
fn any_series_of_edits_ends_in_the_same_bits_as_simulating_from_scratch() {
    for seed in 0..24 {
        let budget = if seed % 3 == 0 { 300_000 } else { 1 << 30 };
        let mut history = History::new(pool());
        let take = Watched::start(history.settled(), demand(1, budget));
        for step in 0..8 {
            let key = random::mix(seed, step);
            // Some edits land on a finished take, and some while it is being made.
            if !key.is_multiple_of(3) {
                take.record(1 + (random::mix(key, 9) % FRAMES as u64) as Frame, budget);
            }
            if key.is_multiple_of(7) {
                history.undo();
            } else {
                history.propose(Edit::new("", history.settled(), |scene| edit_at_random(scene, key)).unwrap());
                history.commit();
            }
            take.worker.set_scene(history.settled());
        }
        for expected in from_scratch(history.settled()) {
            assert!(take.record(expected.frame, budget) == expected, "seed {seed}, frame {}", expected.frame);
        }
    }
}

#[test]
fn an_edit_keeps_the_frames_before_it_and_resumes_from_the_playhead() {
    let before = Arc::new(pool());
    let take = Watched::start(&before, demand(10, 1 << 30));
    take.wait_until(|worker| !worker.is_busy());
    let kept = take.record(10, 1 << 30);
    let mut after = pool();
    after.merge(&scene(r#"{ "kind": "stroke", "path": "M40 100 L90 20", "active": [10, 14] }"#));
    let after = Arc::new(after);
    assert_eq!(take.worker.fork(after.clone(), FRAMES).frame(), 10);
    take.worker.set_scene(&after);
    assert!(Arc::ptr_eq(&kept, &take.record(10, 1 << 30)));
    assert!(take.record(FRAMES, 1 << 30) == from_scratch(&after)[FRAMES as usize - 1]);
}

#[test]
fn a_small_budget_is_kept_and_every_frame_can_still_be_reached() {
    let scene = Arc::new(pool());
    let roomy = Watched::start(&scene, Demand { rest: None, ..demand(1, 1 << 30) });
    roomy.wait_until(|worker| !worker.is_busy());
    assert_eq!(roomy.worker.simulated(), [[1, FRAMES]]);
    let budget = roomy.worker.bytes() / 4;
    let take = Watched::start(&scene, demand(1, budget));
    for expected in from_scratch(&scene).into_iter().rev() {
        assert!(take.record(expected.frame, budget) == expected);
        take.worker.set_demand(Demand { rest: None, ..demand(expected.frame, budget) });
        take.wait_until(|worker| !worker.is_busy());
        assert!(take.worker.bytes() <= budget);
    }
}

#[test]
fn a_failure_stops_the_take_with_a_message_until_its_cause_is_edited_away() {
    let mut flood =
        scene(r#"{ "kind": "source", "at": [80, 60], "velocity": [0, 100], "rate": 1e8, "active": [5, 9] }"#);
    (flood.world.cell, flood.world.particles_per_cell) = (1.0, 64);
    let take = Watched::start(&Arc::new(flood.clone()), demand(FRAMES, 1 << 30));
    take.wait_until(|worker| !worker.is_busy());
    let failure = take.worker.failure().unwrap();
    assert!(failure.frame == 6 && failure.message.contains("particles"), "{failure:?}");
    assert_eq!(take.worker.simulated(), [[1, 5]]);
    flood.elements.clear();
    take.worker.set_scene(&Arc::new(flood));
    assert!(take.record(FRAMES, 1 << 30).liquid.particles.is_empty() && take.worker.failure().is_none());
}

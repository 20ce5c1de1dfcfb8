//! A bug in the simulation costs the take, and nothing else.

use std::sync::Arc;
use std::sync::mpsc::channel;

use super::*;
use crate::scene::keys::Keyed;
use crate::scene::kinds::Kind;
use crate::take::store::Demand;
use crate::take::worker::Worker;

#[test]
fn a_panic_stops_the_take_with_a_message_and_the_worker_lives_on() {
    let sound = parse(r#"{ "format": 1, "canvas": { "width": 64, "height": 64, "frames": 4 } }"#).unwrap();
    // Validation lets no such value through, so nothing is ready for it. A cell of another size invalidates every frame.
    let with_source = r#"{ "format": 2, "canvas": { "width": 64, "height": 64, "frames": 4 }, "world": { "cell": 7 },
                           "elements": [{ "kind": "source", "at": [30, 10] }] }"#;
    let mut broken = parse(with_source).unwrap();
    let Kind::Source(source) = &mut broken.elements[0].kind else { unreachable!() };
    source.velocity = Keyed::from_keys([]);
    let (tell, news) = channel();
    let demand = Demand { now: 4..=4, rest: None, soon: 1..=4, budget: 1 << 30 };
    let worker = Worker::start(Arc::new(broken), demand, move || _ = tell.send(()));
    let wait = || news.iter().find(|()| !worker.is_busy());
    wait();
    let failure = worker.failure().unwrap();
    assert!(failure.frame == 2 && failure.message.contains("a bug in Plash"), "{failure:?}");
    assert_eq!(worker.simulated(), [[1, 1]]);
    worker.set_scene(&Arc::new(sound));
    wait();
    assert!(worker.failure().is_none() && worker.records(1..=4).is_some());
}

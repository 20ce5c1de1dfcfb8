use std::sync::Arc;

use super::*;
use crate::take::between::between;
use crate::take::cycle::{Cycle, LoopTooLarge};

fn fountain() -> Value {
    emitter(
        json!({ "burst": 0, "per_second": 48, "velocity": [60, -400], "heaviness": 0.5, "life": 0.8, "solid": false }),
    )
}

#[test]
fn an_in_between_is_what_a_take_at_twice_the_frame_rate_shows() {
    let records = play(&[fountain()], 8);
    let half = particles(&between(&records[6], &records[7], 0.5, &Default::default()));
    let fine = last(&take(json!({ "canvas": { "fps": 48 }, "elements": [fountain()] }), 14));
    assert_eq!((half.len(), fine.len()), (13, 13));
    assert!(
        half.iter().zip(&fine).all(|(one, other)| one.id == other.id && one.position.distance(other.position) < 0.3)
    );
}

#[test]
fn a_loop_of_a_fountain_has_no_seam() {
    let records = play(&[fountain()], 40);
    let record = |frame: Frame| Ok::<_, LoopTooLarge>(Arc::new(records[frame as usize - 1].clone()));
    let cycle = Cycle::close(&Arc::default(), 1..=6, record).unwrap();
    let [end, start] = [6, 7].map(|frame| particles(&cycle.record(frame)));
    assert!((38..=39).contains(&start.len()), "{}", start.len());
    for particle in end.iter().filter(|particle| particle.age < 0.75) {
        let heading_for = particle.position + particle.velocity / 24.0;
        assert!(start.iter().any(|next| next.id == particle.id && next.position.distance(heading_for) < 1.0));
    }
}

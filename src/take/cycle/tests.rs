use super::*;
use crate::take::record::Particle;

const FPS: f64 = 24.0;

fn looped(frames: RangeInclusive<Frame>, particles: impl Fn(Frame) -> Vec<Particle>) -> Cycle {
    let record = |frame| Record::of_liquid(frame, 3.0, particles(frame));
    Cycle::close(&Arc::default(), frames, |frame| Ok::<_, LoopTooLarge>(Arc::new(record(frame)))).unwrap()
}

/// A drop born on each frame, in a column of its own, that falls 20 pixels a frame for 30 frames.
fn rain(frame: Frame) -> Vec<Particle> {
    let drop = |age: Frame| Particle {
        id: (1_000_000 + frame - age) as u64,
        position: [(frame - age) as f32, 20.0 * age as f32],
        velocity: [0.0, 480.0],
        weight: 1.0,
        ..Particle::default()
    };
    (0..30).map(drop).collect()
}

/// A pool 40 particles wide and 30 deep, whose surface is tilted by `tilt` pixels at each end.
fn pool(tilt: f32) -> Vec<Particle> {
    let particle = |id: u64| {
        let (across, up) = ((id % 40) as f32, (id / 40) as f32);
        let position = [3.0 * across, 900.0 - up * (3.0 + tilt * (across / 19.5 - 1.0) / 29.0)];
        Particle { id, position, weight: 1.0, ..Particle::default() }
    };
    (0..1200).map(particle).collect()
}

/// How far the worst-placed particle of `one` is from any of `other`.
fn gap(one: &Record, other: &Record) -> f32 {
    let distance = |a: &Particle, b: &Particle| (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]);
    let nearest =
        |a| other.liquid.particles.iter().filter(|b| b.weight > 0.0).map(|b| distance(a, b)).fold(f32::MAX, f32::min);
    one.liquid.particles.iter().filter(|a| a.weight > 0.25).map(nearest).fold(0.0, f32::max)
}

#[test]
fn every_drop_falls_on_across_the_seam_and_a_still_pool_stays_still() {
    let cycle = looped(50..=57, |frame| [rain(frame), pool(0.0)].concat());
    for frame in 50..=57 {
        let (now, next) = (cycle.record(frame), cycle.record(frame + 1));
        assert_eq!(now.liquid.particles.len(), 1230);
        for particle in now.liquid.particles.iter().filter(|particle| particle.position[1] != 580.0) {
            let [x, y] = particle.position;
            let expected = [x, y + particle.velocity[1] / FPS as f32];
            assert!(next.liquid.particles.iter().any(|later| later.id == particle.id && later.position == expected));
        }
    }
}

#[test]
fn a_pool_that_sloshes_out_of_step_with_the_loop_ends_where_it_began() {
    let slosh = |frame: Frame| pool(20.0 * (frame as f32 * 0.1).cos());
    let cycle = looped(1..=24, slosh);
    let uncut = |frame| Record::of_liquid(frame, 3.0, slosh(frame));
    assert!(gap(&uncut(24), &uncut(1)) > 25.0);
    for frame in 1..=24 {
        let amount: f32 = cycle.record(frame).liquid.particles.iter().map(|particle| particle.weight).sum();
        assert!((amount / 1200.0 - 1.0).abs() < 0.03, "{amount}");
        assert!(gap(&cycle.record(frame), &cycle.record(frame + 1)) < 3.0, "frame {frame}");
    }
}

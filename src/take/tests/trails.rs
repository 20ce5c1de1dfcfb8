//! What liquid remembers of a stroke.

use super::*;
use crate::take::record::Role;

#[test]
fn liquid_remembers_where_it_left_a_stroke() {
    let stroke = json!({ "kind": "stroke", "id": 7, "path": "M20 180 H320", "speed": 500, "width": 40, "feed": true, "wildness": 1 });
    let changes = json!({ "world": { "gravity": [0, 0] }, "elements": [stroke] });
    let key = scene(changes.clone()).elements[0].id.key();
    let records = take(changes, 20);
    let fraction = |particle: &Particle| particle.trail.t_on(key).expect("the stroke made it");
    let (before, now) = (&records[18], &records[19]);
    for particle in now.liquid.particles.iter().filter(|particle| particle.role == Role::Strand) {
        assert_near(fraction(particle), (at(particle).x - 20.0) / 300.0, 0.04);
    }
    let shed = before.liquid.particles.iter().filter(|particle| particle.role == Role::Gob && fraction(particle) < 0.9);
    let kept = shed.filter_map(|old| Some((old, now.liquid.particles.iter().find(|new| new.id == old.id)?)));
    assert!(kept.inspect(|(old, new)| assert_eq!(old.trail, new.trail)).count() > 5);
    assert!(count(now, |particle| particle.role == Role::Gob && fraction(particle) == 1.0) > 100);
    assert_eq!(now.liquid.particles[0].trail.t_on(!key), None);
}

//! Particles that have a depth leave impacts where they land.

use serde_json::json;

use super::{body, emitter, play, rect};
use crate::take::impact::ImpactKind;

#[test]
fn rain_leaves_an_impact_for_each_drop_on_the_surface_that_it_meets_at_a_depth_of_its_own() {
    let rain = |depth| {
        let fall = json!({ "path": "M60 20 H420", "burst": 2, "every": 2, "velocity": [0, 1200], "radius": 3 });
        let mut rain = emitter(fall);
        (rain["dies"], rain["depth"], rain["active"]) = (json!("on_impact"), depth, json!([1, 10]));
        rain
    };
    for (under, kind, level) in
        [(vec![body(rect(0.0, 300.0, 480.0, 360.0))], ImpactKind::Plunge, 300.0), (vec![], ImpactKind::Splat, 360.0)]
    {
        let impacts = |depth| play(&[under.clone(), vec![rain(depth)]].concat(), 24).pop().unwrap().impacts;
        let found = impacts(json!([-200, 100]));
        assert_eq!(found.len(), 10);
        assert!(found.iter().all(|it| it.kind == kind && (it.at[1] - level).abs() < 6.0), "{found:?}");
        assert!(found.iter().all(|it| (-200.0..=100.0).contains(&it.depth)));
        assert!(found.iter().any(|it| (it.depth - found[0].depth).abs() > 50.0));
        assert!(impacts(json!(null)).is_empty());
    }
}

use kurbo::Vec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ITERATIVE: [IkSolver; 3] = [IkSolver::DampedLeastSquares, IkSolver::Ccd, IkSolver::Fabrik];
const ALL: [IkSolver; 4] = [IkSolver::TwoLink, IkSolver::DampedLeastSquares, IkSolver::Ccd, IkSolver::Fabrik];

/// Unit links on pins, laid along x.
fn links(count: u8) -> JointChain {
    let pin = |index: u8| Joint { at: Point::new(index.into(), 0.0), slide: None, value: 0.0, limits: None };
    JointChain { joints: (0..count).map(pin).collect(), tip: Point::new(count.into(), 0.0) }
}

fn reached(mut chain: JointChain, goal: Point, solver: IkSolver, bend: Option<Bend>) -> JointChain {
    chain.reach(goal, solver, bend);
    chain
}

fn degrees(chain: &JointChain) -> Vec<f64> {
    chain.joints.iter().map(|joint| joint.value.to_degrees()).collect()
}

/// The tip of unit links, from their joints' values alone.
fn forward(chain: &JointChain) -> Point {
    let link = |(tip, heading): (Point, f64), joint: &Joint| match joint.slide {
        Some(_) => (tip + Vec2::from_angle(heading) * (1.0 + joint.value), heading),
        None => (tip + Vec2::from_angle(heading + joint.value), heading + joint.value),
    };
    chain.joints.iter().fold((Point::ZERO, 0.0), link).0
}

/// The most that any joint moves between neighbouring goals.
fn roughness(poses: &[JointChain]) -> f64 {
    let moves = poses.windows(2).flat_map(|pair| pair[0].joints.iter().zip(&pair[1].joints));
    moves.map(|(one, other)| one.at.distance(other.at)).fold(0.0, f64::max)
}

#[test]
fn two_unit_links_reach_the_textbook_goal_with_either_bend() {
    for solver in ALL {
        for (bend, right) in [(Bend::Clockwise, [53.13, 73.74]), (Bend::Anticlockwise, [126.87, -73.74])] {
            let found = degrees(&reached(links(2), Point::new(0.0, 1.6), solver, Some(bend)));
            assert!(found.iter().zip(right).all(|(a, b)| (a - b).abs() < 0.005), "{solver:?} {bend:?}: {found:?}");
        }
    }
}

#[test]
fn each_solver_gets_there_in_its_own_way() {
    let solved = |solver: IkSolver, count: u8, goal: Point| {
        let mut chain = links(count);
        chain.fold(None);
        chain.solve(goal, solver);
        assert!(forward(&chain).distance(goal) < 1e-4, "{solver:?} misses {goal:?}: {:?}", chain.tip);
        chain
    };
    for goal in [(1.0, 0.0), (-1.2, 0.3), (0.2, -0.4), (0.0, 1.8)].map(Point::from) {
        solved(IkSolver::TwoLink, 2, goal);
        let poses = ITERATIVE.map(|solver| solved(solver, 5, (2.0 * goal.to_vec2()).to_point()));
        assert!([(0, 1), (1, 2), (0, 2)].iter().all(|&(a, b)| roughness(&[poses[a].clone(), poses[b].clone()]) > 1e-3));
    }
}

#[test]
fn a_goal_out_of_reach_stretches_the_chain_straight_at_it() {
    for (solver, count) in ALL.into_iter().zip([2, 3, 4, 5]) {
        let found = degrees(&reached(links(count), Point::new(-30.0, 30.0), solver, None));
        assert!((found[0] - 135.0).abs() < 1e-6 && found[1..].iter().all(|bend| bend.abs() < 1e-6), "{found:?}");
    }
}

#[test]
fn the_pose_is_steady_as_a_goal_spirals_out_of_reach() {
    for (solver, count) in ALL.into_iter().zip([2, 4, 4, 4]) {
        let goal = |fraction: f64| Vec2::from_angle(9.0 * fraction) * f64::from(count) * (0.6 + 0.6 * fraction);
        let pose = |step: u16| reached(links(count), goal(f64::from(step) / 2000.0).to_point(), solver, None);
        let poses: Vec<JointChain> = (0..=2000).map(pose).collect();
        assert!(roughness(&poses) < 0.07, "{solver:?} jumps by {}", roughness(&poses));
    }
}

#[test]
fn limits_hold_and_a_blocked_chain_settles_steadily() {
    let mut stiff = links(3);
    stiff.joints.iter_mut().for_each(|joint| joint.limits = Some([-0.2, 0.6]));
    for solver in ITERATIVE {
        let goal = |step: u16| (Vec2::from_angle(f64::from(step) / 300.0) * 2.9).to_point();
        let poses: Vec<JointChain> = (0..=600).map(|step| reached(stiff.clone(), goal(step), solver, None)).collect();
        assert!(poses.iter().flat_map(|pose| &pose.joints).all(|joint| (-0.2..=0.6).contains(&joint.value)));
        assert!(forward(&poses[150]).distance(goal(150)) < 1e-4, "{solver:?}");
        assert!(poses[600].joints.iter().all(|joint| joint.value == 0.6), "{solver:?}");
        assert!(roughness(&poses) < 0.05, "{solver:?} jumps by {}", roughness(&poses));
    }
}

#[test]
fn a_sliding_joint_extends_as_far_as_its_limit() {
    let mut boom = links(2);
    (boom.joints[1].slide, boom.joints[1].limits) = (Some(Vec2::new(1.0, 0.0)), Some([0.0, 3.5]));
    for solver in ITERATIVE {
        for (goal, slide) in [((3.0, 4.0), 3.0), ((30.0, 40.0), 3.5), ((0.6, 0.8), 0.0)] {
            let pose = reached(boom.clone(), goal.into(), solver, None);
            assert!((pose.joints[1].value - slide).abs() < 1e-4, "{solver:?}: {pose:?}");
            assert!(forward(&pose).distance(Point::new(0.6 * (2.0 + slide), 0.8 * (2.0 + slide))) < 1e-4);
        }
    }
}

/// Links of these lengths, laid along x, on pins with these limits in degrees.
fn arm(links: &[(f64, Option<[f64; 2]>)]) -> JointChain {
    let mut chain = JointChain { joints: Vec::new(), tip: Point::ZERO };
    for &(length, limits) in links {
        let limits = limits.map(|limits| limits.map(f64::to_radians));
        chain.joints.push(Joint { at: chain.tip, slide: None, value: 0.0, limits });
        chain.tip.x += length;
    }
    chain
}

/// The tip of such an arm, with its pins at these radians.
fn tip_of(links: &[(f64, Option<[f64; 2]>)], values: impl Iterator<Item = f64>) -> Point {
    let link = |(tip, heading): (Point, f64), (&(length, _), value): (&(f64, _), f64)| {
        (tip + Vec2::from_angle(heading + value) * length, heading + value)
    };
    links.iter().zip(values).fold((Point::ZERO, 0.0), link).0
}

/// The furthest that a joint moves at one point of the goal's way. A gap that halving the step doesn't close is a jump.
fn largest_jump(chain: &JointChain, solver: IkSolver, goal: impl Fn(f64) -> Point) -> f64 {
    let pose = |t: f64| (t, reached(chain.clone(), goal(t), solver, None));
    let gap = |one: &(f64, JointChain), other: &(f64, JointChain)| roughness(&[one.1.clone(), other.1.clone()]);
    let poses = Vec::from_iter((0..=24).map(|step| pose(f64::from(step) / 24.0)));
    let narrowed = |ends: &[(f64, JointChain)]| {
        let [from, to] = (0..10).fold([ends[0].clone(), ends[1].clone()], |[from, to], _| {
            let middle = pose(0.5 * (from.0 + to.0));
            if gap(&from, &middle) > gap(&middle, &to) { [from, middle] } else { [middle, to] }
        });
        gap(&from, &to)
    };
    let is_wide = |ends: &&[(f64, JointChain)]| gap(&ends[0], &ends[1]) > 0.05 * chain.length();
    poses.windows(2).filter(is_wide).map(narrowed).fold(0.0, f64::max)
}

/// A shoulder, an elbow that bends one way, and a wrist.
const HUMAN: [(f64, Option<[f64; 2]>); 3] =
    [(100.0, Some([-110.0, 110.0])), (85.0, Some([0.0, 145.0])), (50.0, Some([-60.0, 60.0]))];

#[test]
fn an_arm_reaches_behind_its_shoulder_by_the_side_that_its_elbow_allows() {
    for solver in ITERATIVE {
        let goal = |t: f64| (Vec2::from_angle((150.0 + 35.0 * t).to_radians()) * 115.0).to_point();
        for t in [0.0, 0.8, 0.9, 1.0] {
            assert!(reached(arm(&HUMAN), goal(t), solver, None).tip.distance(goal(t)) < 0.01, "{solver:?} at {t}");
        }
        assert!(largest_jump(&arm(&HUMAN), solver, goal) < 1.0, "{solver:?}");
    }
}

/// From a limit to the other, and often on one.
fn fraction() -> impl Strategy<Value = f64> {
    (-0.2..1.2).prop_map(|fraction: f64| fraction.clamp(0.0, 1.0))
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_solver_reaches_any_goal_that_the_limits_allow(
        bones in prop::collection::vec((20.0..200.0, -170.0..100.0, 0.0..240.0, 0..5, fraction()), 1..7),
        bend in prop::sample::select(vec![None, Some(Bend::Clockwise), Some(Bend::Anticlockwise)]),
    ) {
        let link = |&(length, low, range, free, _): &(f64, f64, f64, i32, f64)| {
            (length, (free > 0).then_some([low, low + range]))
        };
        let links = Vec::from_iter(bones.iter().map(link));
        let goal = tip_of(&links, bones.iter().map(|&(_, low, range, _, at)| f64::to_radians(low + range * at)));
        let mut chain = arm(&links);
        chain.nudge_all(std::iter::repeat(0.0));
        for solver in ALL.into_iter().filter(|&solver| solver != IkSolver::TwoLink || links.len() == 2) {
            let pose = reached(chain.clone(), goal, solver, bend);
            let miss = tip_of(&links, pose.joints.iter().map(|joint| joint.value)).distance(goal);
            prop_assert!(pose.is_within_limits() && miss < 0.1, "{:?} misses by {}", solver, miss);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_limited_arm_follows_without_a_jump_wherever_its_bent_elbow_can_lead(
        from in [fraction(), fraction(), fraction()],
        to in [fraction(), fraction(), fraction()],
    ) {
        // The wrist bends with the elbow, so all of these poses are of one kind.
        let ranges = [[-110.0, 110.0], [0.0, 145.0], [0.0, 60.0]];
        let goal = |t: f64| {
            let value = |joint: usize| {
                let ([low, high], at): ([f64; 2], f64) = (ranges[joint], from[joint] + (to[joint] - from[joint]) * t);
                (low + (high - low) * at).to_radians()
            };
            tip_of(&HUMAN, (0..3).map(value))
        };
        for solver in ITERATIVE {
            let jump = largest_jump(&arm(&HUMAN), solver, goal);
            prop_assert!(jump < 4.0, "{:?} jumps by {}", solver, jump);
        }
    }

    #[test]
    fn a_free_chain_follows_without_a_jump_as_its_goal_comes_in(
        lengths in prop::collection::vec(60.0..120.0, 3..8),
        heading in -3.0..3.0,
    ) {
        let chain = arm(&Vec::from_iter(lengths.iter().map(|&length| (length, None))));
        let goal = |t: f64| (Vec2::from_angle(heading + t) * chain.length() * (1.1 - t)).to_point();
        for solver in ITERATIVE {
            let jump = largest_jump(&chain, solver, goal);
            prop_assert!(jump < 0.02 * chain.length(), "{:?} jumps by {}", solver, jump);
        }
    }
}

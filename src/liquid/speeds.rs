//! How fast the liquid is going, for the length of the next sub-step.

/// The fraction of the liquid that may outrun the sub-step. A few jets are always far faster than the body, and their
/// flight is all but free: it would be waste to slow everything to their pace.
const OUTLIERS: f32 = 0.02;
/// How many times further they may go.
const OUTLIER_SPEED: f32 = 2.5;
/// A bin is the exponent and the first three bits of a squared speed, so it spans a twentieth of the speed.
const SHIFT: u32 = 20;
/// The bin of one cell a second. Any slower is of no account.
const FIRST: u32 = 1f32.to_bits() >> SHIFT;
const BINS: usize = 256;

/// The fastest of all particles, and a histogram of some.
#[derive(Clone)]
pub struct Speeds {
    /// Squared, and NaN if any was.
    fastest: f32,
    counts: [u32; BINS],
}

impl Default for Speeds {
    fn default() -> Self {
        Self { fastest: 0.0, counts: [0; BINS] }
    }
}

impl Speeds {
    #[inline(always)]
    pub fn sample(&mut self, squared: f32) {
        self.counts[((squared.to_bits() >> SHIFT).saturating_sub(FIRST) as usize).min(BINS - 1)] += 1;
    }

    #[inline(always)]
    pub fn reach(&mut self, squared: f32) {
        if squared > self.fastest || squared.is_nan() {
            self.fastest = squared;
        }
    }

    pub fn join(mut self, other: Self) -> Self {
        self.reach(other.fastest);
        self.counts.iter_mut().zip(other.counts).for_each(|(ours, theirs)| *ours += theirs);
        self
    }

    /// The speed that the next sub-step must be short enough for; NaN if any particle's was.
    pub fn limiting_speed(&self) -> f32 {
        let mut spare = (OUTLIERS * self.counts.iter().sum::<u32>() as f32) as i64;
        let bin = self.counts.iter().rposition(|&count| {
            spare -= i64::from(count);
            spare < 0
        });
        let body = bin.map_or(f32::MAX, |bin| f32::from_bits((FIRST + bin as u32 + 1) << SHIFT));
        (self.fastest * (body / self.fastest).clamp(1.0 / (OUTLIER_SPEED * OUTLIER_SPEED), 1.0)).sqrt()
    }
}

//! Logistic regression by Newton's method, with an intercept of its own for each query.
//!
//! Explore scales the odds of a query's candidates until their chances add up to what it expects.
//! That scale is the intercept, so only what tells the candidates of one query apart is fitted.

/// How strongly weights are pulled towards zero, which keeps those of rare signals sane.
const RIDGE: f64 = 2.0;
/// Newton's method has settled when no weight moves by more than this. Two decimals are kept.
const TOLERANCE: f64 = 0.003;
const MAX_ITERATIONS: usize = 30;
/// Far from the optimum, a whole step overshoots.
const MAX_STEP: f64 = 1.0;
const CALIBRATION_STEPS: usize = 12;
const SOLVER_SWEEPS: usize = 500;

/// The candidates of one query.
pub(super) struct Sample {
    pub(super) signals: Vec<Vec<f32>>,
    pub(super) needed: Vec<bool>,
}

/// Improves the weights at the `free` positions.
pub(super) fn fit(samples: &[&Sample], weights: &mut [f32], free: &[usize]) {
    for _ in 0..MAX_ITERATIONS {
        let mut slope = Slope::of_ridge(weights, free);
        for sample in samples.iter().filter(|sample| sample.is_telling()) {
            slope.add(sample, weights, free);
        }
        let step = slope.newton_step();
        let longest = step.iter().fold(0.0, |longest, it| it.abs().max(longest));
        for (&position, change) in free.iter().zip(step) {
            weights[position] += (change * (MAX_STEP / longest).min(1.0)) as f32;
        }
        if longest < TOLERANCE {
            break;
        }
    }
    for weight in weights {
        // Adding zero turns a negative zero into one that prints without a sign.
        *weight = (*weight * 100.0).round() / 100.0 + 0.0;
    }
}

impl Sample {
    fn is_telling(&self) -> bool {
        self.needed.contains(&true) && self.needed.contains(&false)
    }

    /// The chance of each candidate, under the intercept at which they add up to the needed ones.
    fn chances(&self, weights: &[f32]) -> Vec<f64> {
        let log_odds = |signals: &Vec<f32>| -> f32 {
            signals.iter().zip(weights).map(|(signal, weight)| signal * weight).sum()
        };
        let odds: Vec<f64> = self.signals.iter().map(|it| f64::from(log_odds(it)).exp()).collect();
        let chances = |scale: f64| odds.iter().map(move |odds| odds * scale / (1.0 + odds * scale));
        let needed = self.needed.iter().filter(|&&needed| needed).count() as f64;
        let mut scale = needed / odds.iter().sum::<f64>();
        for _ in 0..CALIBRATION_STEPS {
            scale *= needed / chances(scale).sum::<f64>();
        }
        chances(scale).collect()
    }
}

/// The gradient of the log-likelihood, and its curvature with the sign turned.
struct Slope {
    gradient: Vec<f64>,
    curvature: Vec<Vec<f64>>,
}

impl Slope {
    fn of_ridge(weights: &[f32], free: &[usize]) -> Slope {
        let row = |own| free.iter().map(|other| RIDGE * f64::from(other == own)).collect();
        Slope {
            gradient: free.iter().map(|&at| -RIDGE * f64::from(weights[at])).collect(),
            curvature: free.iter().map(row).collect(),
        }
    }

    fn add(&mut self, sample: &Sample, weights: &[f32], free: &[usize]) {
        let chances = sample.chances(weights);
        let variances: Vec<f64> = chances.iter().map(|chance| chance * (1.0 - chance)).collect();
        // The intercept absorbs what all candidates have in common, so signals count from there.
        let mean = |&at: &usize| {
            let values = sample.signals.iter().map(|signals| f64::from(signals[at]));
            dot(values, &variances) / variances.iter().sum::<f64>()
        };
        let means: Vec<f64> = free.iter().map(mean).collect();
        for (candidate, signals) in sample.signals.iter().enumerate() {
            let centred = free.iter().zip(&means).map(|(&at, mean)| f64::from(signals[at]) - mean);
            let centred: Vec<f64> = centred.collect();
            let error = f64::from(sample.needed[candidate]) - chances[candidate];
            add_scaled(&mut self.gradient, &centred, error);
            for (row, value) in self.curvature.iter_mut().zip(&centred) {
                add_scaled(row, &centred, value * variances[candidate]);
            }
        }
    }

    /// Solves `curvature × step = gradient`, by Gauss and Seidel's method.
    fn newton_step(&self) -> Vec<f64> {
        let mut step = vec![0.0; self.gradient.len()];
        for _ in 0..SOLVER_SWEEPS {
            for (at, row) in self.curvature.iter().enumerate() {
                step[at] += (self.gradient[at] - dot(row.iter().copied(), &step)) / row[at];
            }
        }
        step
    }
}

fn dot(left: impl Iterator<Item = f64>, right: &[f64]) -> f64 {
    left.zip(right).map(|(left, right)| left * right).sum()
}

fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first signal makes a candidate's odds nine times as high. The second says nothing, but
    /// differs between queries. The third is not free.
    fn sample(level: f32) -> Sample {
        let kinds = [(1.0, true, 500), (1.0, false, 500), (0.0, true, 100), (0.0, false, 900)];
        let rows = kinds.into_iter().flat_map(|(signal, needed, count)| {
            std::iter::repeat_n((vec![signal, level, 0.0], needed), count)
        });
        let (signals, needed) = rows.unzip();
        Sample { signals, needed }
    }

    #[test]
    fn finds_the_odds_that_the_data_has_and_leaves_the_other_weights() {
        let mut weights = [0.0, 1.0, 7.0];
        fit(&[&sample(0.0), &sample(5.0)], &mut weights, &[0, 1]);
        assert!((weights[0] - 9f32.ln()).abs() < 0.05, "{weights:?}");
        assert_eq!(weights[1..], [0.0, 7.0]);
    }
}

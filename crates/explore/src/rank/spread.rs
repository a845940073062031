//! Passes relevance along calls, so that the steps between and beside the matches are found.

use super::Ranking;

/// How many calls away a candidate's relevance is felt.
const HOPS: usize = 3;
/// What a call that is only a guess passes on, beside a known one.
const GUESS_STRENGTH: f32 = 0.8;
/// The callers that each file which mentions a name is taken to hold, since few of them are read.
const CALLERS_PER_MENTION: f32 = 0.3;

/// What one candidate receives from the others.
#[derive(Clone, Copy, Default)]
pub(super) struct Received {
    pub(super) from_callers: f32,
    pub(super) from_callees: f32,
}

/// `sources` has what each candidate gives.
pub(super) fn spread(ranking: &Ranking<'_>, sources: &[f32]) -> Vec<Received> {
    let strengths = strengths(ranking);
    let mut received = vec![Received::default(); sources.len()];
    for _ in 0..HOPS {
        let before = std::mem::replace(&mut received, vec![Received::default(); sources.len()]);
        for (Strength { down, up }, &(from, to, _)) in strengths.iter().zip(&ranking.calls) {
            received[to].from_callers += down * (sources[from] + before[from].from_callers);
            received[from].from_callees += up * (sources[to] + before[to].from_callees);
        }
    }
    received
}

/// The share that a call passes on to the callee, and to the caller.
struct Strength {
    down: f32,
    up: f32,
}

/// A call passes on the less, the more others share its ends. A caller loses nothing by calling
/// much else, since the function that drives a mechanism does.
fn strengths(Ranking { candidates, calls, .. }: &Ranking<'_>) -> Vec<Strength> {
    let (mut fan_out, mut fan_in) =
        (vec![0.0f32; candidates.len()], vec![0.0f32; candidates.len()]);
    let mut strengths = Vec::with_capacity(calls.len());
    for &(from, to, call) in calls {
        let certainty = if call.is_guess() { GUESS_STRENGTH } else { 1.0 };
        let strength = certainty / (call.alternatives as f32).sqrt();
        fan_out[from] += strength;
        fan_in[to] += strength;
        strengths.push(strength);
    }
    let shared = |(strength, &(from, to, _)): (f32, &(usize, usize, _))| {
        let callers = 1.0 + fan_in[to].max(CALLERS_PER_MENTION * candidates[to].mentions as f32);
        Strength {
            down: strength / ((1.0 + fan_out[from]) * callers).sqrt(),
            up: strength / callers,
        }
    };
    strengths.into_iter().zip(calls).map(shared).collect()
}

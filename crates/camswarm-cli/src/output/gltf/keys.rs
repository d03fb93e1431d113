//! The keys of a channel, spaced so that every reader keeps them apart.

/// A sampler cannot mix steps with lines, so the old value is held until this many seconds before a cut.
const HOLD: f32 = 1e-3;
/// Blender merges keys within a hundredth of a frame, which is 0.42 ms at 24 frames a second.
const LEAST_GAP: f32 = 6e-4;

/// A value at a time, in seconds.
pub struct Key<const N: usize> {
    pub time: f32,
    pub value: [f32; N],
    /// Whether it is jumped to, not moved to.
    pub cut: bool,
}

/// The times and values of straight lines through `keys`.
pub fn spaced<const N: usize>(keys: impl Iterator<Item = Key<N>>) -> (Vec<[f32; 1]>, Vec<[f32; N]>) {
    let mut spaced: Vec<([f32; 1], [f32; N])> = Vec::new();
    for Key { time, value, cut } in keys {
        let Some(([last], old)) = spaced.last_mut() else {
            spaced.push(([time], value));
            continue;
        };
        // Late in a long run, neighbouring floats are further apart than either span.
        let earliest = (*last + LEAST_GAP).max(last.next_up());
        let held = ([(time - HOLD).min(time.next_down())], *old);
        if time <= *last {
            // A step can have length 0.
            *old = value;
        } else if cut {
            spaced.extend((held.0[0] >= earliest).then_some(held));
            spaced.push(([time.max(earliest)], value));
        } else if time >= earliest {
            spaced.push(([time], value));
        }
    }
    spaced.into_iter().unzip()
}

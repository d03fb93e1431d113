//! Running a registered mode: its state for each row, and the checks on what it returns.

use bytemuck::{Pod, Zeroable};

use super::buffer::{Keyframe, Packets};
use super::clock::Clock;
use super::interpolator::{Reading, Sample};
use super::modes::Code;
use crate::base::reuse::reusing_clone;
use crate::simd::lanes::Quad;
use crate::simd::math::{Quat, Vec3};

/// A position or a rotation.
pub trait Value: Copy + Default + 'static {
    /// Its place among a table's methods.
    const CHANNEL: usize;
    const FAULT: Self;

    fn of(key: &Keyframe) -> Self;
    /// The value as a target takes it, unless it is a fault.
    fn checked(self) -> Option<Quad>;
}

impl Value for [f32; 3] {
    const CHANNEL: usize = 0;
    const FAULT: Self = [f32::NAN; 3];

    fn of(key: &Keyframe) -> Self {
        key.position.into()
    }

    fn checked(self) -> Option<Quad> {
        let Vec3 { x, y, z } = Vec3::from(self).bounded();
        self.iter().all(|part| part.is_finite()).then_some([x, y, z, 0.0])
    }
}

impl Value for [f32; 4] {
    const CHANNEL: usize = 1;
    const FAULT: Self = [f32::NAN; 4];

    fn of(key: &Keyframe) -> Self {
        key.rotation
    }

    fn checked(self) -> Option<Quad> {
        let quat = Quat::from(self);
        (1e-12..=1e12).contains(&quat.dot(quat)).then(|| quat.normalized().into())
    }
}

/// The first block of a row is the engine's, as these fields. The rest are the mode's bytes.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
struct Block {
    shifted: [f32; 3],
    /// 0 until the first read.
    running: u32,
}

reusing_clone! {
    /// A mode's state for each row of a table. Empty for a built-in mode.
    #[derive(Debug)]
    pub struct States {
        bytes: usize,
        stride: usize,
        blocks: Vec<Block>,
        /// What a batch mode gave for each row in this step. It is not state.
        answers: Vec<Option<Quad>>,
    }
}

impl States {
    pub fn new(size: Option<usize>) -> Self {
        let stride = size.map_or(0, |size| 1 + size.div_ceil(size_of::<Block>()));
        Self { bytes: size.unwrap_or(0), stride, blocks: Vec::new(), answers: Vec::new() }
    }

    #[inline]
    pub fn in_use(&self) -> bool {
        self.stride > 0
    }

    pub fn push_row(&mut self) {
        self.blocks.resize(self.blocks.len() + self.stride, Block::default());
    }

    pub fn swap_remove(&mut self, row: usize) {
        let last = self.blocks.len() - self.stride;
        self.blocks.copy_within(last.., row * self.stride);
        self.blocks.truncate(last);
    }

    fn row(&mut self, row: usize) -> &mut [Block] {
        &mut self.blocks[row * self.stride..][..self.stride]
    }

    pub fn restart(&mut self, row: usize) {
        self.row(row).fill(Block::default());
    }

    pub fn shift(&mut self, row: usize, by: Vec3<f32>) {
        if let Some(own) = self.row(row).first_mut().filter(|own| own.running != 0) {
            own.shifted = (Vec3::from(own.shifted) + by).bounded().into();
        }
    }

    /// Appends a row's samples, and returns the rest of its reading.
    #[inline]
    pub fn begin_read<V: Value>(
        &mut self,
        row: usize,
        (packets, clock, shown): (Packets<'_>, &Clock, &Keyframe),
        samples: &mut Vec<Sample<V>>,
    ) -> Reading<'static, V> {
        let keys = (0..packets.visible()).map(|index| packets.at(index));
        samples.extend(keys.map(|key| Sample { stamp: key.stamp, value: V::of(key) }));

        let own = std::mem::replace(&mut self.row(row)[0], Block { shifted: [0.0; 3], running: 1 });
        let restarted = own.running == 0;
        let previous = if restarted {
            Sample { stamp: clock.now, value: V::of(packets.at(packets.ring.reached())) }
        } else {
            Sample { stamp: shown.stamp, value: V::of(shown) }
        };
        Reading { now: clock.now, samples: &[], previous, restarted, shifted: own.shifted }
    }

    /// Keeps what a batch mode gave for a row, for the [`read`](Self::read) later in the step.
    pub fn keep_answer<V: Value>(&mut self, row: usize, value: V) {
        self.answers.resize(self.blocks.len() / self.stride, None);
        self.answers[row] = value.checked();
    }

    /// The mode's value for a row. A state that gave a fault is zeroed, or it might give them for good.
    pub fn read<V: Value>(
        &mut self,
        row: usize,
        code: &Code<V>,
        given: (Packets<'_>, &Clock, &Keyframe),
        samples: &mut Vec<Sample<V>>,
    ) -> Option<Quad> {
        let value = match code {
            Code::Each(code) => {
                samples.clear();
                let (rest, bytes) = (self.begin_read(row, given, samples), self.bytes);
                let state = &mut bytemuck::cast_slice_mut(&mut self.row(row)[1..])[..bytes];
                code.read(state, &Reading { samples, ..rest }).checked()
            }
            Code::Batch(_) => self.answers[row],
        };
        if value.is_none() {
            self.restart(row);
        }
        value
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{Block, States};
    use crate::base::codec::{Loaded, Reader, Writer, ensure};
    use crate::simd::saved::is_place;

    impl States {
        pub fn save_row(&self, row: usize, out: &mut Writer) {
            if let Some((own, state)) = self.blocks[row * self.stride..][..self.stride].split_first() {
                out.put(&(own.running != 0, own.shifted));
                out.bytes(&bytemuck::cast_slice(state)[..self.bytes]);
            }
        }

        pub fn load_row(&mut self, row: usize, input: &mut Reader<'_>) -> Loaded {
            let bytes = self.bytes;
            let Some((own, state)) = self.row(row).split_first_mut() else { return Ok(()) };
            let (running, shifted): (bool, [f32; 3]) = input.get()?;
            *own = Block { shifted, running: running.into() };
            bytemuck::cast_slice_mut(state)[..bytes].copy_from_slice(input.bytes(bytes)?);
            ensure(is_place(shifted), "a target's shift is out of range")
        }
    }
}

//! Which blend a pair of cameras gets.

use crate::base::reuse::reusing_clone;
use crate::stages::blend::settings::Blend;

reusing_clone! {
    /// The entries that name one camera. Nothing is stored for a pair without an entry.
    #[derive(Debug, Default)]
    struct Entries {
        from_any: Option<Blend>,
        to_any: Option<Blend>,
        /// Entries that lead here, sorted by the camera that they leave.
        from_camera: Vec<(u32, Blend)>,
    }
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct BlendProfile {
        pub default: Blend,
        any_to_any: Option<Blend>,
        by_camera: Vec<Entries>,
    }
}

impl BlendProfile {
    /// Sets or clears an entry. `None` for a camera means any.
    pub fn set(&mut self, from: Option<u32>, to: Option<u32>, blend: Option<Blend>) {
        let Some(camera) = to.or(from).map(|camera| camera as usize) else {
            self.any_to_any = blend;
            return;
        };
        if self.by_camera.len() <= camera {
            self.by_camera.resize_with(camera + 1, Entries::default);
        }
        let entries = &mut self.by_camera[camera];
        match (from, to) {
            (Some(from), Some(_)) => {
                entries.from_camera.retain(|&(camera, _)| camera != from);
                let place = entries.from_camera.partition_point(|&(camera, _)| camera < from);
                entries.from_camera.splice(place..place, blend.map(|blend| (from, blend)));
            }
            (Some(_), None) => entries.to_any = blend,
            (None, _) => entries.from_any = blend,
        }
    }

    /// The first that exists of from→to, any→to, from→any and any→any.
    #[inline(always)]
    pub fn entry(&self, from: Option<u32>, to: u32) -> Option<Blend> {
        let arriving = self.by_camera.get(to as usize).and_then(|entries| {
            let pair = from.and_then(|from| entries.from_camera.binary_search_by_key(&from, |entry| entry.0).ok());
            pair.map(|index| entries.from_camera[index].1).or(entries.from_any)
        });
        arriving.or_else(|| self.by_camera.get(from? as usize)?.to_any).or(self.any_to_any)
    }

    /// Drops the entries that name a camera whose slot is about to be reused.
    pub fn forget(&mut self, camera: u32) {
        if let Some(entries) = self.by_camera.get_mut(camera as usize) {
            *entries = Entries::default();
        }
        for entries in &mut self.by_camera {
            entries.from_camera.retain(|&(from, _)| from != camera);
        }
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{Blend, BlendProfile};
    use crate::base::codec::Occupied;
    use crate::base::codec::{Loaded, Reader, Writer, ensure};

    impl BlendProfile {
        pub(crate) fn save(&self, out: &mut Writer) {
            let named = (0_u32..).map(Some).zip(&self.by_camera).flat_map(|(camera, entries)| {
                let pairs = entries.from_camera.iter().map(move |&(from, blend)| (Some(from), camera, Some(blend)));
                pairs.chain([(None, camera, entries.from_any), (camera, None, entries.to_any)])
            });
            let all = named.chain([(None, None, self.any_to_any)]);
            out.put(&self.default);
            out.each(all.filter_map(|(from, to, blend)| Some((from, to, blend?))), |out, entry| out.put(&entry));
        }

        pub(crate) fn load(input: &mut Reader<'_>, cameras: &Occupied) -> Loaded<Self> {
            let mut profile = Self { default: input.get()?, ..Self::default() };
            ensure(!profile.default.inherit_state, "the default blend inherits")?;
            input.each(|input| {
                let (from, to, blend): (Option<u32>, Option<u32>, Blend) = input.get()?;
                ensure(from.into_iter().chain(to).all(|camera| cameras.has(camera)), "a blend entry names no camera")?;
                profile.set(from, to, Some(blend));
                Ok(())
            })?;
            Ok(profile)
        }
    }
}

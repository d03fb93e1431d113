//! State as bytes.

use camswarm_core::world::saved;

use crate::{Engine, LoadError};

/// Saving and loading, with the `save` feature.
impl Engine {
    /// All state as bytes, with a version and a checksum. Any later camswarm, on any platform, can load them.
    ///
    /// `attachment` is the host's own, such as its handles, and may be empty. The checksum covers it.
    ///
    /// ```
    /// use camswarm::{Camera, Engine, Orbit};
    ///
    /// let mut engine = Engine::new();
    /// let wide = engine.add_camera(Camera::new(Orbit::new()))?;
    /// let view = engine.add_view(None, &[wide])?;
    /// engine.step(0.1)?;
    /// let bytes = engine.save(b"level 3");
    ///
    /// let mut later = Engine::new();
    /// assert_eq!(later.load(&bytes)?, b"level 3");
    /// assert_eq!(later.pose(view)?, engine.pose(view)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, attachment: &[u8]) -> Vec<u8> {
        saved::save(&self.world, attachment)
    }

    /// Replaces all state with what [`save`](Self::save) gave, and returns its attachment.
    ///
    /// The saved engine's handles are valid, and within one version of camswarm the same calls go on to give the same
    /// bits. Only the last step's events are not kept. Register your own [`Mode`](crate::Mode)s and plug-ins first.
    ///
    /// # Errors
    /// Why the bytes were refused. Nothing has then changed.
    pub fn load<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], LoadError> {
        let (world, attachment) = saved::load(bytes, &self.workers)?;
        self.world = world;
        Ok(attachment)
    }
}

use crate::{CameraId, Engine, Error, TargetId, Zone, ZoneId};

/// Zones: volumes that act on the cameras of the targets in them.
impl Engine {
    /// Adds a zone. Its tugs ease in, also for the targets that are in it already.
    ///
    /// # Errors
    /// [`Error::Invalid`] with the first of [`Zone::problems`]; [`Error::Limit`] past
    /// [`MAX_ZONES`](crate::limits::MAX_ZONES).
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Error> {
        let slot = self.world.zones.add(zone)?;
        Ok(self.world.zones.slots.handle(slot))
    }

    /// A zone's definition.
    pub fn zone(&self, zone: ZoneId) -> Result<&Zone, Error> {
        Ok(self.world.zones.get(self.zone_slot(zone)?))
    }

    /// Replaces a zone's definition. Its boosts stay, and its tugs take their new points and strengths at once.
    pub fn edit_zone(&mut self, zone: ZoneId, definition: Zone) -> Result<(), Error> {
        self.world.zones.edit(self.zone_slot(zone)?, definition)
    }

    /// Removes a zone, as if every target had left it.
    pub fn remove_zone(&mut self, zone: ZoneId) -> Result<(), Error> {
        self.world.zones.remove(self.zone_slot(zone)?);
        Ok(())
    }

    /// Adds `boost` to a camera's priority for each view whose target is in the zone. 0 takes the boost away.
    pub fn set_zone_boost(&mut self, zone: ZoneId, camera: CameraId, boost: i32) -> Result<(), Error> {
        self.world.set_zone_boost(self.zone_slot(zone)?, self.camera_slot(camera)?, boost);
        Ok(())
    }

    /// The zones that the last step found a target in, in order of their slots.
    pub fn zones_around(&self, target: TargetId) -> Result<impl Iterator<Item = ZoneId>, Error> {
        let zones = &self.world.zones;
        let around = zones.around(self.target_slot(target)?).filter(move |_| zones.has_seen(target));
        Ok(around.filter(|&zone| zones.slots.in_use(zone)).map(|zone| zones.slots.handle(zone)))
    }

    fn zone_slot(&self, zone: ZoneId) -> Result<u32, Error> {
        self.world.zones.slots.resolve(zone).ok_or(Error::NoSuchZone(zone))
    }
}

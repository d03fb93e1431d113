use super::rare;
use crate::bulk::apply_in_stages;
use crate::{
    DelayedCopy, Engine, Error, Link, LinkId, LinkStatus, Mode, Modes, Packet, Rejected, Replication, ReplicationEvent,
    TargetId,
};

/// Targets that are fed by packets, and delayed copies.
///
/// ```
/// use camswarm::{Engine, Link, Packet, Replication};
///
/// let mut engine = Engine::new();
/// let link = engine.add_link(Link::new().delay(0.1))?;
/// let player = engine.add_target([0.0; 3])?;
/// engine.replicate(player, link, &Replication::new())?;
///
/// engine.receive(player, Packet::new(0.0, [0.0, 0.0, 0.0]))?;
/// engine.receive(player, Packet::new(0.1, [2.0, 0.0, 0.0]))?;
/// engine.step(0.15)?;
/// assert!((engine.target(player)?.position[0] - 1.0).abs() < 1e-5);
/// # Ok::<(), camswarm::Error>(())
/// ```
impl Engine {
    /// An empty engine whose targets can name these interpolation modes.
    pub fn with_modes(modes: Modes) -> Self {
        let mut engine = Self::new();
        engine.workers.modes = modes;
        engine
    }

    /// Adds an interpolation mode, as [`Modes::register`] does.
    pub fn register_mode(&mut self, mode: Mode) -> Result<(), Error> {
        self.workers.modes.register(mode)
    }

    /// The interpolation modes that targets can name.
    pub fn modes(&self) -> &Modes {
        &self.workers.modes
    }

    /// Adds a link.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`MAX_LINKS`](crate::limits::MAX_LINKS).
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        let slot = self.world.replicas.add_link(&link, self.world.time)?;
        Ok(self.world.replicas.links.handle(slot))
    }

    /// Removes a link. Its targets stop being replicated, and stay where they are.
    pub fn remove_link(&mut self, link: LinkId) -> Result<(), Error> {
        self.world.replicas.remove_link(self.link_slot(link)?);
        Ok(())
    }

    /// A link's delay and counts.
    pub fn link_status(&self, link: LinkId) -> Result<LinkStatus, Error> {
        Ok(self.world.replicas.status(self.link_slot(link)?))
    }

    /// Lets packets from `link` move a target. Its first packet warps it there, and from then on each step
    /// overrides [`set_target`](Self::set_target). A target that was replicated already forgets its packets.
    ///
    /// # Errors
    /// [`Error::Invalid`] for an unknown mode, with the known ones listed, and for a delayed copy.
    pub fn replicate(&mut self, target: TargetId, link: LinkId, replication: &Replication) -> Result<(), Error> {
        let (target, link) = (self.target_slot(target)?, self.link_slot(link)?);
        self.world.replicas.replicate(target, link, replication, &self.workers.modes)
    }

    /// Hands a target back to [`set_target`](Self::set_target), where it is now, if it was replicated.
    pub fn stop_replicating(&mut self, target: TargetId) -> Result<(), Error> {
        self.world.replicas.stop(self.target_slot(target)?);
        Ok(())
    }

    /// The link that a target is replicated from, if any.
    pub fn target_link(&self, target: TargetId) -> Result<Option<LinkId>, Error> {
        let replicas = &self.world.replicas;
        Ok(replicas.link_of(self.target_slot(target)?).map(|link| replicas.links.handle(link)))
    }

    /// Takes a packet that has arrived by the end of the next step. One that is of no use, such as a duplicate, is
    /// not an error, and is counted in the [`link_status`](Self::link_status).
    ///
    /// # Errors
    /// [`Error::NotReplicated`] unless the target is [replicated](Self::replicate).
    #[inline(always)]
    pub fn receive(&mut self, target: TargetId, packet: Packet) -> Result<(), Error> {
        let (slot, key) = (self.target_slot(target)?, packet.checked()?);
        if self.world.replicas.receive(slot, key, packet.wraps, packet.scale) {
            Ok(())
        } else {
            Err(rare(Error::NotReplicated(target)))
        }
    }

    /// [`receive`](Self::receive) for each target and packet.
    pub fn receive_many(&mut self, packets: impl IntoIterator<Item = (TargetId, Packet)>) -> Result<(), Rejected> {
        let slot = |target: TargetId| target.slot() as u32;
        apply_in_stages(
            self,
            packets,
            |engine, &(last, _), &(target, _)| engine.world.replicas.follows_on(slot(last), slot(target)),
            |engine, &(target, _)| engine.world.replicas.prefetch_inbox(slot(target)),
            |engine, &(target, _)| engine.world.replicas.prefetch_place(slot(target)),
            #[inline(always)]
            |engine, (target, packet)| engine.receive(target, packet),
        )
    }

    /// A replicated target's packet with the latest stamp, unwrapped, if it has had one. This is where its scale is read.
    pub fn newest_packet(&self, target: TargetId) -> Result<Option<Packet>, Error> {
        Ok(self.world.replicas.newest(self.target_slot(target)?).map(|(key, scale)| {
            Packet::new(key.stamp, key.position).rotation(key.rotation).scale(scale).teleport(key.teleport)
        }))
    }

    /// What happened to links and replicated targets in the last step.
    pub fn replication_events(&self) -> &[ReplicationEvent] {
        &self.world.replicas.events
    }

    /// Adds a target that repeats what `source` did a while ago, warps included, for a kill-cam or a replay.
    ///
    /// Its history starts now, and it waits at the start of that until its delay has passed. If the source is
    /// removed it plays on to the end. Each step overrides [`set_target`](Self::set_target) for it.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`MAX_TARGETS`](crate::limits::MAX_TARGETS).
    pub fn add_delayed_copy(&mut self, source: TargetId, copy: DelayedCopy) -> Result<TargetId, Error> {
        let source = self.target_slot(source)?;
        self.world.replicas.add_copy(source, &copy, self.world.time, &mut self.world.targets)
    }

    /// A delayed copy's settings, with the delay that it has now. `None` for any other target.
    pub fn delayed_copy(&self, target: TargetId) -> Result<Option<DelayedCopy>, Error> {
        Ok(self.world.replicas.copy_settings(self.target_slot(target)?))
    }

    /// Cuts a delayed copy to another delay, from 0 to its `max_delay` seconds.
    pub fn set_copy_delay(&mut self, copy: TargetId, delay: f64) -> Result<(), Error> {
        self.world.replicas.set_copy_delay(self.target_slot(copy)?, delay)
    }

    fn link_slot(&self, link: LinkId) -> Result<u32, Error> {
        self.world.replicas.links.resolve(link).ok_or(Error::NoSuchLink(link))
    }
}

//! Delivers packets: those that a scene lists, and those of its simulated link.
//!
//! A packet's fate depends only on the seed, its target and its number, so none in flight has to be kept.

use std::ops::RangeInclusive;

use camswarm::{Engine, Error, LinkId, LinkStatus, Packet, ReplicationEvent, TargetId};
use glam::DVec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::samples::{PARALLEL_FROM, Sample, Samples};
use super::targets::LiveTargets;
use crate::clock::SLACK;
use crate::format::NetworkTable;
use crate::motion::rotation_of;
use crate::random::Key;
use crate::scene::Scene;

/// How a run's packets fared, over all its links.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NetworkSummary {
    /// Packets delivered. Those that the link lost are not among them.
    pub packets: u64,
    /// Those that came after their stamp had been played.
    pub late: u64,
    /// Those that went unused.
    pub dropped: u64,
    /// The longest delay in use at the end, in seconds; `None` if no link has one yet.
    pub delay: Option<f64>,
    /// The share of the targets' ticks that were past their newest packet, 0 to 1.
    pub dry_share: f64,
    /// How often an automatic delay jumped.
    pub delay_jumps: u64,
    /// How often a registered mode gave a value that was not finite.
    pub faults: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Wire {
    /// One for each target with `packets`, then that of `[network]`.
    links: Vec<LinkId>,
    /// For each target with `packets`, how many have been delivered.
    delivered: Vec<usize>,
    /// By target number, with `[network]`: the handle that was last put on a link, and at what time.
    joined: Vec<Option<(TargetId, f64)>>,
    delay_jumps: u64,
    faults: u64,
}

/// A packet of the simulated link that arrives in this tick.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    target: usize,
    stamp: f64,
    position: DVec3,
    rotation: [f32; 4],
}

impl Wire {
    pub fn new(scene: &Scene, engine: &mut Engine, targets: &LiveTargets) -> Result<Self, Error> {
        let (network, mut links) = (&scene.network, Vec::new());
        let mut joined = vec![None; network.simulated.as_ref().map_or(0, |_| scene.roster.len())];
        for script in &network.scripted {
            let link = engine.add_link(script.channel.link)?;
            if let Some(handle) = targets.handle(script.target) {
                engine.replicate(handle, link, &script.channel.replication)?;
                if let Some(joined) = joined.get_mut(script.target) {
                    // No packet of `[network]` is later than this, so it gets none.
                    *joined = Some((handle, f64::MAX));
                }
            }
            links.push(link);
        }
        if let Some((_, channel)) = &network.simulated {
            links.push(engine.add_link(channel.link)?);
        }
        Ok(Self { links, delivered: vec![0; network.scripted.len()], joined, delay_jumps: 0, faults: 0 })
    }

    /// Whether a loaded one is sound, beside a `known` one of the same run.
    pub fn fits(&self, scene: &Scene, known: &Self) -> bool {
        let shape = |wire: &Self| (wire.delivered.len(), wire.joined.len());
        (&self.links, shape(self)) == (&known.links, shape(known))
            && scene.network.scripted.iter().zip(&self.delivered).all(|(script, &count)| count <= script.packets.len())
            && self.joined.iter().flatten().all(|(_, time)| time.is_finite())
            && self.delay_jumps.max(self.faults) < super::saved::MAX_COUNT
    }

    /// Lists the simulated packets that arrive after the tick before `tick`, and by `tick`.
    pub fn sample(&self, scene: &Scene, tick: u64, samples: &Samples, arrivals: &mut Vec<Arrival>) {
        let listed = &samples.listed;
        arrivals.clear();
        let (Some((link, channel)), Some(previous)) = (&scene.network.simulated, tick.checked_sub(1)) else { return };
        let (after, by) = (scene.clock.time(previous) + SLACK, scene.clock.time(tick) + SLACK);
        for number in in_flight(link, after, by, channel.replication.buffer) {
            let (stamp, key) = (number as f64 / link.send_rate, Key::new(scene.seed).named("network").with(number));
            let arrival = |&(target, _): &(u32, Sample)| {
                let (target, joined) = (target as usize, &self.joined[target as usize]);
                let key = key.with(target as u64);
                let time = stamp + link.latency + link.jitter * key.with(0).unit();
                if stamp <= (*joined)?.1 + SLACK || time <= after || time > by || key.with(1).unit() < link.loss {
                    return None;
                }
                let placement = scene.roster.placement(target, stamp)?;
                Some(Arrival { target, stamp, position: placement.position, rotation: placement.rotation })
            };
            if listed.len() < 2 * PARALLEL_FROM {
                arrivals.extend(listed.iter().filter_map(arrival));
            } else {
                arrivals.par_extend(listed.par_iter().with_min_len(PARALLEL_FROM).filter_map(arrival));
            }
        }
    }

    /// Gives the engine this tick's packets. Warps so far apply to those in flight too.
    pub fn deliver(
        &mut self,
        scene: &Scene,
        engine: &mut Engine,
        targets: &LiveTargets,
        (time, samples, arrivals): (f64, &Samples, &[Arrival]),
    ) -> Result<(), Error> {
        for (script, delivered) in scene.network.scripted.iter().zip(&mut self.delivered) {
            let Some(handle) = targets.handle(script.target) else { continue };
            for (_, packet) in script.packets[*delivered..].iter().take_while(|(arrive, _)| *arrive <= time + SLACK) {
                let position = targets.shifted(script.target, DVec3::from(packet.position) - scene.roster.origin);
                let rotation = rotation_of([packet.heading_deg, packet.pitch_deg, packet.roll_deg]);
                let pose = Packet::new(packet.stamp, position).rotation(rotation);
                engine.receive(handle, pose.scale(packet.scale).teleport(packet.teleport))?;
                *delivered += 1;
            }
        }

        let (Some((_, channel)), Some(&link)) = (&scene.network.simulated, self.links.last()) else { return Ok(()) };
        for (target, sample) in samples.iter() {
            let joined = &mut self.joined[target];
            if let (Some(handle), Some((position, rotation))) = (targets.handle(target), sample)
                && joined.is_none_or(|(known, _)| known != handle)
            {
                engine.replicate(handle, link, &channel.replication)?;
                engine.receive(handle, Packet::new(time, position).rotation(rotation))?;
                *joined = Some((handle, time));
            }
        }
        let packets = arrivals.iter().filter_map(|&Arrival { target, stamp, position, rotation }| {
            Some((targets.handle(target)?, Packet::new(stamp, targets.shifted(target, position)).rotation(rotation)))
        });
        super::all_applied(engine.receive_many(packets))
    }

    pub fn observe(&mut self, engine: &Engine) {
        for event in engine.replication_events() {
            self.delay_jumps += u64::from(matches!(event, ReplicationEvent::DelayJumped { .. }));
            self.faults += u64::from(matches!(event, ReplicationEvent::Fault { .. }));
        }
    }

    pub fn summary(&self, engine: &Engine) -> NetworkSummary {
        let statuses = || self.links.iter().filter_map(|link| engine.link_status(*link).ok());
        let total = |count: fn(LinkStatus) -> u64| statuses().map(count).sum::<u64>();
        NetworkSummary {
            packets: total(|status| status.received),
            late: total(|status| status.late),
            dropped: total(|status| status.dropped),
            delay: statuses().filter_map(|status| status.delay).reduce(f64::max),
            dry_share: total(|status| status.dry_reads) as f64 / total(|status| status.reads).max(1) as f64,
            delay_jumps: self.delay_jumps,
            faults: self.faults,
        }
    }
}

/// The numbers of the packets that may arrive between two times. Of a very long step's, only the last can matter.
fn in_flight(link: &NetworkTable, after: f64, by: f64, buffer: usize) -> RangeInclusive<u64> {
    let sent_by = |time: f64| (time * link.send_rate) as u64;
    let last = sent_by(by - link.latency + SLACK);
    let most = sent_by(link.jitter) + 4 * buffer as u64;
    sent_by(after - link.latency - link.jitter).max(last.saturating_sub(most))..=last
}

//! Resolves `packets` and `[network]`.

use camswarm::limits::MAX_BUFFERED_PACKETS;
use camswarm::{Link, Mode, Modes, Replication};

use super::checker::{SceneChecker, unknown};
use crate::format::{NetworkTable, PacketTable, SceneFile, TargetTable};

/// How a scene's targets are replicated, if any are.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub modes: Modes,
    /// `[network]`.
    pub simulated: Option<(NetworkTable, Channel)>,
    /// The targets with `packets`, in order. Each has a link of its own.
    pub scripted: Vec<Scripted>,
}

#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub link: Link,
    pub replication: Replication,
}

#[derive(Clone, Debug)]
pub(crate) struct Scripted {
    pub target: usize,
    pub channel: Channel,
    /// With their times of arrival, in that order.
    pub packets: Vec<(f64, PacketTable)>,
}

impl Network {
    pub fn is_used(&self) -> bool {
        self.simulated.is_some() || !self.scripted.is_empty()
    }

    /// About what `[network]` adds to each target, in the engine and the runner together.
    pub fn bytes_a_target(&self) -> usize {
        self.simulated.as_ref().map_or(0, |(_, channel)| 400 + 40 * channel.replication.buffer.next_power_of_two())
    }
}

pub(super) fn resolve(check: &mut SceneChecker<'_>, file: &SceneFile, modes: &Modes) -> Network {
    let simulated = file.network.clone().map(|table| {
        let names = [&table.position_interpolation, &table.rotation_interpolation];
        // The packets within the delay, and a few played ones.
        let seconds = table.delay.seconds().unwrap_or(0.1 + 2.0 * table.jitter);
        let buffer = ((seconds * table.send_rate) as usize).saturating_add(8);
        let replication = replication(check, "network", names, buffer, modes);
        let link = Link::new().delay(table.delay.seconds());
        (table, Channel { link, replication })
    });
    let scripted = file.target.iter().enumerate().filter_map(|(number, target)| script(check, number, target, modes));
    Network { modes: modes.clone(), simulated, scripted: scripted.collect() }
}

fn script(check: &mut SceneChecker<'_>, number: usize, target: &TargetTable, modes: &Modes) -> Option<Scripted> {
    let table = format!("target[{number}]");
    let (strays, message): (&[&str], _) = if target.packets.is_empty() {
        (&["position_interpolation", "rotation_interpolation", "delay"], "goes with `packets`, or in `[network]`")
    } else {
        (&["velocity", "keys"], "a target with `packets` moves by them alone")
    };
    for path in strays.iter().map(|key| format!("{table}.{key}")) {
        if check.has(&path) && !check.is_misshapen(&format!("{table}.packets")) {
            check.refuse(&path, message);
        }
    }
    if target.packets.is_empty() {
        return None;
    }
    let names = [&target.position_interpolation, &target.rotation_interpolation];
    let replication = replication(check, &table, names, target.packets.len(), modes);
    let mut packets: Vec<(f64, PacketTable)> =
        target.packets.iter().map(|packet| (packet.arrive.unwrap_or(packet.stamp), packet.clone())).collect();
    packets.sort_by(|a, b| a.0.total_cmp(&b.0));
    let channel = Channel { link: Link::new().delay(target.delay.seconds()), replication };
    Some(Scripted { target: number, channel, packets })
}

fn replication(
    check: &mut SceneChecker<'_>,
    table: &str,
    names: [&String; 2],
    buffer: usize,
    modes: &Modes,
) -> Replication {
    let offers: [fn(&Mode) -> bool; 2] = [Mode::has_position, Mode::has_rotation];
    for ((part, name), offers) in ["position", "rotation"].into_iter().zip(names).zip(offers) {
        let known: Vec<&str> = modes.iter().filter(|mode| offers(mode)).map(Mode::name).collect();
        if !known.contains(&name.as_str()) {
            let message =
                format!("{}; the known ones are {}", unknown(&format!("{part} mode"), name), known.join(", "));
            check.refuse(&format!("{table}.{part}_interpolation"), message);
        }
    }
    let modes = Replication::new().position_interpolation(names[0]).rotation_interpolation(names[1]);
    modes.buffer(buffer.clamp(8, MAX_BUFFERED_PACKETS))
}

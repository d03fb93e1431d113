//! A server whose spectators join, leave and switch on every tick, while its players arrive as packets.
//! It sends each spectator only the nearest players in their picture.
//!
//! `cargo run --release -p camswarm --example spectator_server -- 200000`

use std::error::Error;

use camswarm::{
    Blend, Camera, DynamicOrbit, Engine, Event, LeadingFollow, Link, Orbit, Packet, Replication, TargetBox, ViewId,
    VisibleSets,
};

const PLAYERS: usize = 64;
/// The players that fit in one spectator's bandwidth.
const MOST_SENT: usize = 12;

/// What the game would send: each player runs round a circle of its own.
fn packet(player: usize, stamp: f64) -> Packet {
    let (angle, radius) = (0.3 * stamp as f32 + player as f32, 10.0 + player as f32);
    Packet::new(stamp, [radius * angle.cos(), radius * angle.sin(), 0.0])
}

fn main() -> Result<(), Box<dyn Error>> {
    let audience: usize = std::env::args().nth(1).map_or(Ok(1000), |count| count.parse())?;
    let mut engine = Engine::new();
    let cameras = [
        engine.add_camera(Camera::new(Orbit::new().radius(12.0)))?,
        engine.add_camera(Camera::new(DynamicOrbit::new()))?,
        engine.add_camera(Camera::new(LeadingFollow::new().offset([0.0, 0.0, 2.0])))?,
    ];
    engine.set_blend(None, None, Blend::new().duration(0.5).inherit_state(true))?;

    // One link, so that all players are shown at the same instant. It finds its own delay.
    let link = engine.add_link(Link::new())?;
    let players = (0..PLAYERS).map(|_| engine.add_target([0.0; 3])).collect::<Result<Vec<_>, _>>()?;
    for &player in &players {
        engine.replicate(player, link, &Replication::new())?;
        engine.set_target_box(player, TargetBox::new([0.6, 0.4, 1.8]))?;
    }

    let mut random = fastrand::Rng::with_seed(1);
    let mut spectators: Vec<ViewId> = Vec::new();
    let (mut handoffs, mut inherited) = (0, 0);
    let mut visible = VisibleSets::new().nearest(MOST_SENT).changes(true);
    let (mut spawns, mut updates, mut despawns, mut everything) = (0, 0, 0, 0);
    for tick in 0..180 {
        // Packets come at 20 Hz and 50 ms old, and one in twenty is lost.
        if tick % 3 == 0 {
            let (stamp, arrived) = (engine.time() - 0.05, (0..PLAYERS).filter(|_| random.f32() > 0.05));
            engine.receive_many(arrived.map(|player| (players[player], packet(player, stamp))))?;
        }

        // One in a hundred leaves, others take their places, and one in a hundred switches.
        for _ in 0..spectators.len() / 100 {
            engine.remove_view(spectators.swap_remove(random.usize(..spectators.len())))?;
        }
        while spectators.len() < audience {
            spectators.push(engine.add_view(players[random.usize(..PLAYERS)], &cameras)?);
        }
        let switch = |_| (spectators[random.usize(..audience)], cameras[random.usize(..cameras.len())]);
        engine.activate_many((0..audience / 100).map(switch))?;

        engine.step(1.0 / 60.0)?;

        // The margin lets a player arrive just before they appear. A real server would write these messages, with
        // `engine.poses()[view.slot()]` and each slot's `engine.target_at`, and this one counts them.
        engine.sight().margin_deg(10.0).visible_sets(&mut visible)?;
        for &view in &spectators {
            despawns += visible.left(view).len();
            spawns += visible.entered(view).len();
            updates += visible.of(view).len();
            everything += PLAYERS;
        }
        for event in engine.events() {
            if let Event::Handoff(handoff) = event {
                handoffs += usize::from(handoff.from.is_some());
                inherited += usize::from(handoff.outcome.adopted());
            }
        }
    }
    let delay_ms = 1e3 * engine.link_status(link)?.delay.unwrap_or_default();
    println!("{} spectators in {} slots, {delay_ms:.0} ms behind the game", engine.view_count(), engine.poses().len());
    println!("{handoffs} switches, {inherited} of them inherited");
    println!("{updates} updates in place of {everything}, with {spawns} spawns and {despawns} despawns");
    Ok(())
}

//! After a kill, the victim's view turns to the killer, then replays the last seconds from behind the killer.

use camswarm::{Camera, DelayedCopy, Engine, Error, Follow, LookAt, TargetId, Transition, ViewId};

const REPLAY_SECONDS: f64 = 2.0;

/// Plays on for a while, in which the killer runs along x at 3 m/s, and says what the view shows then.
fn play(engine: &mut Engine, killer: TargetId, view: ViewId, seconds: u32) -> Result<(), Error> {
    for _ in 0..seconds * 60 {
        engine.set_target_position(killer, [3.0 * (engine.time() + 1.0 / 60.0) as f32, 10.0, 0.0])?;
        engine.step(1.0 / 60.0)?;
    }
    let (pose, live) = (engine.pose(view)?, engine.status(view)?.live);
    let name = &engine.camera(live.expect("a camera is enabled"))?.name;
    println!("{:.0} s: {name:<6} at {:5.1?}, facing {:5.2?}", engine.time(), pose.position, pose.forward());
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let (victim, killer) = (engine.add_target([0.0; 3])?, engine.add_target([0.0, 10.0, 0.0])?);
    // A copy records from when it is added, so every player gets one from the start.
    let trailing = DelayedCopy::new().delay(REPLAY_SECONDS).max_delay(REPLAY_SECONDS);
    let (past_victim, past_killer) =
        (engine.add_delayed_copy(victim, trailing)?, engine.add_delayed_copy(killer, trailing)?);

    // The role lets one definition serve every victim: "from what I follow, look at my rival".
    let behind = Follow::new().offset([0.0, -4.0, 2.0]);
    let chase = engine.add_camera(Camera::new(behind.clone()).name("chase"))?;
    let duel = engine.add_camera(Camera::new(behind).aim(LookAt::new().target("rival")).name("duel"))?;
    let view = engine.add_view(victim, &[chase, duel])?;
    play(&mut engine, killer, view, 4)?;

    // The kill.
    engine.bind_role(view, "rival", killer)?;
    engine.activate(view, duel)?;
    play(&mut engine, killer, view, 1)?;

    // The replay, which ends at the kill.
    engine.bind_role(view, "rival", past_victim)?;
    engine.follow_with(view, past_killer, Transition::Cut)?;
    play(&mut engine, killer, view, 1)?;

    // Back in the game.
    engine.follow_with(view, victim, Transition::Cut)?;
    engine.activate_with(view, chase, Transition::Cut)?;
    play(&mut engine, killer, view, 1)
}

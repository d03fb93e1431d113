//! Rollback: play on with a guess of a remote player's input, and when the real input comes, go back and play again.

use camswarm::{Camera, Checkpoint, DynamicOrbit, Engine, Error, ViewId};

const TICKS: usize = 120;
/// How many ticks late the input comes.
const LAG: usize = 6;

/// The degrees that the remote player turns the camera by in a tick.
fn input(tick: usize) -> f32 {
    [0.0, 2.0, -1.0][tick / 25 % 3]
}

fn new_game() -> Result<(Engine, ViewId), Error> {
    let mut engine = Engine::new();
    let free = engine.add_camera(Camera::new(DynamicOrbit::new()))?;
    let view = engine.add_view(None, &[free])?;
    Ok((engine, view))
}

fn play(engine: &mut Engine, view: ViewId, yaw_deg: f32) -> Result<(), Error> {
    engine.orbit(view, yaw_deg, 0.0)?;
    engine.step(1.0 / 60.0)
}

fn main() -> Result<(), Error> {
    let (mut engine, view) = new_game()?;
    // The state before each tick that is not yet confirmed. Checkpoints keep their memory from use to use.
    let mut before = vec![Checkpoint::new(); LAG + 1];
    let (mut guess, mut rollbacks) = (0.0, 0);
    for tick in 0..TICKS {
        let mut first = tick;
        if let Some(confirmed) = tick.checked_sub(LAG).filter(|&confirmed| input(confirmed) != guess) {
            engine.restore(&before[confirmed % before.len()]);
            (first, guess, rollbacks) = (confirmed, input(confirmed), rollbacks + 1);
        }
        for tick in first..=tick {
            engine.checkpoint(&mut before[tick % (LAG + 1)]);
            play(&mut engine, view, guess)?;
        }
    }

    let (mut without_lag, same_view) = new_game()?;
    (0..TICKS).try_for_each(|tick| play(&mut without_lag, same_view, input(tick)))?;
    assert_eq!(engine.poses(), without_lag.poses());
    println!("after {rollbacks} rollbacks, the same bits as with no lag: {:?}", engine.pose(view)?);
    Ok(())
}

//! The split step.

use std::borrow::BorrowMut;
use std::fmt;

use crate::{CameraId, Engine, Error, Probe, ProbeKind, checked};

/// A step that waits for the host's physics. It comes in rounds, each of which has probes and takes their hits.
///
/// ```
/// use camswarm::{Camera, Collision, Engine, Orbit, Probe};
///
/// let mut engine = Engine::new();
/// let behind = Orbit::new().pitch_deg(0.0).radius(5.0);
/// let camera = engine.add_camera(Camera::new(behind).collision(Collision::new()))?;
/// let view = engine.add_view(None, &[camera])?;
///
/// // The world is one wall, at y = -3.
/// let cast = |probe: &Probe| match probe.direction[1] {
///     towards if towards < 0.0 => ((probe.origin[1] + 3.0 - probe.radius) / -towards).max(0.0),
///     _ => Probe::CLEAR,
/// };
/// let mut step = engine.begin_step(1.0 / 60.0)?;
/// while step.round().is_some() {
///     let hits: Vec<f32> = step.probes().iter().map(cast).collect();
///     step.answer(&hits)?;
/// }
/// step.finish();
/// assert!(engine.pose(view)?.position[1] > -3.0);
/// # Ok::<(), camswarm::Error>(())
/// ```
///
/// It holds the engine, so no other call can come between the rounds. Dropping it finishes the step with the
/// remaining probes taken as clear. A host that cannot keep a borrow, such as one in C, lets it own the engine:
/// see [`Step::begin`].
#[must_use = "dropping a step takes every probe as clear"]
pub struct Step<E: BorrowMut<Engine>> {
    /// There until [`Step::finish`] gives it back.
    engine: Option<E>,
    dt: f64,
    round: Option<ProbeKind>,
}

/// Stepping with the host's collision.
impl Engine {
    /// A [`step`](Self::step) in which `cast` answers each probe of [`Collision`](crate::Collision) and of
    /// [`Director`](crate::Director)s, on this thread.
    ///
    /// It returns the metres that the sphere's centre moved before it touched something, or [`Probe::CLEAR`]. Less
    /// than 0 counts as 0, and NaN as clear.
    pub fn step_with_collision(
        &mut self,
        dt: f64,
        mut cast: impl FnMut(ProbeKind, &Probe) -> f32,
    ) -> Result<(), Error> {
        let mut hits = std::mem::take(&mut self.hits);
        let mut step = self.begin_step(dt)?;
        while let Some(kind) = step.round() {
            let casts = step.probes().iter().map(|probe| cast(kind, probe));
            hits.clear();
            hits.extend(casts.map(|hit| {
                if hit.is_nan() {
                    Probe::CLEAR
                } else if hit > 0.0 {
                    hit
                } else {
                    0.0
                }
            }));
            step.advance(&hits);
        }
        step.finish().hits = hits;
        Ok(())
    }

    /// Starts a [`step_with_collision`](Self::step_with_collision) whose probes the host takes a round at a time, to
    /// answer them in a batch or on its own threads.
    pub fn begin_step(&mut self, dt: f64) -> Result<Step<&mut Self>, Error> {
        Step::begin(self, dt).map_err(|(_, error)| error)
    }
}

impl<E: BorrowMut<Engine>> Step<E> {
    /// [`Engine::begin_step`] for any holder of an engine, such as a `Box<Engine>`.
    ///
    /// # Errors
    /// The engine, unchanged, if `dt` is negative or not finite.
    pub fn begin(mut engine: E, dt: f64) -> Result<Self, (E, Error)> {
        let dt = match checked::step(dt) {
            Ok(dt) => dt,
            Err(error) => return Err((engine, error)),
        };
        let Engine { world, workers, .. } = engine.borrow_mut();
        let round = world.begin_step(dt, workers);
        Ok(Self { engine: Some(engine), dt, round })
    }

    /// What this round's probes are for, or `None` once the step is done. A round without probes is skipped.
    pub fn round(&self) -> Option<ProbeKind> {
        self.round
    }

    /// This round's probes, by their view's slot and then by the camera's place in its list. None once it is done.
    pub fn probes(&self) -> &[Probe] {
        self.engine.as_ref().map_or(&[], |engine| engine.borrow().workers.probes())
    }

    /// In the round of sight lines, each probe's camera and its director's score for it, for the replay page.
    #[doc(hidden)]
    pub fn candidates(&self) -> impl Iterator<Item = (CameraId, f32)> {
        self.engine.iter().map(|engine| &engine.borrow().world).flat_map(|world| {
            let candidates = world.pages.iter().flat_map(|page| page.directors.candidates());
            candidates.map(|(camera, score)| (world.catalog.cameras.handle(camera), score))
        })
    }

    /// Takes one hit for each probe, and goes on to the next round.
    ///
    /// A hit is the metres that the sphere's centre moved before it touched something. Its `length` or more, such as
    /// [`Probe::CLEAR`], says that it touched nothing.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the step is done, the count is wrong, or a hit is negative or NaN. The round stays open.
    pub fn answer(&mut self, hits: &[f32]) -> Result<(), Error> {
        let count = self.probes().len();
        if self.round.is_none() {
            return Err(Error::invalid("hits", "came after the step's last round"));
        }
        if hits.len() != count {
            return Err(Error::invalid("hits", format!("must be one for each of {count} probes, not {}", hits.len())));
        }
        // Without an early exit, this is vector code.
        if !hits.iter().fold(true, |so_far, &hit| so_far & (hit >= 0.0)) {
            let index = hits.iter().take_while(|&&hit| hit >= 0.0).count();
            return Err(Error::invalid(&format!("hits[{index}]"), format!("must be 0 or more, not {}", hits[index])));
        }
        self.advance(hits);
        Ok(())
    }

    /// Ends the step, with any probes that remain taken as clear, and gives the engine back.
    pub fn finish(mut self) -> E {
        self.clear_the_rest();
        self.engine.take().expect("only this call takes the engine")
    }

    fn advance(&mut self, hits: &[f32]) {
        let (round, dt) = (self.round.take(), self.dt);
        self.round = round.zip(self.engine.as_mut()).and_then(|(round, engine)| {
            let Engine { world, workers, .. } = engine.borrow_mut();
            world.answer(round, dt, hits, workers)
        });
    }

    fn clear_the_rest(&mut self) {
        while self.round.is_some() {
            self.advance(&[]);
        }
    }
}

impl<E: BorrowMut<Engine>> Drop for Step<E> {
    fn drop(&mut self) {
        self.clear_the_rest();
    }
}

impl<E: BorrowMut<Engine>> fmt::Debug for Step<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let probes = self.probes().len();
        f.debug_struct("Step").field("round", &self.round).field("probes", &probes).finish_non_exhaustive()
    }
}

//! Who sees what.

use camswarm_core::sight::Viewers;

use crate::{Audience, Boxes, Convention, Error, Grid, Occluder, VisibleSets, checked};

/// Batch queries on the finished step, from [`Engine::sight`](crate::Engine::sight).
///
/// A view *sees* a point that is inside its frustum, and a [box](crate::TargetBox) whose bounding sphere is not wholly
/// outside one of the six planes. Poses are those shown, and targets are where the last step saw them. Queries run on
/// the threads that a step would, and give the same results on any number of them and on any instruction set.
///
/// ```
/// use camswarm::{Audience, Camera, Engine, Orbit, VisibleSets};
///
/// let mut engine = Engine::new();
/// let (hero, behind) = (engine.add_target([0.0; 3])?, engine.add_target([0.0, -50.0, 0.0])?);
/// let camera = engine.add_camera(Camera::new(Orbit::new()))?;
/// let view = engine.add_view(hero, &[camera])?;
/// engine.step(1.0 / 60.0)?;
///
/// let mut audience = vec![Audience::default(); engine.target_slots()];
/// engine.sight().audience(&mut audience)?;
/// assert_eq!((audience[hero.slot()].seeing, audience[behind.slot()].seeing), (1, 0));
///
/// let mut sets = VisibleSets::new().nearest(16);
/// engine.sight().margin_deg(5.0).visible_sets(&mut sets)?;
/// assert_eq!(sets.of(view), [hero.slot() as u32]);
/// # Ok::<(), camswarm::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Sight<'a>(pub(crate) Viewers<'a>);

impl std::fmt::Debug for Sight<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sight").field("margin_deg", &self.0.margin_deg).finish_non_exhaustive()
    }
}

/// Each query refuses a buffer of the wrong length, and leaves its buffer as it was if it fails.
impl<'a> Sight<'a> {
    /// Moves each of a frustum's four sides out by 0 to 90 degrees, so that a server can send things just before they
    /// appear. It changes who sees what, and no rectangle or matrix.
    ///
    /// The parallel sides of an orthographic view lean out by it, which adds its tangent for each metre of depth.
    pub fn margin_deg(self, margin_deg: f32) -> Self {
        Self(Viewers { margin_deg, ..self.0 })
    }

    /// Asks only the views that are marked, and takes the others for holes. `views` has a place for each of the
    /// [poses](crate::Engine::poses).
    pub fn among(self, views: &'a [bool]) -> Self {
        Self(Viewers { among: Some(views), ..self.0 })
    }

    /// How many views follow and see each target. `audience` has a place for each of the
    /// [target slots](crate::Engine::target_slots), and those without a target get zeros.
    pub fn audience(&self, audience: &mut [Audience]) -> Result<(), Error> {
        fits("audience", audience, self.0.world.targets.slots.span(), "target slot")?;
        self.checked()?.audience(audience);
        Ok(())
    }

    /// How many views see each of some points, such as advertising boards.
    pub fn audience_of_points(&self, points: &[[f32; 3]], seeing: &mut [u32]) -> Result<(), Error> {
        fits("seeing", seeing, points.len(), "point")?;
        if points.len() > crate::limits::MAX_TARGETS {
            return Err(Error::Limit { what: "points", limit: crate::limits::MAX_TARGETS });
        }
        let points = each("points", points, |&point| checked::point("", point))?;
        self.checked()?.audience_of_points(&points, seeing);
        Ok(())
    }

    /// Which targets each view sees.
    ///
    /// # Errors
    /// [`Error::Limit`] if there would be more than [`MAX_VISIBLE`](crate::limits::MAX_VISIBLE) in all.
    pub fn visible_sets(&self, sets: &mut VisibleSets) -> Result<(), Error> {
        self.checked()?.visible_sets(sets)
    }

    /// How many views see the centre of each cell. `seeing` has a place for each of the grid's [`cells`](Grid::cells).
    pub fn coverage(&self, grid: &Grid, seeing: &mut [u32]) -> Result<(), Error> {
        fits("seeing", seeing, grid.cells()?, "cell")?;
        self.checked()?.coverage(grid, seeing);
        Ok(())
    }

    /// Where each target that a view sees is in its picture, and how much of it other targets' boxes and these `occluders`
    /// leave in sight. A box or an occluder that the view is inside hides nothing.
    ///
    /// # Errors
    /// [`Error::Limit`] if there would be more than [`MAX_BOXES`](crate::limits::MAX_BOXES).
    pub fn boxes(&self, occluders: &[Occluder], boxes: &mut Boxes) -> Result<(), Error> {
        self.checked()?.boxes(&each("occluders", occluders, checked_occluder)?, boxes)
    }

    /// Each view's camera matrix for a picture of this width and height in pixels, row by row:
    /// `[[fx, 0, cx], [0, fy, cy], [0, 0, 1]]`. It takes points in [OpenCV's camera axes](Convention::OpenCv) to
    /// pixels from the picture's top left corner.
    ///
    /// An orthographic view has no such matrix, and gets `[[sx, 0, cx], [0, sy, cy], [0, 0, 0]]`, in pixels for each
    /// metre: a point's pixel is `[sx * x + cx, sy * y + cy]` at any depth. The last number tells the two apart.
    ///
    /// `matrices` has a place for each of the [poses](crate::Engine::poses), and holes get zeros.
    pub fn intrinsics(&self, resolution: [u32; 2], matrices: &mut [[[f32; 3]; 3]]) -> Result<(), Error> {
        fits("matrices", matrices, self.0.span(), "pose")?;
        if resolution.contains(&0) {
            return Err(Error::invalid("resolution", format!("must be 1 pixel or more each way, not {resolution:?}")));
        }
        self.checked()?.intrinsics(resolution.map(|pixels| pixels as f32), matrices);
        Ok(())
    }

    /// Each view's matrix from the world to its camera, both in a convention's axes. They are written row by row, as
    /// numpy and OpenCV have them, so a translation is the last number of each row.
    ///
    /// `matrices` has a place for each of the [poses](crate::Engine::poses), and holes get zeros.
    pub fn world_to_camera(&self, convention: Convention, matrices: &mut [[[f32; 4]; 4]]) -> Result<(), Error> {
        fits("matrices", matrices, self.0.span(), "pose")?;
        self.checked()?.transforms::<true>(&convention.axes(), matrices);
        Ok(())
    }

    /// The inverse of each [`world_to_camera`](Self::world_to_camera).
    pub fn camera_to_world(&self, convention: Convention, matrices: &mut [[[f32; 4]; 4]]) -> Result<(), Error> {
        fits("matrices", matrices, self.0.span(), "pose")?;
        self.checked()?.transforms::<false>(&convention.axes(), matrices);
        Ok(())
    }

    fn checked(&self) -> Result<Viewers<'a>, Error> {
        self.0.among.map_or(Ok(()), |views| fits("views", views, self.0.span(), "pose"))?;
        checked::within("margin_deg", self.0.margin_deg, 0.0..=90.0).map(|_| self.0)
    }
}

fn fits<T>(key: &str, buffer: &[T], wanted: usize, what: &str) -> Result<(), Error> {
    let wrong = || Error::invalid(key, format!("must have {wanted} places, one for each {what}, not {}", buffer.len()));
    if buffer.len() == wanted { Ok(()) } else { Err(wrong()) }
}

/// Checks each item of a list, and names the first bad one by its place.
fn each<T, U>(list: &str, items: &[T], check: impl Fn(&T) -> Result<U, Error>) -> Result<Vec<U>, Error> {
    let placed = |(place, item)| {
        check(item).map_err(|error| match error {
            Error::Invalid(problem) => {
                Error::invalid(format!("{list}[{place}].{}", problem.key).trim_end_matches('.'), problem.reason)
            }
            other => other,
        })
    };
    items.iter().enumerate().map(placed).collect()
}

fn checked_occluder(occluder: &Occluder) -> Result<Occluder, Error> {
    let length =
        |key, metres| checked::within(key, metres, 0.0..=f32::MAX).map(|metres| metres.min(crate::limits::MAX_METRES));
    Ok(match *occluder {
        Occluder::Box { centre, size: [x, y, z], rotation } => Occluder::Box {
            centre: checked::point("centre", centre)?.into(),
            size: [length("size", x)?, length("size", y)?, length("size", z)?],
            rotation: checked::rotation(rotation)?.into(),
        },
        Occluder::Sphere { centre, radius } => {
            Occluder::Sphere { centre: checked::point("centre", centre)?.into(), radius: length("radius", radius)? }
        }
        Occluder::Ground { height } => Occluder::Ground { height: checked::point("height", [height; 3])?.z },
        other => other,
    })
}

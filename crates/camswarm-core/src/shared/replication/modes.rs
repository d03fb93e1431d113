//! The registry of interpolation modes. It belongs to an engine, and running state refers to it by name.

use std::fmt;
use std::sync::Arc;

use super::interpolator::{BatchInterpolator, Interpolator, RawInterpolator, Typed};
use crate::base::error::{Error, check_name, room_for_one};
use crate::base::limits::{MAX_MODE_STATE_BYTES, MAX_MODES};

/// How a table moves its positions or its rotations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Method {
    None,
    Linear,
    Hermite,
    User { name: Arc<str>, state_size: usize },
}

/// What a registered mode runs.
#[derive(Clone)]
pub enum Code<V> {
    Each(Arc<dyn RawInterpolator<V>>),
    Batch(Arc<dyn BatchInterpolator<V>>),
}

/// A mode's part for position or for rotation.
#[derive(Clone)]
struct Part<V> {
    method: Method,
    code: Option<Code<V>>,
}

impl<V: 'static> Part<V> {
    fn user(name: &Arc<str>, code: impl RawInterpolator<V>) -> Option<Self> {
        let method = Method::User { name: name.clone(), state_size: code.state_size() };
        Some(Self { method, code: Some(Code::Each(Arc::new(code))) })
    }

    fn batched(name: &Arc<str>, code: impl BatchInterpolator<V>) -> Option<Self> {
        let method = Method::User { name: name.clone(), state_size: 0 };
        Some(Self { method, code: Some(Code::Batch(Arc::new(code))) })
    }

    fn batch(&self) -> Option<(&Method, &dyn BatchInterpolator<V>)> {
        if let Some(Code::Batch(code)) = &self.code { Some((&self.method, &**code)) } else { None }
    }
}

/// An interpolation mode: a name, a label, and an [`Interpolator`] for position, for rotation or for each.
#[derive(Clone)]
pub struct Mode {
    name: Arc<str>,
    label: Arc<str>,
    position: Option<Part<[f32; 3]>>,
    rotation: Option<Part<[f32; 4]>>,
}

impl Mode {
    /// A mode that does nothing yet. The name, 1 to 64 of `a-z`, `A-Z`, `0-9`, `_`, `-` and `.`, is for programs and
    /// scene files; the label is for people.
    pub fn new(name: &str, label: &str) -> Self {
        Self { name: name.into(), label: label.into(), position: None, rotation: None }
    }

    fn built_in(name: &str, label: &str, method: Method) -> Self {
        let position = Some(Part { method: method.clone(), code: None });
        Self { position, rotation: Some(Part { method, code: None }), ..Self::new(name, label) }
    }

    /// Gives it a way to move positions.
    #[must_use]
    pub fn position(self, interpolator: impl Interpolator<[f32; 3]>) -> Self {
        self.raw_position(Typed(interpolator))
    }

    /// Gives it a way to move rotations.
    #[must_use]
    pub fn rotation(self, interpolator: impl Interpolator<[f32; 4]>) -> Self {
        self.raw_rotation(Typed(interpolator))
    }

    /// [`position`](Self::position) with a state of bytes.
    #[must_use]
    pub fn raw_position(self, interpolator: impl RawInterpolator<[f32; 3]>) -> Self {
        Self { position: Part::user(&self.name, interpolator), ..self }
    }

    /// [`rotation`](Self::rotation) with a state of bytes.
    #[must_use]
    pub fn raw_rotation(self, interpolator: impl RawInterpolator<[f32; 4]>) -> Self {
        Self { rotation: Part::user(&self.name, interpolator), ..self }
    }

    /// [`position`](Self::position) with one call for all its targets.
    #[must_use]
    pub fn batch_position(self, interpolator: impl BatchInterpolator<[f32; 3]>) -> Self {
        Self { position: Part::batched(&self.name, interpolator), ..self }
    }

    /// [`rotation`](Self::rotation) with one call for all its targets.
    #[must_use]
    pub fn batch_rotation(self, interpolator: impl BatchInterpolator<[f32; 4]>) -> Self {
        Self { rotation: Part::batched(&self.name, interpolator), ..self }
    }

    /// What a `Replication` or a scene calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What a menu calls it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether it can be chosen for position.
    pub fn has_position(&self) -> bool {
        self.position.is_some()
    }

    /// Whether it can be chosen for rotation.
    pub fn has_rotation(&self) -> bool {
        self.rotation.is_some()
    }

    pub(super) fn position_batch(&self) -> Option<(&Method, &dyn BatchInterpolator<[f32; 3]>)> {
        self.position.as_ref()?.batch()
    }

    pub(super) fn rotation_batch(&self) -> Option<(&Method, &dyn BatchInterpolator<[f32; 4]>)> {
        self.rotation.as_ref()?.batch()
    }

    fn methods(&self) -> [Option<&Method>; 2] {
        [self.position.as_ref().map(|part| &part.method), self.rotation.as_ref().map(|part| &part.method)]
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mode").field("name", &self.name).field("label", &self.label).finish_non_exhaustive()
    }
}

/// The modes that targets can name: `none`, `linear`, `hermite`, and those registered. Copies share their code.
#[derive(Clone, Debug)]
pub struct Modes {
    modes: Vec<Mode>,
    has_batches: bool,
}

impl Default for Modes {
    fn default() -> Self {
        let modes = vec![
            Mode::built_in("none", "None", Method::None),
            Mode::built_in("linear", "Linear", Method::Linear),
            Mode::built_in("hermite", "Hermite", Method::Hermite),
        ];
        Self { modes, has_batches: false }
    }
}

impl Modes {
    /// The built-in modes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a mode.
    ///
    /// # Errors
    /// [`Error::Invalid`] if its name is taken or ill-formed, or it has no interpolator; [`Error::Limit`] past
    /// [`MAX_MODES`] or [`MAX_MODE_STATE_BYTES`].
    pub fn register(&mut self, mode: Mode) -> Result<(), Error> {
        let name = mode.name();
        check_name(name, self.iter().any(|known| known.name() == name))?;
        if !mode.has_position() && !mode.has_rotation() {
            return Err(Error::invalid("mode", format!("{name:?} needs an interpolator for position or rotation")));
        }
        if mode.methods().into_iter().flatten().any(|method| method.state_size() > Some(MAX_MODE_STATE_BYTES)) {
            return Err(Error::Limit { what: "bytes in a mode's state", limit: MAX_MODE_STATE_BYTES });
        }
        room_for_one("modes", self.modes.len(), MAX_MODES)?;
        self.has_batches |= mode.position_batch().is_some() || mode.rotation_batch().is_some();
        self.modes.push(mode);
        Ok(())
    }

    /// Every mode: the built-in ones, then the others as they were registered.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Mode> {
        self.modes.iter()
    }

    /// The method for position (0) or rotation (1) with this name, or an error that lists them all.
    pub(super) fn method(&self, channel: usize, name: &str) -> Result<&Method, Error> {
        let offered = || self.iter().filter_map(|mode| Some((mode.name(), mode.methods()[channel]?)));
        offered().find(|&(known, _)| known == name).map(|(_, method)| method).ok_or_else(|| {
            let names: Vec<&str> = offered().map(|(name, _)| name).collect();
            let key = ["position_interpolation", "rotation_interpolation"][channel];
            Error::invalid(key, format!("must be one of {}, not {name:?}", names.join(", ")))
        })
    }

    #[inline]
    pub(super) fn has_batches(&self) -> bool {
        self.has_batches
    }

    /// Whether a table with these methods is read by a [`BatchInterpolator`].
    #[inline]
    pub(super) fn is_batched(&self, [position, rotation]: &[Method; 2]) -> bool {
        self.has_batches
            && (matches!(self.position_code(position), Some(Code::Batch(_)))
                || matches!(self.rotation_code(rotation), Some(Code::Batch(_))))
    }

    pub(super) fn position_code(&self, method: &Method) -> Option<&Code<[f32; 3]>> {
        self.iter().filter_map(|mode| mode.position.as_ref()).find(|part| part.method == *method)?.code.as_ref()
    }

    pub(super) fn rotation_code(&self, method: &Method) -> Option<&Code<[f32; 4]>> {
        self.iter().filter_map(|mode| mode.rotation.as_ref()).find(|part| part.method == *method)?.code.as_ref()
    }
}

impl Method {
    /// `None` for a built-in mode.
    pub fn state_size(&self) -> Option<usize> {
        if let Self::User { state_size, .. } = self { Some(*state_size) } else { None }
    }
}

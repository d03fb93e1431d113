//! The kernels that a table's rows run, and where each keeps its state.

use std::fmt;

use super::chunk::Traits;
use super::passes::aim::AimCode;
use super::passes::body::BodyCode;
use super::passes::identity::Identity;
use super::passes::stage::StageCode;
use super::stage::StagePoint;
use crate::simd::lanes::Record;
use crate::simd::math::Quat;

/// Cameras that agree on all of this share a table.
///
/// A row's columns are in the order of the step: the body's, those of the stages before the aim, the aim's, and those
/// of the stages after it. Where there are any of the last, the aim's own rotation ends the row.
#[derive(Clone)]
pub struct Layout {
    pub body: BodyCode,
    pub aim: AimCode,
    /// In the order that they run.
    pub stages: Vec<StageCode>,
    pub traits: Traits,
}

/// What a camera's settings decide about its layout, besides its kernels.
pub struct Wiring {
    pub two_targets: bool,
    pub turns_offsets: bool,
    pub tuggable: bool,
    pub is_look_at: bool,
    pub composes: bool,
    pub gazes: bool,
    pub body_is_upright: bool,
    pub body_stands_still: bool,
    pub aim_is_upright: bool,
    pub is_orthographic: bool,
}

fn fields_of(stages: &[StageCode]) -> usize {
    stages.iter().map(|stage| stage.identity.fields).sum()
}

impl Layout {
    pub fn new(body: BodyCode, aim: AimCode, stages: Vec<StageCode>, wiring: Wiring) -> Self {
        let Wiring {
            two_targets,
            turns_offsets,
            tuggable,
            is_look_at,
            composes,
            gazes,
            body_is_upright,
            body_stands_still,
            aim_is_upright,
            is_orthographic,
        } = wiring;
        let own_rotation =
            if stages.iter().any(|stage| stage.at == StagePoint::AfterAim) { Quat::<f32>::FIELDS } else { 0 };
        let traits = Traits {
            fields: body.identity.fields + aim.identity.fields + fields_of(&stages) + own_rotation,
            body_params: body.identity.params,
            aim_params: aim.identity.params,
            two_targets,
            turns_offsets,
            tuggable,
            only_looks_at: is_look_at && stages.is_empty(),
            composes,
            gazes,
            body_is_upright,
            body_stands_still,
            aim_is_upright,
            is_orthographic,
            changes_lens: stages.iter().any(|stage| stage.changes_lens),
        };
        Self { body, aim, stages, traits }
    }

    /// The stages before the aim, and those after it.
    #[inline]
    pub fn split_stages(&self) -> (&[StageCode], &[StageCode]) {
        self.stages.split_at(self.stages.iter().take_while(|stage| stage.at == StagePoint::BeforeAim).count())
    }

    /// The first of the aim's columns.
    pub fn aim_field(&self) -> usize {
        self.body.identity.fields + fields_of(self.split_stages().0)
    }

    fn identities(&self) -> impl Iterator<Item = Identity> {
        [self.body.identity, self.aim.identity].into_iter().chain(self.stages.iter().map(|stage| stage.identity))
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.traits == other.traits && self.identities().eq(other.identities())
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entry(&self.traits).entries(self.identities()).finish()
    }
}

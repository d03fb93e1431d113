//! Resolves `[[sequence]]`.

use camswarm::{Blend, CameraId, Sequence, Shot, Transition};

use super::cameras::check_own_blend;
use super::checker::{Names, SceneChecker};
use crate::format::{SequenceTable, ShotTable};

#[derive(Clone, Debug)]
pub(crate) struct NamedSequence {
    pub name: String,
    pub shots: Vec<NumberedShot>,
    pub hand_back: Option<Blend>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NumberedShot {
    pub camera: usize,
    pub duration: f32,
    pub transition: Transition,
}

impl NamedSequence {
    /// As an engine takes it, given the cameras' handles by number.
    pub fn with(&self, cameras: &[CameraId]) -> Sequence {
        let shot = |shot: &NumberedShot| Shot::new(cameras[shot.camera], shot.duration).transition(shot.transition);
        let mut sequence = Sequence::new(self.shots.iter().map(shot));
        sequence.hand_back = self.hand_back;
        sequence
    }
}

pub(super) fn resolve(
    check: &mut SceneChecker<'_>,
    tables: &[SequenceTable],
    cameras: &Names,
) -> (Vec<NamedSequence>, Names) {
    let names = check.number("sequence", tables.iter().map(|table| table.name.as_str()));
    let resolve_one = |(number, table): (usize, &SequenceTable)| {
        let path = format!("sequence[{number}]");
        table.hand_back.inspect(|blend| check_own_blend(check, &format!("{path}.hand_back"), blend));
        let shots = table.shots.iter().enumerate();
        let shots =
            shots.filter_map(|(place, shot)| resolve_shot(check, &format!("{path}.shots[{place}]"), shot, cameras));
        NamedSequence { name: table.name.clone(), shots: shots.collect(), hand_back: table.hand_back }
    };
    (tables.iter().enumerate().map(resolve_one).collect(), names)
}

fn resolve_shot(check: &mut SceneChecker<'_>, path: &str, table: &ShotTable, cameras: &Names) -> Option<NumberedShot> {
    table.blend.inspect(|blend| check_own_blend(check, &format!("{path}.blend"), blend));
    if table.cut && table.blend.is_some() {
        check.refuse(&format!("{path}.cut"), "give `blend` or `cut`, not both");
    }
    if table.duration == 0.0 {
        check.refuse(&format!("{path}.duration"), "is too short to tell from 0");
    }
    let plain = if table.cut { Transition::Cut } else { Transition::Profile };
    Some(NumberedShot {
        camera: check.find(&format!("{path}.camera"), cameras, &table.camera)?,
        duration: table.duration,
        transition: table.blend.map_or(plain, Transition::Blend),
    })
}

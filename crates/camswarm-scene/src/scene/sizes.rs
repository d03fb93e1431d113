//! Resolves the boxes of `[[target]]`, `[tracks]` and `[crowd]`.

use camswarm::TargetBox;

use super::checker::SceneChecker;
use super::{Overrides, Scene};
use crate::format::SceneFile;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sizes {
    scripted: Vec<Option<TargetBox>>,
    recorded: Option<TargetBox>,
    walkers: Option<TargetBox>,
}

pub(super) fn resolve(check: &mut SceneChecker<'_>, file: &SceneFile, overrides: &Overrides) -> Sizes {
    let mut one = |keys: &str, owner: &str, size: Option<[f32; 3]>, centre: Option<[f32; 3]>| {
        if size.is_none() && centre.is_some() && !check.is_misshapen(&format!("{keys}size")) {
            check.refuse(&format!("{keys}centre"), format!("{owner} has a centre for its box, but no size"));
        }
        let standing = TargetBox::new(size?);
        let checked = centre.map_or(standing, |centre| standing.centre(centre)).checked();
        checked
            .map_err(|(key, reason)| check.refuse(&format!("{keys}{key}"), format!("the {key} of {owner} {reason}")))
            .ok()
    };
    let scripted = file.target.iter().enumerate();
    let scripted: Vec<_> = scripted
        .map(|(number, it)| one(&format!("target[{number}]."), &format!("`{}`", it.name), it.size, it.centre))
        .collect();
    let recorded =
        file.tracks.as_ref().and_then(|it| one("tracks.target_", "each track", it.target_size, it.target_centre));
    let walkers = file.crowd.as_ref().and_then(|it| one("crowd.target_", "each walker", it.target_size, None));
    let given = overrides.target_box.and_then(|it| one("target_", "each target", Some(it.size), Some(it.centre)));
    // Tracks that replace a crowd stand in for its walkers.
    let stand_in = walkers.filter(|_| overrides.tracks.is_some() && file.tracks.is_none());
    let scripted = scripted.into_iter().map(|own| own.or(given)).collect();
    Sizes { scripted, recorded: given.or(recorded).or(stand_in), walkers: given.or(walkers) }
}

impl Scene {
    /// A target's box, or `None` if it is a point or there is no target of that number.
    pub fn target_box(&self, target: usize) -> Option<TargetBox> {
        let shared = if self.roster.comes_and_goes(target) { self.sizes.recorded } else { self.sizes.walkers };
        self.sizes.scripted.get(target).copied().unwrap_or(shared.filter(|_| target < self.roster.len()))
    }
}

//! Adding what rests on one of Bevy's plugins, whichever of the two is added first.

use bevy_app::App;
use bevy_ecs::prelude::*;

/// A plugin that cannot be built without a resource of Bevy's.
pub(crate) trait Extra: Send + Sync + 'static {
    type Needs: Resource;
    /// What is logged if that never comes.
    const COMPLAINT: &str;

    fn add(app: &mut App);
}

#[derive(Resource)]
struct Waiting<E: Extra>(std::marker::PhantomData<E>);

pub(crate) fn build<E: Extra>(app: &mut App) {
    if app.world().contains_resource::<E::Needs>() {
        E::add(app);
    } else {
        app.insert_resource(Waiting::<E>(std::marker::PhantomData));
    }
}

pub(crate) fn finish<E: Extra>(app: &mut App) {
    if app.world_mut().remove_resource::<Waiting<E>>().is_none() {
        return;
    }
    if app.world().contains_resource::<E::Needs>() {
        E::add(app);
    } else {
        tracing::error!("{}", E::COMPLAINT);
    }
}

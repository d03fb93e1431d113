//! What is put off until it is needed: activations until the step, and the list of events until it is read.

use crate::support::*;

/// Views on the first of three cameras, one step after they were added.
fn crowd(count: usize) -> (Engine, Vec<CameraId>, Vec<ViewId>) {
    let mut engine = Engine::new();
    let cameras = [2.0, 4.0, 6.0].map(|radius| engine.add_camera(Camera::new(Orbit::new().radius(radius))).unwrap());
    let views = (0..count).map(|_| engine.add_view(None, &cameras).unwrap()).collect();
    engine.step(TICK).unwrap();
    (engine, cameras.into(), views)
}

fn live_after_a_step(engine: &mut Engine, view: ViewId) -> Option<CameraId> {
    engine.step(TICK).unwrap();
    engine.validate().unwrap();
    engine.status(view).unwrap().live
}

#[test]
fn unread_events_name_the_views_that_had_them() {
    // With few views, the slots are given out more often than there are views.
    for rounds in [1, 2, 5] {
        let (mut engine, cameras, views) = crowd(4);
        let mut newest = views.clone();
        for place in std::iter::repeat_n([1, 3], rounds).flatten() {
            engine.remove_view(newest[place]).unwrap();
            newest[place] = engine.add_view(None, &cameras).unwrap();
        }
        let (mut copy, mut checkpoint) = (Engine::new(), Checkpoint::new());
        engine.checkpoint(&mut checkpoint);
        copy.restore(&checkpoint);
        for engine in [&engine, &copy] {
            assert_eq!(
                Vec::from_iter(
                    engine.events().iter().filter(|event| matches!(event, Event::Handoff(_))).map(Event::view)
                ),
                views
            );
        }
        engine.step(TICK).unwrap();
        assert!(engine.events().iter().all(|event| [newest[1], newest[3]].contains(&event.view())));
    }
}

#[test]
fn unread_events_of_full_pages_outlast_the_opening_of_another() {
    let (mut engine, cameras, views) = crowd(16_384);
    engine.add_view(None, &cameras).unwrap();
    let handoffs = engine.events().iter().filter(|event| matches!(event, Event::Handoff(_)));
    assert!(handoffs.map(Event::view).eq(views));
}

#[test]
fn unread_events_name_a_camera_whose_slot_is_given_out_again() {
    let (mut engine, cameras, views) = crowd(1);
    engine.remove_camera(cameras[0]).unwrap();
    engine.activate(views[0], cameras[1]).unwrap();
    engine.snap(views[0]).unwrap();
    engine.step(TICK).unwrap();
    engine.add_camera(Camera::new(Follow::new())).unwrap();
    let Event::Handoff(handoff) = engine.events()[0] else { panic!("{:?}", engine.events()) };
    assert_eq!((handoff.from, handoff.to), (Some(cameras[0]), cameras[1]));
}

#[test]
fn the_last_activation_wins_whichever_call_made_it() {
    let (mut engine, cameras, views) = crowd(2);
    engine.activate(views[0], cameras[1]).unwrap();
    engine.activate_with(views[0], cameras[2], Transition::Cut).unwrap();
    assert_eq!(live_after_a_step(&mut engine, views[0]), Some(cameras[2]));

    // More than a page lets wait.
    engine.activate_many((0..20_000).map(|turn| (views[0], cameras[turn / 10_000]))).unwrap();
    assert_eq!(live_after_a_step(&mut engine, views[0]), Some(cameras[1]));
    assert_eq!(engine.status(views[1]).unwrap().live, Some(cameras[0]));
}

#[test]
fn an_activation_is_of_its_own_view_and_camera_though_either_moves_before_the_step() {
    let (mut engine, cameras, views) = crowd(2);
    engine.activate_many(views.iter().map(|&view| (view, cameras[2]))).unwrap();
    engine.remove_view(views[0]).unwrap();
    let newcomer = engine.add_view(None, &cameras).unwrap();
    assert_eq!(live_after_a_step(&mut engine, newcomer), Some(cameras[0]));

    engine.activate(newcomer, cameras[1]).unwrap();
    engine.remove_view_camera(newcomer, cameras[0]).unwrap();
    assert_eq!(live_after_a_step(&mut engine, newcomer), Some(cameras[1]));
}

#[test]
fn a_run_of_activations_refuses_each_bad_item() {
    let (mut engine, cameras, views) = crowd(4);
    let unlisted = engine.add_camera(Camera::new(Follow::new())).unwrap();
    engine.remove_view(views[1]).unwrap();
    let switches = views.iter().zip([cameras[1], cameras[1], unlisted, unlisted]).map(|(&view, camera)| (view, camera));
    let rejected = engine.activate_many(switches).unwrap_err();
    assert_eq!(Vec::from_iter(rejected.items().iter().map(|item| item.0)), [1, 2, 3]);
    assert_eq!(live_after_a_step(&mut engine, views[3]), Some(cameras[0]));
}

#[test]
fn one_odd_item_anywhere_in_a_storm_is_not_taken_for_its_neighbours() {
    // The storm crosses from one page to the next.
    let (mut engine, cameras, all) = crowd(8_230);
    let (views, mut before) = (&all[8_160..], Checkpoint::new());
    engine.checkpoint(&mut before);
    for odd in 0..views.len() - 1 {
        engine.restore(&before);
        let gone = (odd + 40) % views.len();
        engine.remove_view(views[gone]).unwrap();
        let wanted = |place: usize| cameras[1 + usize::from(place == odd)];
        let rejected = engine.activate_many(views.iter().enumerate().map(|(place, &view)| (view, wanted(place))));
        assert_eq!(rejected.unwrap_err().items(), [(gone, Error::NoSuchView(views[gone]))]);
        engine.step(TICK).unwrap();
        let switches = engine.events().iter().filter_map(|event| match event {
            Event::Handoff(handoff) => Some((handoff.view, handoff.to)),
            _ => None,
        });
        let asked = (0..views.len()).filter(|&place| place != gone).map(|place| (views[place], wanted(place)));
        assert!(switches.eq(asked), "the odd one is item {odd}");
    }
}

#[test]
fn views_that_leave_in_one_call_free_their_slots_in_order() {
    let (mut engine, cameras, views) = crowd(400);
    let mut leaving = Vec::from_iter((0..40).map(|turn| views[turn * 139 % 400]));
    engine.activate_many(leaving.iter().map(|&view| (view, cameras[1]))).unwrap();
    leaving.insert(20, leaving[3]);
    let rejected = engine.remove_views(leaving.iter().copied()).unwrap_err();
    assert_eq!(rejected.items(), [(20, Error::NoSuchView(leaving.remove(20)))]);
    assert_eq!(engine.view_count(), 360);
    for gone in leaving.iter().rev() {
        assert!(engine.poses()[gone.slot()].is_hole());
        assert_eq!(engine.add_view(None, &cameras).unwrap().slot(), gone.slot());
    }
    let newcomer = engine.view_at(leaving[0].slot()).unwrap();
    assert_eq!(live_after_a_step(&mut engine, newcomer), Some(cameras[0]));
}

#[test]
fn a_saved_state_has_the_activations_that_wait() {
    let (mut engine, cameras, views) = crowd(2);
    engine.activate(views[1], cameras[2]).unwrap();
    let mut loaded = Engine::new();
    loaded.load(&engine.save(&[])).unwrap();
    assert_eq!(live_after_a_step(&mut loaded, views[1]), Some(cameras[2]));
}

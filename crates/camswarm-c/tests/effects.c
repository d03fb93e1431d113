// Each call does what the header says. The expected poses follow from the harness's rigid cameras.

#include "harness.h"

static CamswarmPose stepped(void) {
    CamswarmPose pose;
    GIVES(OK, camswarm_step(engine, 0.1));
    GIVES(OK, camswarm_pose(engine, view, &pose));
    return pose;
}

static CamswarmViewStatus status_after_a_step(void) {
    CamswarmViewStatus status = {.size = sizeof status};
    stepped();
    GIVES(OK, camswarm_view_status(engine, view, &status));
    return status;
}

static CamswarmCameraId live(void) {
    return status_after_a_step().live;
}

static CamswarmTargetId target_at(float x) {
    CamswarmTargetId target = 0;
    GIVES(OK, camswarm_add_target(engine, (CamswarmVec3){x, 0.0f, 0.0f}, &target));
    return target;
}

static bool stands_at(CamswarmTargetId target, float x) {
    CamswarmVec3 position;
    CamswarmQuat rotation;
    GIVES(OK, camswarm_target(engine, target, &position, &rotation));
    return is_at(position, x, 0.0f, 0.0f) && rotation.w == 1.0f;
}

static void the_live_camera_is_the_enabled_one_of_highest_priority(void) {
    GIVES(OK, camswarm_disable(engine, view, cameras[0]));
    CHECK(live() == cameras[1]);
    GIVES(OK, camswarm_enable(engine, view, cameras[0]));
    GIVES(OK, camswarm_set_priority(engine, view, cameras[1], -1));
    CHECK(live() == cameras[0]);
    const CamswarmSwitch item = {view, listed("body = { type = 'fixed' }")};
    GIVES(OK, camswarm_activate_many(engine, &item, 1, sizeof item));
    CHECK(live() == item.camera);
    GIVES(OK, camswarm_remove_view_camera(engine, view, item.camera));
    CHECK(live() == cameras[0]);
    GIVES(OK, camswarm_remove_camera(engine, cameras[0]));
    CHECK(live() == cameras[1]);
}

static void a_switch_without_an_entry_takes_the_default_blend(void) {
    GIVES(OK, camswarm_set_default_blend(engine, "duration = 0.4"));
    GIVES(OK, camswarm_set_blend(engine, cameras[0], cameras[1], "duration = 0"));
    GIVES(OK, camswarm_remove_blend(engine, cameras[0], cameras[1]));
    GIVES(OK, camswarm_activate(engine, view, cameras[1], NULL));
    CHECK(fabsf(status_after_a_step().blend_progress - 0.25f) < 1e-3f);
}

static void the_viewer_turns_and_zooms(void) {
    cut_to("body = { type = 'dynamic_orbit', pitch_deg = 0, halflife = 0 }");
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_orbit(engine, view, 90.0f, 0.0f));
    CHECK(view_is_at(5.0f, 0.0f, 0.0f));
    GIVES(OK, camswarm_set_orbit_rate(engine, view, 900.0f, 0.0f));
    CHECK(view_is_at(0.0f, 5.0f, 0.0f));
    const CamswarmTurn back = {view, -900.0f, 0.0f};
    GIVES(OK, camswarm_set_orbit_rates(engine, &back, 1, sizeof back));
    GIVES(OK, camswarm_set_zoom(engine, view, 2.0f));
    CHECK(view_is_at(10.0f, 0.0f, 0.0f));
    GIVES(OK, camswarm_set_fov_offset_deg(engine, view, 15.0f));
    CHECK(stepped().fov_deg == 75.0f);
}

static void the_host_places_a_camera_and_casts_a_role(void) {
    const CamswarmCameraId held = cut_to("body = { type = 'external' }");
    GIVES(OK, camswarm_set_external_pose(engine, view, held, (CamswarmVec3){1.0f, 2.0f, 3.0f}, UNTURNED));
    CHECK(view_is_at(1.0f, 2.0f, 3.0f));
    cut_to("body = { type = 'follow', target = 'rival', halflife = 0 }");
    GIVES(OK, camswarm_bind_shared_role(engine, "rival", target_at(8.0f)));
    CHECK(view_is_at(8.0f, 0.0f, 0.0f));
}

static void warps_and_origin_shifts_move_targets_and_views(void) {
    GIVES(OK, camswarm_warp_target(engine, hero, (CamswarmVec3){7.0f, 0.0f, 0.0f}));
    CHECK(view_is_at(7.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_shift_origin(engine, (CamswarmVec3){4.0f, 0.0f, 0.0f}));
    CHECK(view_is_at(3.0f, -5.0f, 0.0f) && stands_at(hero, 3.0f));
}

static void a_group_reaches_as_far_as_its_members(void) {
    const CamswarmTargetId rival = target_at(8.0f);
    CamswarmTargetId group = 0;
    CamswarmTargetId members[2];
    size_t count = 0;
    float radius = 0.0f;
    GIVES(OK, camswarm_add_group(engine, ORIGIN, "halflife = 0", &group));
    GIVES(OK, camswarm_set_member(engine, group, hero, "radius = 1"));
    GIVES(OK, camswarm_set_member(engine, group, rival, "radius = 1"));
    stepped();
    GIVES(OK, camswarm_group_radius(engine, group, &radius));
    CHECK(fabsf(radius - 5.0f) < 1e-3f);
    GIVES(OK, camswarm_remove_member(engine, group, hero));
    GIVES(OK, camswarm_members(engine, group, members, 2, &count));
    CHECK(count == 1 && members[0] == rival);
}

static void a_zone_boosts_a_camera_while_the_target_is_inside(void) {
    CamswarmZoneId zone = 0;
    GIVES(OK, camswarm_add_zone(engine, "radius = 1", &zone));
    GIVES(OK, camswarm_set_zone_boost(engine, zone, cameras[1], 5));
    CHECK(live() == cameras[1]);
    GIVES(OK, camswarm_edit_zone(engine, zone, "centre = [9, 0, 0]\nradius = 1"));
    CHECK(live() == cameras[0]);
}

static void a_director_follows_the_highest_score(void) {
    const CamswarmScore better = {target_at(8.0f), 3.0f};
    const CamswarmTargetId good = target_at(4.0f);
    GIVES(OK, camswarm_set_director(engine, view, "min_shot = 0\ninterval = 0.01"));
    GIVES(OK, camswarm_set_target_score(engine, good, 2.0f));
    stepped();
    CHECK(status_after_a_step().target == good);
    GIVES(OK, camswarm_set_target_scores(engine, &better, 1, sizeof better));
    stepped();
    CHECK(status_after_a_step().target == better.target);
}

static void an_impulse_shakes_by_the_views_gain(void) {
    CamswarmPose still;
    GIVES(OK, camswarm_add_impulse(engine, "kick = [0, 0, 1]\nduration = 9\nfrequency_hz = 1"));
    CHECK(!view_is_at(0.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_unshaken_pose(engine, view, &still));
    CHECK(is_at(still.position, 0.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_set_shake_gain(engine, view, 0.0f));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
}

static void views_shake_alike_when_their_keys_are_equal(void) {
    const CamswarmCameraId noisy = cut_to("body = { type = 'orbit' }\nnoise = { position = 1 }");
    CamswarmViewId twin = 0;
    GIVES(OK, camswarm_add_view(engine, hero, &noisy, 1, &twin));
    GIVES(OK, camswarm_set_view_key(engine, view, 7));
    for (uint64_t key = 6; key <= 7; key++) {
        CamswarmPose theirs;
        GIVES(OK, camswarm_set_view_key(engine, twin, key));
        const CamswarmVec3 ours = stepped().position;
        GIVES(OK, camswarm_pose(engine, twin, &theirs));
        CHECK(is_at(theirs.position, ours.x, ours.y, ours.z) == (key == 7));
    }
}

static void a_copy_trails_its_source_by_the_delay(void) {
    CamswarmTargetId copy = 0;
    GIVES(OK, camswarm_add_delayed_copy(engine, hero, "delay = 0.2", &copy));
    for (int x = 1; x <= 5; x++) {
        GIVES(OK, camswarm_set_target(engine, hero, (CamswarmVec3){(float)x, 0.0f, 0.0f}, UNTURNED));
        stepped();
    }
    CHECK(stands_at(copy, 3.0f));
    GIVES(OK, camswarm_set_copy_delay(engine, copy, 0.4));
    stepped();
    CHECK(stands_at(copy, 2.0f));
}

static void a_replicated_target_is_handed_back(void) {
    const CamswarmVec3 aside = {8.0f, 0.0f, 0.0f};
    CamswarmLinkId link = 0;
    GIVES(OK, camswarm_add_link(engine, "", &link));
    GIVES(OK, camswarm_replicate(engine, hero, link, ""));
    GIVES(OK, camswarm_stop_replicating(engine, hero));
    GIVES(OK, camswarm_set_target(engine, hero, aside, UNTURNED));
    CHECK(view_is_at(8.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_remove_link(engine, link));
    GIVES(STALE_HANDLE, camswarm_replicate(engine, hero, link, ""));
}

static bool holds_the_point(const CamswarmFrustum *frustum, float y) {
    bool is_inside = true;
    for (int side = 0; side < 6; side++) {
        is_inside = is_inside && frustum->planes[side][1] * y + frustum->planes[side][3] >= 0.0f;
    }
    return is_inside;
}

static void the_engine_answers_questions(void) {
    CamswarmFrustum frustum;
    char json[1024];
    size_t count = 0;
    double time = 0.0;
    GIVES(OK, camswarm_set_parallel(engine, false));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_time(engine, &time));
    CHECK(time == 0.2);
    GIVES(OK, camswarm_frustums(engine, &frustum, 1, &count));
    CHECK(count == 1 && holds_the_point(&frustum, 0.0f) && !holds_the_point(&frustum, -6.0f));
    GIVES(OK, camswarm_modes(engine, json, sizeof json, &count));
    CHECK(strstr(json, "\"hermite\"") != NULL);
    unsigned parts[3];
    CHECK(sscanf(camswarm_version(), "%u.%u.%u", &parts[0], &parts[1], &parts[2]) == 3);
}

int main(void) {
    run(the_live_camera_is_the_enabled_one_of_highest_priority);
    run(a_switch_without_an_entry_takes_the_default_blend);
    run(the_viewer_turns_and_zooms);
    run(the_host_places_a_camera_and_casts_a_role);
    run(warps_and_origin_shifts_move_targets_and_views);
    run(a_group_reaches_as_far_as_its_members);
    run(a_zone_boosts_a_camera_while_the_target_is_inside);
    run(a_director_follows_the_highest_score);
    run(an_impulse_shakes_by_the_views_gain);
    run(views_shake_alike_when_their_keys_are_equal);
    run(a_copy_trails_its_source_by_the_delay);
    run(a_replicated_target_is_handed_back);
    run(the_engine_answers_questions);
    return 0;
}

// The rigs that players use, a view's own numbers and up, and cut-scenes.

#include "harness.h"

static const CamswarmVec3 EAST = {1.0f, 0.0f, 0.0f};

static CamswarmProjection after(double seconds) {
    CamswarmProjection projection = {.size = sizeof(CamswarmProjection)};
    GIVES(OK, camswarm_step(engine, seconds));
    GIVES(OK, camswarm_projection(engine, view, &projection));
    return projection;
}

// Row 1 of a view matrix is the picture's up, and row 2 points backwards.
static CamswarmVec3 row_of(const CamswarmProjection *seen, int row) {
    return (CamswarmVec3){seen->view_matrix[0][row], seen->view_matrix[1][row], seen->view_matrix[2][row]};
}

static bool happened(CamswarmEventKind kind) {
    CamswarmEvent events[8];
    size_t count = 0;
    GIVES(OK, camswarm_events(engine, events, 8, sizeof events[0], &count));
    for (size_t at = 0; at < count && at < 8; at++) {
        if (events[at].kind == kind) {
            return true;
        }
    }
    return false;
}

static void the_crosshair_holds_through_a_change_of_shoulder_until_a_reset(void) {
    cut_to("body = { type = 'third_person', shoulder = [0.6, 0, 1.5], halflife = 0 }\naim = { type = 'steered' }");
    const CamswarmCameraId left =
        listed("body = { type = 'third_person', shoulder = [-0.6, 0, 1.5], halflife = 0 }\naim = { type = 'steered' }");
    CHECK(view_is_at(0.6f, -4.0f, 1.5f));
    GIVES(OK, camswarm_orbit(engine, view, 90.0f, 0.0f));
    CHECK(view_is_at(4.0f, 0.6f, 1.5f));
    GIVES(OK, camswarm_activate(engine, view, left, "blend = { duration = 0.3, inherit_state = true }"));
    for (int step = 0; step < 5; step++) {
        const CamswarmProjection seen = after(0.1);
        CHECK(is_at(row_of(&seen, 2), 1.0f, 0.0f, 0.0f));
    }
    CHECK(view_is_at(4.0f, -0.6f, 1.5f));
    GIVES(OK, camswarm_reset(engine, view));
    CHECK(view_is_at(-0.6f, -4.0f, 1.5f) && happened(CAMSWARM_EVENT_KIND_CUT));
    GIVES(STALE_HANDLE, camswarm_reset(engine, 0));
}

static void an_orthographic_slide_moves_only_past_its_dead_zone(void) {
    float heights[2] = {7.0f, 7.0f};
    size_t count = 0;
    GIVES(OK, camswarm_orthographic_height(engine, view, &heights[0]));
    CHECK(heights[0] == 0.0f);
    GIVES(OK, camswarm_set_aspect(engine, view, 2.0f));
    cut_to("body = { type = 'slide', distance = 10, dead_zone = [0.2, 0.2], halflife = 0 }\n"
           "aim = { type = 'fixed' }\nlens = { orthographic_height = 10 }");
    CHECK(view_is_at(0.0f, -10.0f, 0.0f));
    GIVES(OK, camswarm_set_target(engine, hero, (CamswarmVec3){1.9f, 0.0f, 0.0f}, UNTURNED));
    CHECK(view_is_at(0.0f, -10.0f, 0.0f));
    GIVES(OK, camswarm_set_target(engine, hero, (CamswarmVec3){4.0f, 0.0f, 0.0f}, UNTURNED));
    CHECK(view_is_at(2.0f, -10.0f, 0.0f));

    // The picture is 20 m by 10 m about x = 2, so its left plane is x + 8 = 0.
    const CamswarmProjection seen = after(0.1);
    CHECK(
        is_at((CamswarmVec3){seen.projection_matrix[0][0], seen.projection_matrix[1][1], seen.projection_matrix[3][3]},
              0.1f, 0.2f, 1.0f));
    CamswarmFrustum frustum;
    GIVES(OK, camswarm_frustums(engine, &frustum, 1, &count));
    CHECK(is_at((CamswarmVec3){frustum.planes[0][0], frustum.planes[0][1], frustum.planes[0][3]}, 1.0f, 0.0f, 8.0f));

    CamswarmViewId gone;
    GIVES(OK, camswarm_add_view(engine, hero, cameras, 1, &gone));
    GIVES(OK, camswarm_remove_view(engine, gone));
    GIVES(OK, camswarm_orthographic_heights(engine, heights, 2, &count));
    CHECK(count == 2 && fabsf(heights[0] - 10.0f) < 1e-4f && heights[1] == 0.0f);
    GIVES(STALE_HANDLE, camswarm_orthographic_height(engine, gone, &heights[0]));
}

static void a_view_has_an_up_of_its_own(void) {
    // A quarter turn about +Y takes +Z to +X.
    CamswarmQuat horizon;
    cut_to("body = { type = 'orbit', pitch_deg = 30, radius = 2, halflife = 0 }");
    GIVES(OK, camswarm_set_up(engine, view, (CamswarmVec3){9.0f, 0.0f, 0.0f}));
    CHECK(view_is_at(1.0f, -sqrtf(3.0f), 0.0f));
    GIVES(OK, camswarm_horizon(engine, view, &horizon));
    CHECK(is_at((CamswarmVec3){horizon.x, horizon.y, horizon.w}, 0.0f, sqrtf(0.5f), sqrtf(0.5f)));
    GIVES(OK, camswarm_set_horizon(engine, view, camswarm_heading_rotation(90.0f)));
    CHECK(view_is_at(sqrtf(3.0f), 0.0f, 1.0f));

    GIVES(OK, camswarm_set_horizon(engine, view, UNTURNED));
    const CamswarmUp ups[] = {{view, ORIGIN}, {view, {-1.0f, 0.0f, 0.0f}}};
    GIVES(REJECTED, camswarm_set_ups(engine, ups, 2, sizeof ups[0]));
    CHECK(says("up") && view_is_at(-1.0f, -sqrtf(3.0f), 0.0f));
    GIVES(INVALID, camswarm_set_horizon(engine, view, (CamswarmQuat){NAN, 0.0f, 0.0f, 1.0f}));
}

// Stands 3 m up from the target point, and 4 m south.
static void hovers(void *user, float dt, CamswarmRig *rigs, size_t count) {
    (void)user, (void)dt;
    for (CamswarmRig *rig = rigs; rig < rigs + count; rig++) {
        rig->position = (CamswarmVec3){3.0f * rig->up.x, 3.0f * rig->up.y - 4.0f, 3.0f * rig->up.z};
    }
}

static void looks_north(void *user, float dt, CamswarmRig *rigs, size_t count) {
    (void)dt;
    for (CamswarmRig *rig = rigs; rig < rigs + count; rig++) {
        *(CamswarmVec3 *)user = rig->up;
        rig->look_point = (CamswarmVec3){rig->position.x, rig->position.y + 1.0f, rig->position.z};
        rig->has_look_point = true;
    }
}

static void plugins_learn_the_views_up(void) {
    static CamswarmVec3 aims_up;
    CamswarmPlugin plugin = {.size = sizeof(CamswarmPlugin), .user = &aims_up};
    plugin.name = "hover", plugin.kind = CAMSWARM_PLUGIN_KIND_BODY, plugin.update = hovers;
    GIVES(OK, camswarm_register_plugin(engine, &plugin));
    plugin.name = "north", plugin.kind = CAMSWARM_PLUGIN_KIND_AIM, plugin.update = looks_north;
    GIVES(OK, camswarm_register_plugin(engine, &plugin));
    cut_to("body = { type = 'plugin', name = 'hover' }\naim = { type = 'plugin', name = 'north' }");
    CHECK(view_is_at(0.0f, -4.0f, 3.0f));
    GIVES(OK, camswarm_set_up(engine, view, EAST));
    const CamswarmProjection seen = after(0.1);
    CHECK(is_at(seen.pose.position, 3.0f, -4.0f, 0.0f) && is_at(aims_up, 1.0f, 0.0f, 0.0f));
    CHECK(is_at(row_of(&seen, 1), 1.0f, 0.0f, 0.0f) && is_at(row_of(&seen, 2), 0.0f, -1.0f, 0.0f));
}

static void a_view_has_numbers_of_its_own(void) {
    const float narrow = 30.0f, too_wide = 180.0f;
    float value = 7.0f;
    bool found = false;
    GIVES(OK, camswarm_set_own(engine, view, cameras[0], CAMSWARM_OWN_NUMBER_FOV_DEG, &narrow));
    GIVES(OK, camswarm_own(engine, view, cameras[0], CAMSWARM_OWN_NUMBER_FOV_DEG, &value, &found));
    CHECK(found && value == narrow && after(0.1).pose.fov_deg == narrow);
    GIVES(INVALID, camswarm_set_own(engine, view, cameras[0], CAMSWARM_OWN_NUMBER_FOV_DEG, &too_wide));
    GIVES(INVALID, camswarm_set_own(engine, view, cameras[0], 0, &narrow));
    CHECK(says("number"));
    GIVES(OK, camswarm_set_own(engine, view, cameras[0], CAMSWARM_OWN_NUMBER_FOV_DEG, NULL));
    GIVES(OK, camswarm_own(engine, view, cameras[0], CAMSWARM_OWN_NUMBER_FOV_DEG, &value, &found));
    CHECK(!found && after(0.1).pose.fov_deg == 60.0f);

    const CamswarmOwnValue zooms[] = {{view, 2.0f, false}, {0, 2.0f, false}, {view, NAN, true}};
    GIVES(REJECTED, camswarm_set_own_many(engine, cameras[0], CAMSWARM_OWN_NUMBER_ZOOM, zooms, 2, sizeof zooms[0]));
    CHECK(view_is_at(0.0f, -10.0f, 0.0f));
    GIVES(OK, camswarm_set_own_many(engine, cameras[0], CAMSWARM_OWN_NUMBER_ZOOM, &zooms[2], 1, sizeof zooms[0]));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
}

static void a_track_is_keyed_by_time_or_set_by_the_view(void) {
    const CamswarmCameraId rail = cut_to("body = { type = 'track', points = [[0, -5, 0], [20, -5, 0]], halflife = 0, "
                                         "keys = [{ at = 0, progress = 0 }, { at = 1, progress = 0.5 }] }");
    float length = 0.0f;
    after(0.1);
    GIVES(OK, camswarm_track_length(engine, rail, &length));
    CHECK(fabsf(length - 20.0f) < 1e-3f && is_at(after(2.0).pose.position, 10.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_set_own(engine, view, rail, CAMSWARM_OWN_NUMBER_TRACK_PROGRESS, &(const float){0.25f}));
    CHECK(view_is_at(5.0f, -5.0f, 0.0f));
    GIVES(INVALID, camswarm_track_length(engine, cameras[0], &length));
    CHECK(says("track"));
}

static void a_blend_takes_a_curve_or_is_held(void) {
    const CamswarmCameraId east = listed("body = { type = 'fixed', position = [10, -5, 0] }");
    GIVES(OK, camswarm_activate(engine, view, east, "blend = { curve = [0.25, 0.1, 0.25, 1] }"));
    CHECK(fabsf(after(0.5).pose.position.x - 8.024f) < 0.01f);
    GIVES(OK, camswarm_hold_blend(engine, view, &(const float){0.3f}));
    CHECK(is_at(after(5.0).pose.position, 3.0f, -5.0f, 0.0f));
    GIVES(INVALID, camswarm_hold_blend(engine, view, &(const float){1.5f}));
    GIVES(OK, camswarm_hold_blend(engine, view, NULL));
    CHECK(is_at(after(5.0).pose.position, 10.0f, -5.0f, 0.0f));
    GIVES(INVALID, camswarm_set_default_blend(engine, "curve = [2, 0, 1, 1]"));
    CHECK(says("curve"));
}

static void a_blend_by_size_keeps_the_subjects_size(void) {
    // Both ends show 5 tan 30° m above the subject.
    const CamswarmCameraId far = listed("body = { type = 'orbit', pitch_deg = 0, radius = 50 }\nlens.fov_deg = 6.6086");
    GIVES(OK, camswarm_activate(engine, view, far, "blend = { lens = 'size' }"));
    const CamswarmProjection seen = after(0.5);
    CHECK(is_at(seen.pose.position, 0.0f, -27.5f, 0.0f) &&
          fabsf(27.5f / seen.projection_matrix[1][1] - 2.8868f) < 0.01f);
}

static void an_edit_can_ease(void) {
    const char *wider = "body = { type = 'orbit', pitch_deg = 0, radius = 9, halflife = 0 }";
    GIVES(OK, camswarm_edit_camera(engine, cameras[0], wider, "ease = 1"));
    CHECK(is_at(after(0.5).pose.position, 0.0f, -7.0f, 0.0f) && is_at(after(0.5).pose.position, 0.0f, -9.0f, 0.0f));
    GIVES(INVALID, camswarm_edit_camera(engine, cameras[0], wider, "ease = -1"));
}

static void impulses_can_be_capped(void) {
    float furthest = 0.0f;
    GIVES(OK, camswarm_set_shake_limits(engine, view, "position = 0.05"));
    GIVES(OK, camswarm_add_impulse(engine, "position = [0, -5, 0]\nkick = [0, 0, 2]"));
    for (int step = 0; step < 30; step++) {
        furthest = fmaxf(furthest, fabsf(after(0.01).pose.position.z));
    }
    CHECK(furthest > 0.025f && furthest <= 0.0501f);
    GIVES(INVALID, camswarm_set_shake_limits(engine, view, "rotation_deg = -1"));
    CHECK(says("rotation_deg"));
    GIVES(OK, camswarm_set_shake_limits(engine, view, ""));
}

static bool shows(CamswarmSequenceId sequence, size_t place) {
    CamswarmSequenceId shown = 7;
    size_t at = 7;
    GIVES(OK, camswarm_view_shot(engine, view, &shown, &at));
    return shown == sequence && at == place;
}

static void a_sequence_plays_its_shots_and_hands_back(void) {
    CamswarmShot shots[] = {{0, 1.0f, "cut"}, {0, 2.0f, "cut"}};
    GIVES(OK, camswarm_add_camera(engine, "body = { type = 'fixed', position = [9, 0, 0] }", &shots[0].camera));
    GIVES(OK, camswarm_add_camera(engine, "body = { type = 'fixed', position = [0, 9, 0] }", &shots[1].camera));
    CamswarmSequenceId intro;
    GIVES(OK, camswarm_add_sequence(engine, shots, 2, sizeof shots[0], "duration = 0", &intro));
    GIVES(OK, camswarm_play(engine, view, intro));
    CHECK(view_is_at(9.0f, 0.0f, 0.0f) && shows(intro, 0));
    after(1.5);
    CHECK(view_is_at(0.0f, 9.0f, 0.0f) && shows(intro, 1));
    int finishes = 0;
    for (int step = 0; step < 20; step++) {
        after(0.1);
        finishes += happened(CAMSWARM_EVENT_KIND_SEQUENCE_FINISHED);
    }
    CHECK(finishes == 1 && view_is_at(0.0f, -5.0f, 0.0f) && shows(0, 0));

    GIVES(OK, camswarm_edit_sequence(engine, intro, &shots[1], 1, sizeof shots[0], "duration = 0"));
    GIVES(OK, camswarm_play(engine, view, intro));
    CHECK(view_is_at(0.0f, 9.0f, 0.0f));
    GIVES(OK, camswarm_stop(engine, view));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f) && !happened(CAMSWARM_EVENT_KIND_SEQUENCE_FINISHED));
    char json[512];
    size_t count = 0;
    GIVES(OK, camswarm_sequence(engine, intro, json, sizeof json, &count));
    CHECK(count <= sizeof json && strstr(json, "\"duration\":2.0") != NULL);
    GIVES(OK, camswarm_remove_sequence(engine, intro));
    GIVES(STALE_HANDLE, camswarm_play(engine, view, intro));
}

static void bad_sequences_are_refused(void) {
    CamswarmSequenceId sequence;
    const CamswarmShot shots[] = {
        {cameras[0], 1.0f, NULL}, {cameras[0], 1.0f, "soon"}, {cameras[0], 0.0f, NULL}, {0, 1.0f, NULL}};
    GIVES(BAD_TEXT, camswarm_add_sequence(engine, shots, 2, sizeof shots[0], NULL, &sequence));
    CHECK(says("shots[1]"));
    GIVES(INVALID, camswarm_add_sequence(engine, &shots[2], 1, sizeof shots[0], NULL, &sequence));
    CHECK(says("duration"));
    GIVES(STALE_HANDLE, camswarm_add_sequence(engine, &shots[3], 1, sizeof shots[0], NULL, &sequence));
    GIVES(INVALID, camswarm_add_sequence(engine, NULL, 0, sizeof shots[0], NULL, &sequence));
    GIVES(NULL_POINTER, camswarm_add_sequence(engine, NULL, 1, sizeof shots[0], NULL, &sequence));
    GIVES(BAD_SIZE, camswarm_add_sequence(engine, shots, 1, 4, NULL, &sequence));
}

static void definitions_take_the_other_rigs_keys(void) {
    listed(
        "body = { type = 'follow', relative = true, turn_halflife = 0.3, axes = 'world', level = true, max_lag = 2 }\n"
        "wake = 'moving'\ncollision = { min_distance = 0.5, ignore_for = 0.2 }");
    listed("body = { type = 'third_person', recenter_after = 2, lock_on = 'foe' }\naim = { type = 'steered' }");
    listed("body = { type = 'dynamic_orbit', recenter_after = 2 }");
    listed("body = { type = 'slide' }\naim = { type = 'fixed', pitch_deg = -90 }\n"
           "confiner = { min = [-9, -9, -99], max = [9, 9, 99], picture = true }");
}

int main(void) {
    run(the_crosshair_holds_through_a_change_of_shoulder_until_a_reset);
    run(an_orthographic_slide_moves_only_past_its_dead_zone);
    run(a_view_has_an_up_of_its_own);
    run(plugins_learn_the_views_up);
    run(a_view_has_numbers_of_its_own);
    run(a_track_is_keyed_by_time_or_set_by_the_view);
    run(a_blend_takes_a_curve_or_is_held);
    run(a_blend_by_size_keeps_the_subjects_size);
    run(an_edit_can_ease);
    run(impulses_can_be_capped);
    run(a_sequence_plays_its_shots_and_hands_back);
    run(bad_sequences_are_refused);
    run(definitions_take_the_other_rigs_keys);
    return 0;
}

// Bodies, aims and stages written in C.

#include "harness.h"

// Stands `reach` east of the target point, and closes half of the way from an adopted position in each step.
static void boom(void *user, float dt, CamswarmRig *rigs, size_t count) {
    size_t *largest_batch = (size_t *)user;
    *largest_batch = count > *largest_batch ? count : *largest_batch;
    for (CamswarmRig *rig = rigs; rig < rigs + count; rig++) {
        if (rig->snapshot) {
            rig->state[0] = rig->snapshot->position.y - rig->point.y;
        }
        rig->state[0] *= dt > 0.0f ? 0.5f : 1.0f;
        rig->position = (CamswarmVec3){rig->point.x + rig->settings[0], rig->point.y + rig->state[0], rig->settings[3]};
    }
}

static void looks_up(void *user, float dt, CamswarmRig *rigs, size_t count) {
    (void)user, (void)dt;
    for (CamswarmRig *rig = rigs; rig < rigs + count; rig++) {
        rig->look_point = (CamswarmVec3){rig->position.x, rig->position.y + 1.0f, rig->position.z + 1.0f};
        rig->has_look_point = true;
    }
}

static void scales_the_lens(void *user, float dt, CamswarmRig *rigs, size_t count) {
    (void)dt;
    for (CamswarmRig *rig = rigs; rig < rigs + count; rig++) {
        rig->fov_deg *= *(const float *)user;
    }
}

static const CamswarmSetting BOOM_SETTINGS[] = {
    {"reach", CAMSWARM_SETTING_KIND_NUMBER, {3.0f, 0.0f, 0.0f}, 0.0f, 50.0f},
    {"post", CAMSWARM_SETTING_KIND_POINT, {0.0f, 0.0f, 2.0f}, 0.0f, 0.0f},
};

static CamswarmPlugin plugin(const char *name, uint32_t kind, void (*update)(void *, float, CamswarmRig *, size_t)) {
    CamswarmPlugin made = {.size = sizeof(CamswarmPlugin), .name = name, .kind = kind, .update = update};
    return made;
}

static void plugins_run_in_batches_inherit_and_report_faults(void) {
    static size_t largest_batch = 0;
    static float scale = 0.5f;
    CamswarmPlugin body = plugin("boom", CAMSWARM_PLUGIN_KIND_BODY, boom);
    body.settings = BOOM_SETTINGS, body.setting_count = 2, body.setting_size = sizeof(CamswarmSetting);
    body.user = &largest_batch, body.state_floats = 1, body.adopts = true;
    const CamswarmPlugin aim = plugin("up", CAMSWARM_PLUGIN_KIND_AIM, looks_up);
    CamswarmPlugin stage = plugin("scale", CAMSWARM_PLUGIN_KIND_STAGE_AFTER_AIM, scales_the_lens);
    stage.user = &scale;
    GIVES(OK, camswarm_register_plugin(engine, &body));
    GIVES(OK, camswarm_register_plugin(engine, &aim));
    GIVES(OK, camswarm_register_plugin(engine, &stage));

    CamswarmCameraId own;
    GIVES(OK, camswarm_add_camera(engine,
                                  "body = { type = 'plugin', name = 'boom', settings = { reach = 7 } }\n"
                                  "aim = { type = 'plugin', name = 'up' }\n"
                                  "stages = [{ name = 'scale' }]",
                                  &own));
    GIVES(OK, camswarm_add_view_camera(engine, view, own));
    GIVES(OK, camswarm_set_blend(engine, 0, 0, "duration = 0\ninherit_state = true"));
    GIVES(OK, camswarm_activate(engine, view, own, NULL));
    CHECK(view_is_at(7.0f, -2.5f, 2.0f));
    CHECK(view_is_at(7.0f, -1.25f, 2.0f));
    CamswarmPose pose;
    GIVES(OK, camswarm_pose(engine, view, &pose));
    // A tilt of 45 degrees about +X.
    CHECK(fabsf(pose.fov_deg - 30.0f) + fabsf(pose.rotation.x - 0.38268f) < 1e-3f);

    scale = NAN;
    CHECK(view_is_at(7.0f, -0.625f, 2.0f));
    CamswarmEvent event;
    size_t count = 0;
    GIVES(OK, camswarm_events(engine, &event, 1, sizeof event, &count));
    GIVES(OK, camswarm_pose(engine, view, &pose));
    CHECK(count == 1 && event.kind == CAMSWARM_EVENT_KIND_FAULT && event.to == own && pose.fov_deg == 60.0f);

    CamswarmViewId other;
    for (int added = 0; added < 9; added++) {
        GIVES(OK, camswarm_add_view(engine, hero, &own, 1, &other));
    }
    GIVES(OK, camswarm_step(engine, 0.1));
    GIVES(OK, camswarm_step(engine, 0.1));
    CHECK(largest_batch == 10);
}

static void bad_plugins_are_refused(void) {
    CamswarmPlugin body = plugin("boom", CAMSWARM_PLUGIN_KIND_BODY, NULL);
    GIVES(NULL_POINTER, camswarm_register_plugin(engine, &body));
    body.update = boom, body.state_floats = 17;
    GIVES(LIMIT, camswarm_register_plugin(engine, &body));
    body.state_floats = 1, body.kind = 9;
    GIVES(INVALID, camswarm_register_plugin(engine, &body));
    GIVES(INVALID, camswarm_add_camera(engine, "body = { type = 'plugin', name = 'boom' }", &cameras[0]));
    CHECK(says("boom"));
    body.kind = CAMSWARM_PLUGIN_KIND_BODY;
    GIVES(OK, camswarm_register_plugin(engine, &body));
    GIVES(INVALID, camswarm_register_plugin(engine, &body));
    CHECK(says("taken"));
}

int main(void) {
    run(plugins_run_in_batches_inherit_and_report_faults);
    run(bad_plugins_are_refused);
    return 0;
}

// What the test programs share.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "camswarm.h"

#define CHECK(condition) check(condition, __FILE__, __LINE__)
#define GIVES(status, call) CHECK((call) == CAMSWARM_STATUS_##status)

static const CamswarmVec3 ORIGIN = {0.0f, 0.0f, 0.0f};
static const CamswarmQuat UNTURNED = {0.0f, 0.0f, 0.0f, 1.0f};

// Each test starts with one view, five metres behind its target.
static CamswarmEngine *engine;
static CamswarmTargetId hero;
static CamswarmCameraId cameras[2];
static CamswarmViewId view;

static inline void check(bool holds, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d failed. The last error: %s\n", file, line, camswarm_last_error());
        exit(1);
    }
}

static inline bool says(const char *words) {
    return strstr(camswarm_last_error(), words) != NULL;
}

static inline bool is_at(CamswarmVec3 found, float x, float y, float z) {
    return fabsf(found.x - x) + fabsf(found.y - y) + fabsf(found.z - z) < 1e-3f;
}

static inline bool view_is_at(float x, float y, float z) {
    CamswarmPose pose;
    GIVES(OK, camswarm_step(engine, 0.1));
    GIVES(OK, camswarm_pose(engine, view, &pose));
    return is_at(pose.position, x, y, z);
}

static inline CamswarmCameraId listed(const char *definition) {
    CamswarmCameraId camera = 0;
    GIVES(OK, camswarm_add_camera(engine, definition, &camera));
    GIVES(OK, camswarm_add_view_camera(engine, view, camera));
    return camera;
}

static inline CamswarmCameraId cut_to(const char *definition) {
    const CamswarmCameraId camera = listed(definition);
    GIVES(OK, camswarm_activate(engine, view, camera, "cut"));
    return camera;
}

static inline void run(void (*test)(void)) {
    engine = camswarm_create();
    GIVES(OK, camswarm_add_target(engine, ORIGIN, &hero));
    GIVES(OK, camswarm_add_camera(engine, "body = { type = 'orbit', pitch_deg = 0, halflife = 0 }", &cameras[0]));
    GIVES(OK, camswarm_add_camera(engine, "body = { type = 'dynamic_orbit', halflife = 0 }", &cameras[1]));
    GIVES(OK, camswarm_add_view(engine, hero, cameras, 2, &view));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
    test();
    camswarm_destroy(engine);
}

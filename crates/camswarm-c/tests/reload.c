// Loading a scene's cameras, and again after an edit.

#include "harness.h"

static CamswarmStatus load(CamswarmCameraSet *set, const char *radius) {
    char text[512];
    snprintf(text, sizeof text,
             "[[camera]]\nname = 'chase'\n"
             "body = { type = 'orbit', pitch_deg = 0, halflife = 0, radius = %s }\n"
             "[[camera]]\nname = 'post'\nbody = { type = 'fixed', position = [100, -9, 0] }\n"
             "[[sequence]]\nname = 'intro'\nshots = [{ camera = 'post', duration = 5, blend = { duration = 0 } }]\n",
             radius);
    return camswarm_camera_set_load(set, engine, "cameras.toml", text);
}

static void an_edit_eases_in_and_a_bad_one_changes_nothing(void) {
    CamswarmCameraSet *set = camswarm_create_camera_set();
    CamswarmCameraId loaded[2], chase;
    size_t count = 0;
    GIVES(OK, load(set, "4"));
    GIVES(OK, camswarm_camera_set_cameras(set, loaded, 2, &count));
    GIVES(OK, camswarm_add_view(engine, hero, loaded, count, &view));
    CHECK(count == 2 && view_is_at(0.0f, -4.0f, 0.0f));

    GIVES(OK, camswarm_camera_set_ease(set, 0.2f));
    GIVES(OK, load(set, "8"));
    GIVES(OK, camswarm_camera_set_camera(set, "chase", &chase));
    CHECK(chase == loaded[0] && view_is_at(0.0f, -6.0f, 0.0f) && view_is_at(0.0f, -8.0f, 0.0f));
    char report[256];
    GIVES(OK, camswarm_camera_set_report(set, report, sizeof report, &count));
    CHECK(count <= sizeof report && strstr(report, "chase") != NULL && strstr(report, "post") == NULL);

    GIVES(BAD_TEXT, load(set, "-1"));
    CHECK(says("cameras.toml:3") && says("radius") && view_is_at(0.0f, -8.0f, 0.0f));
    GIVES(INVALID, camswarm_camera_set_camera(set, "chaise", &chase));
    CHECK(says("chaise"));
    GIVES(INVALID, camswarm_camera_set_ease(set, -1.0f));
    GIVES(NULL_POINTER, load(NULL, "4"));
    camswarm_destroy_camera_set(set);
    camswarm_destroy_camera_set(NULL);
}

static void a_copy_keeps_the_names_and_the_origin_is_taken_off(void) {
    CamswarmCameraSet *set = camswarm_create_camera_set(), *copy = camswarm_create_camera_set();
    CamswarmSequenceId intro;
    GIVES(INVALID, camswarm_camera_set_origin(set, NAN, 0.0, 0.0));
    GIVES(OK, camswarm_camera_set_origin(set, 100.0, 0.0, 0.0));
    GIVES(OK, load(set, "4"));
    GIVES(INVALID, camswarm_camera_set_sequence(copy, "intro", &intro));
    GIVES(OK, camswarm_camera_set_copy(copy, set));
    GIVES(OK, camswarm_camera_set_copy(copy, copy));
    camswarm_destroy_camera_set(set);
    GIVES(OK, camswarm_camera_set_sequence(copy, "intro", &intro));
    GIVES(OK, camswarm_play(engine, view, intro));
    CHECK(view_is_at(0.0f, -9.0f, 0.0f));
    camswarm_destroy_camera_set(copy);
}

int main(void) {
    run(an_edit_eases_in_and_a_bad_one_changes_nothing);
    run(a_copy_keeps_the_names_and_the_origin_is_taken_off);
    return 0;
}

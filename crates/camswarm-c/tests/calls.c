// What the calls refuse, and that each struct's fields reach the right place.

#include "harness.h"

static void null_pointers_are_errors_and_add_nothing(void) {
    size_t count = 0;
    GIVES(NULL_POINTER, camswarm_step(NULL, 0.1));
    CHECK(says("`engine`"));
    GIVES(NULL_POINTER, camswarm_add_camera(engine, NULL, &cameras[0]));
    GIVES(NULL_POINTER, camswarm_add_view(engine, hero, cameras, 2, NULL));
    GIVES(NULL_POINTER, camswarm_add_view(engine, hero, NULL, 2, &view));
    GIVES(NULL_POINTER, camswarm_set_targets(engine, NULL, 1, sizeof(CamswarmTargetPose)));
    GIVES(NULL_POINTER, camswarm_view_status(engine, view, NULL));
    GIVES(NULL_POINTER, camswarm_register_mode(engine, NULL));
    GIVES(NULL_POINTER, camswarm_restore(engine, NULL));
    GIVES(OK, camswarm_views(engine, NULL, 0, &count));
    CHECK(count == 1);
    camswarm_destroy(NULL);
}

static void stale_handles_and_bad_values_are_errors(void) {
    const CamswarmVec3 nowhere = {NAN, 0.0f, 0.0f};
    GIVES(INVALID, camswarm_set_target(engine, hero, nowhere, UNTURNED));
    GIVES(INVALID, camswarm_set_simd(engine, "mmx"));
    GIVES(INVALID, camswarm_to_native(9, NULL, NULL));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_remove_view(engine, view));
    GIVES(STALE_HANDLE, camswarm_snap(engine, view));
    GIVES(STALE_HANDLE, camswarm_remove_target(engine, 0));
    GIVES(STALE_HANDLE, camswarm_remove_zone(engine, UINT64_MAX));
}

static void bad_text_is_named(void) {
    GIVES(BAD_TEXT, camswarm_add_camera(engine, "body = { type = 'orbit', radios = 3 }", &cameras[0]));
    CHECK(says("radios"));
    GIVES(BAD_TEXT, camswarm_add_camera(engine, "{\"body\": ", &cameras[0]));
    GIVES(BAD_TEXT, camswarm_bind_role(engine, view, "\xff", hero));
    GIVES(INVALID, camswarm_add_camera(engine, "body = { type = 'orbit', radius = -3 }", &cameras[0]));
    CHECK(says("body.radius"));
}

static void a_definition_reads_back_whole_or_not_at_all(void) {
    char json[2048] = "untouched";
    size_t count = 0;
    GIVES(OK, camswarm_camera(engine, cameras[0], json, 16, &count));
    CHECK(count > 16 && strcmp(json, "untouched") == 0);
    GIVES(OK, camswarm_camera(engine, cameras[0], json, sizeof json, &count));
    CHECK(count == strlen(json) + 1);
    GIVES(OK, camswarm_edit_camera(engine, cameras[0], "body = { type = 'fixed', position = [1, 2, 3] }", "cut"));
    CHECK(view_is_at(1.0f, 2.0f, 3.0f));
    GIVES(OK, camswarm_edit_camera(engine, cameras[0], json, "blend = { duration = 0.05 }"));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
}

static void structs_may_be_larger_and_not_smaller(void) {
    struct {
        CamswarmViewStatus status;
        int from_a_later_header;
    } grown;
    grown.status.size = sizeof grown.status - 1;
    grown.from_a_later_header = 7;
    GIVES(BAD_SIZE, camswarm_view_status(engine, view, &grown.status));
    grown.status.size = sizeof grown;
    GIVES(OK, camswarm_view_status(engine, view, &grown.status));
    CHECK(grown.status.size == sizeof grown.status && grown.from_a_later_header == 7);
    CHECK(grown.status.live == cameras[0] && grown.status.target == hero && grown.status.blending_from == 0);
}

static void a_bulk_call_applies_the_good_items(void) {
    // A longer item size passes over the second of each pair.
    const CamswarmTargetPose items[3][2] = {
        {{0, ORIGIN, UNTURNED}}, {{hero, {2.0f, 0.0f, 0.0f}, UNTURNED}}, {{9, ORIGIN, UNTURNED}}};
    const size_t *indices = NULL;
    size_t count = 0;
    GIVES(BAD_SIZE, camswarm_set_targets(engine, items[0], 3, 8));
    GIVES(BAD_SIZE, camswarm_set_targets(engine, items[0], SIZE_MAX, sizeof items[0]));
    GIVES(REJECTED, camswarm_set_targets(engine, items[0], 3, sizeof items[0]));
    GIVES(OK, camswarm_last_rejected(&indices, &count));
    CHECK(count == 2 && indices[0] == 0 && indices[1] == 2);
    CHECK(view_is_at(2.0f, -5.0f, 0.0f));
}

static void a_split_step_shuts_other_calls_out(void) {
    GIVES(WRONG_STATE, camswarm_finish_step(engine));
    GIVES(INVALID, camswarm_begin_step(engine, -1.0));
    GIVES(OK, camswarm_begin_step(engine, 0.1));
    GIVES(WRONG_STATE, camswarm_begin_step(engine, 0.1));
    GIVES(WRONG_STATE, camswarm_snap(engine, view));
    GIVES(OK, camswarm_finish_step(engine));
    GIVES(OK, camswarm_begin_step(engine, 0.1)); // And it can be destroyed like this.
}

static void a_snapshot_goes_out_and_back_in(void) {
    CamswarmSnapshot snapshot;
    bool found = true;
    snapshot.size = sizeof snapshot;
    GIVES(OK, camswarm_publish(engine, view, cameras[1], &snapshot, &found));
    CHECK(!found);
    GIVES(OK, camswarm_publish(engine, view, cameras[0], &snapshot, &found));
    CHECK(found && snapshot.has_angles && snapshot.pivot_target == hero && is_at(snapshot.forward, 0.0f, 1.0f, 0.0f));
    snapshot.yaw_deg = 0.0f;
    GIVES(OK, camswarm_adopt(engine, view, cameras[1], &snapshot));
    GIVES(OK, camswarm_activate(engine, view, cameras[1], "cut"));
    CHECK(view_is_at(5.0f, 0.0f, 0.0f));

    CamswarmEvent event;
    size_t count = 0;
    GIVES(OK, camswarm_events(engine, &event, 1, sizeof event, &count));
    CHECK(count == 2 && event.kind == CAMSWARM_EVENT_KIND_HANDOFF && event.outcome == CAMSWARM_OUTCOME_ANGULAR);
    CHECK(event.view == view && event.from == cameras[0] && event.to == cameras[1]);
}

static void a_projection_has_the_lens_and_converts(void) {
    CamswarmProjection projection;
    projection.size = sizeof projection;
    GIVES(OK, camswarm_set_aspect(engine, view, 2.0f));
    GIVES(OK, camswarm_projection(engine, view, &projection));
    CHECK(projection.aspect == 2.0f && projection.near_plane == 0.1f && projection.far_plane == 1000.0f);
    CHECK(fabsf(projection.view_matrix[3][2] + 5.0f) < 1e-3f);
    GIVES(OK, camswarm_from_native(CAMSWARM_CONVENTION_GLTF, &projection.pose.position, NULL));
    CHECK(is_at(projection.pose.position, 0.0f, 0.0f, 5.0f));
}

static CamswarmQuat no_rotation(const CamswarmReading *reading, const CamswarmRotationSample *samples, size_t count,
                                const CamswarmRotationSample *previous) {
    const CamswarmQuat nothing = {NAN, 0.0f, 0.0f, 0.0f};
    CHECK(reading->size == sizeof *reading && count == 1 && samples[0].stamp == 0.25 && previous->value.w == 1.0f);
    return nothing;
}

static void a_faulty_mode_is_reported(void) {
    const CamswarmMode mode = {sizeof mode, "faulty", "Faulty", NULL, 0, NULL, no_rotation};
    const CamswarmPacket packet = {hero, 0.0, ORIGIN, UNTURNED, {2.0f, 2.0f, 2.0f}, 250, true, false};
    CamswarmLinkId link = 0;
    GIVES(OK, camswarm_register_mode(engine, &mode));
    GIVES(OK, camswarm_add_link(engine, "", &link));
    GIVES(OK, camswarm_replicate(engine, hero, link, "rotation_interpolation = 'faulty'"));
    GIVES(OK, camswarm_receive_many(engine, &packet, 1, sizeof packet));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));

    CamswarmReplicationEvent event;
    CamswarmLinkStatus status;
    CamswarmPacket newest;
    size_t count = 0;
    GIVES(OK, camswarm_replication_events(engine, &event, 1, sizeof event, &count));
    CHECK(count == 1 && event.fault == hero);
    GIVES(OK, camswarm_newest_packet(engine, hero, &newest, 1, sizeof newest, &count));
    CHECK(count == 1 && newest.stamp == 0.25 && is_at(newest.scale, 2.0f, 2.0f, 2.0f));
    status.size = sizeof status;
    GIVES(OK, camswarm_link_status(engine, link, &status));
    CHECK(status.received == 1 && status.dropped == 0 && status.has_delay);
}

static void groups_and_zones_take_text(void) {
    const CamswarmVec3 aside = {8.0f, 0.0f, 0.0f};
    CamswarmTargetId rival = 0;
    CamswarmTargetId group = 0;
    CamswarmZoneId zone = 0;
    CamswarmZoneId around = 0;
    size_t count = 0;
    GIVES(OK, camswarm_add_target(engine, aside, &rival));
    GIVES(OK, camswarm_add_group(engine, ORIGIN, "", &group));
    GIVES(OK, camswarm_set_member(engine, group, hero, ""));
    GIVES(OK, camswarm_set_member(engine, group, rival, "weight = 3"));
    GIVES(OK, camswarm_follow(engine, view, group, "cut_beyond = 1"));
    GIVES(OK, camswarm_add_zone(engine, "centre = [6, 0, 0]\nradius = 1", &zone));
    CHECK(view_is_at(6.0f, -5.0f, 0.0f));
    GIVES(OK, camswarm_zones_around(engine, group, &around, 1, &count));
    CHECK(count == 1 && around == zone);
}

static void a_damaged_save_is_refused(void) {
    uint8_t *bytes = NULL;
    const uint8_t *attachment = NULL;
    size_t count = 0;
    size_t size = 0;
    GIVES(OK, camswarm_save(engine, NULL, 0, &bytes, &count));
    GIVES(BAD_SAVE, camswarm_load(engine, bytes, count - 1, &attachment, &size));
    GIVES(OK, camswarm_free_saved(bytes, count));
    CHECK(view_is_at(0.0f, -5.0f, 0.0f));
}

int main(void) {
    run(null_pointers_are_errors_and_add_nothing);
    run(stale_handles_and_bad_values_are_errors);
    run(bad_text_is_named);
    run(a_definition_reads_back_whole_or_not_at_all);
    run(structs_may_be_larger_and_not_smaller);
    run(a_bulk_call_applies_the_good_items);
    run(a_split_step_shuts_other_calls_out);
    run(a_snapshot_goes_out_and_back_in);
    run(a_projection_has_the_lens_and_converts);
    run(a_faulty_mode_is_reported);
    run(groups_and_zones_take_text);
    run(a_damaged_save_is_refused);
    return 0;
}

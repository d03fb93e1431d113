// Who sees what. The hero is five metres ahead of the view.

#include "harness.h"

static void counts_fill_the_callers_arrays(void) {
    CamswarmAudience audience[2];
    size_t slots;
    GIVES(OK, camswarm_target_slots(engine, &slots));
    CHECK(slots == 2);
    GIVES(INVALID, camswarm_audience(engine, 0.0f, audience, 1));
    CHECK(says("2 places"));
    GIVES(NULL_POINTER, camswarm_audience(engine, 0.0f, NULL, 2));
    GIVES(OK, camswarm_audience(engine, 0.0f, audience, 2));
    CHECK(audience[(uint32_t)hero].following == 1 && audience[(uint32_t)hero].seeing == 1);

    // The second is 50 degrees to the side, and half the picture's width is 45.7.
    const CamswarmVec3 points[] = {{0.0f, 9.0f, 0.0f}, {6.0f, 0.0f, 0.0f}};
    uint32_t seeing[3];
    GIVES(OK, camswarm_audience_of_points(engine, 0.0f, points, seeing, 2));
    CHECK(seeing[0] == 1 && seeing[1] == 0);
    GIVES(OK, camswarm_audience_of_points(engine, 10.0f, points, seeing, 2));
    CHECK(seeing[1] == 1);

    CamswarmGrid grid = {sizeof grid, {-2.0f, -12.0f, 0.0f}, 4.0f, 1, 3};
    GIVES(OK, camswarm_coverage(engine, 0.0f, &grid, seeing, 3));
    CHECK(seeing[0] == 0 && seeing[1] == 0 && seeing[2] == 1);
    grid.columns = 100000;
    GIVES(LIMIT, camswarm_coverage(engine, 0.0f, &grid, seeing, 3));
}

static void matrices_are_row_by_row(void) {
    float matrix[16];
    GIVES(OK, camswarm_world_to_camera(engine, CAMSWARM_CONVENTION_ROS, matrix, 1));
    CHECK(is_at((CamswarmVec3){matrix[3], matrix[7], matrix[11]}, 5.0f, 0.0f, 0.0f));
    GIVES(OK, camswarm_camera_to_world(engine, 0, matrix, 1));
    CHECK(is_at((CamswarmVec3){matrix[3], matrix[7], matrix[11]}, 0.0f, -5.0f, 0.0f));
    GIVES(INVALID, camswarm_camera_to_world(engine, 9, matrix, 1));
    GIVES(OK, camswarm_intrinsics(engine, 32, 18, matrix, 1));
    CHECK(is_at((CamswarmVec3){matrix[0], matrix[2], matrix[5]}, 9.0f * sqrtf(3.0f), 16.0f, 9.0f));
}

static void sets_say_what_entered_and_left(void) {
    CamswarmVisibleSets *sets = camswarm_create_visible_sets(0, true);
    const uint32_t *offsets, *indices;
    size_t views;
    CamswarmTargetId found;
    GIVES(OK, camswarm_visible_sets(engine, 0.0f, sets));
    GIVES(OK, camswarm_visible_list(sets, CAMSWARM_VISIBLE_LIST_ENTERED, &offsets, &indices, &views));
    GIVES(OK, camswarm_target_at(engine, indices[0], &found));
    CHECK(views == 1 && offsets[1] == 1 && found == hero);
    GIVES(OK, camswarm_remove_target(engine, hero));
    GIVES(OK, camswarm_visible_sets(engine, 0.0f, sets));
    GIVES(OK, camswarm_visible_list(sets, CAMSWARM_VISIBLE_LIST_SEEN, &offsets, &indices, &views));
    CHECK(offsets[1] == 0);
    GIVES(OK, camswarm_visible_list(sets, CAMSWARM_VISIBLE_LIST_LEFT, &offsets, &indices, &views));
    CHECK(offsets[1] == 1 && indices[0] == (uint32_t)hero);
    GIVES(INVALID, camswarm_visible_list(sets, 3, &offsets, &indices, &views));
    camswarm_destroy_visible_sets(sets);
}

static void a_wall_hides_half_of_a_box(void) {
    const CamswarmVec3 size = {1.0f, 0.0f, 1.0f}, negative = {-1.0f, 1.0f, 1.0f};
    CamswarmOccluder wall = {CAMSWARM_OCCLUDER_KIND_BOX, {2.0f, -2.0f, 0.0f}, {4.0f, 0.1f, 4.0f}, UNTURNED, 0.0f};
    CamswarmBoxes *boxes = camswarm_create_boxes();
    const uint32_t *offsets;
    const CamswarmPictureBox *items;
    size_t views;
    GIVES(INVALID, camswarm_set_target_box(engine, hero, &negative, NULL));
    GIVES(OK, camswarm_set_target_box(engine, hero, &size, NULL));
    GIVES(OK, camswarm_boxes(engine, &wall, 1, sizeof wall, boxes));
    GIVES(OK, camswarm_box_list(boxes, &offsets, &items, &views));
    CHECK(views == 1 && offsets[1] == 1 && items[0].target == (uint32_t)hero);
    CHECK(is_at((CamswarmVec3){items[0].bottom, items[0].depth, items[0].visible}, 0.5f, 5.0f, 0.5f));
    wall.kind = 0;
    GIVES(INVALID, camswarm_boxes(engine, &wall, 1, sizeof wall, boxes));
    camswarm_destroy_boxes(boxes);
}

int main(void) {
    run(counts_fill_the_callers_arrays);
    run(matrices_are_row_by_row);
    run(sets_say_what_entered_and_left);
    run(a_wall_hides_half_of_a_box);
    return 0;
}

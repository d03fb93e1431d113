// Interpolation modes that write through a pointer.

#include "harness.h"

// The newest packet, raised by `user` metres for each read so far. It writes nothing for a packet west of the origin.
static void rising(const CamswarmReading *reading, const CamswarmPositionSample *samples, size_t count,
                   const CamswarmPositionSample *previous, CamswarmVec3 *out) {
    (void)previous;
    float *height = (float *)reading->state;
    *height += *(const float *)reading->user;
    if (samples[count - 1].value.x >= 0.0f) {
        *out = samples[count - 1].value;
        out->z += *height;
    }
}

// A half turn about +Z, which need not be of unit length.
static void about_turn(const CamswarmReading *reading, const CamswarmRotationSample *samples, size_t count,
                       const CamswarmRotationSample *previous, CamswarmQuat *out) {
    (void)reading, (void)samples, (void)count, (void)previous;
    *out = (CamswarmQuat){0.0f, 0.0f, 3.0f, 0.0f};
}

static bool after_a_packet_is_at(double stamp, float sent_x, float x, float z) {
    const CamswarmPacket packet = {.target = hero, .stamp = stamp, .position = {.x = sent_x}, .rotation = UNTURNED};
    CamswarmVec3 position;
    CamswarmQuat rotation;
    GIVES(OK, camswarm_receive_many(engine, &packet, 1, sizeof packet));
    GIVES(OK, camswarm_step(engine, 0.1));
    GIVES(OK, camswarm_target(engine, hero, &position, &rotation));
    return is_at(position, x, 0.0f, z) && fabsf(rotation.z - 1.0f) < 1e-5f;
}

static void what_is_written_is_shown_and_nothing_is_a_fault(void) {
    static float rise = 2.0f;
    const CamswarmPointerMode mode = {sizeof mode, "own", "Own", &rise, sizeof(float), rising, about_turn};
    CamswarmLinkId link = 0;
    GIVES(OK, camswarm_register_pointer_mode(engine, &mode));
    GIVES(OK, camswarm_add_link(engine, "delay = 0", &link));
    GIVES(OK, camswarm_replicate(engine, hero, link, "position_interpolation = 'own'\nrotation_interpolation = 'own'"));
    CHECK(after_a_packet_is_at(0.1, 5.0f, 5.0f, 2.0f));
    CHECK(after_a_packet_is_at(0.2, 6.0f, 6.0f, 4.0f));
    CHECK(after_a_packet_is_at(0.3, -1.0f, 6.0f, 4.0f));

    CamswarmReplicationEvent event;
    size_t count = 0;
    GIVES(OK, camswarm_replication_events(engine, &event, 1, sizeof event, &count));
    CHECK(count == 1 && event.fault == hero);
    CHECK(after_a_packet_is_at(0.4, 7.0f, 7.0f, 2.0f));
}

static void bad_modes_are_refused(void) {
    const CamswarmPointerMode idle = {.size = sizeof idle, .name = "idle", .label = ""};
    const CamswarmPointerMode unsized = {.name = "unsized", .label = "", .position = rising};
    GIVES(NULL_POINTER, camswarm_register_pointer_mode(engine, NULL));
    GIVES(BAD_SIZE, camswarm_register_pointer_mode(engine, &unsized));
    GIVES(INVALID, camswarm_register_pointer_mode(engine, &idle));
    CHECK(says("needs an interpolator"));
}

int main(void) {
    run(what_is_written_is_shown_and_nothing_is_a_fault);
    run(bad_modes_are_refused);
    return 0;
}

// A host in C that is also C++: packets through its own interpolator, switches, a wall, a rollback and a save.
// It prints a hash of every pose. host.rs makes the same run in Rust.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "camswarm.h"

enum { VIEWS = 12, TICKS = 60 };

typedef struct Game {
    CamswarmTargetId runner;
    CamswarmCameraId cameras[2];
    CamswarmViewId views[VIEWS];
} Game;

static void must(CamswarmStatus status) {
    if (status != CAMSWARM_STATUS_OK) {
        fprintf(stderr, "%s\n", camswarm_last_error());
        exit(1);
    }
}

// Closes on the newest packet by a share that starts at 1 and falls with each read.
static CamswarmVec3 settle(const CamswarmReading *reading, const CamswarmPositionSample *samples, size_t count,
                           const CamswarmPositionSample *previous) {
    float *reads = (float *)reading->state;
    const float least = *(const float *)reading->user;
    *reads += 1.0f;
    const float share = least + (1.0f - least) / *reads;
    const CamswarmVec3 from = previous->value;
    const CamswarmVec3 to = samples[count - 1].value;
    const CamswarmVec3 shown = {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, to.z};
    return shown;
}

static CamswarmEngine *new_engine(void) {
    static float least_share = 0.25f;
    const CamswarmMode mode = {sizeof(CamswarmMode), "settle", "Settle", &least_share, sizeof(float), settle, NULL};
    CamswarmEngine *engine = camswarm_create();
    must(camswarm_register_mode(engine, &mode));
    return engine;
}

static void set_up(CamswarmEngine *engine, Game *game) {
    const CamswarmVec3 origin = {0.0f, 0.0f, 0.0f};
    CamswarmLinkId link = 0;
    must(camswarm_add_link(engine, "delay = 0.1", &link));
    must(camswarm_add_target(engine, origin, &game->runner));
    must(camswarm_replicate(engine, game->runner, link, "position_interpolation = 'settle'"));
    must(camswarm_add_camera(engine, "body = { type = 'orbit', radius = 8 }\ncollision = {}", &game->cameras[0]));
    must(camswarm_add_camera(engine, "{\"body\": {\"type\": \"dynamic_orbit\"}}", &game->cameras[1]));
    must(camswarm_set_blend(engine, 0, 0, "duration = 0.25\ninherit_state = true"));
    for (int view = 0; view < VIEWS; view++) {
        must(camswarm_add_view(engine, game->runner, game->cameras, 2, &game->views[view]));
    }
}

// The world is one wall, at y = -3.
static void step_before_the_wall(CamswarmEngine *engine) {
    must(camswarm_begin_step(engine, 1.0 / 60.0));
    for (;;) {
        CamswarmProbe probes[VIEWS];
        float hits[VIEWS];
        size_t count = 0;
        must(camswarm_probes(engine, probes, VIEWS, sizeof probes[0], &count));
        if (count == 0 || count > VIEWS) {
            break;
        }
        for (size_t index = 0; index < count; index++) {
            const CamswarmProbe *probe = &probes[index];
            const float gap = probe->origin.y + 3.0f - probe->radius;
            hits[index] = probe->direction.y < 0.0f ? gap / -probe->direction.y : probe->length;
        }
        must(camswarm_answer(engine, hits, count));
    }
    must(camswarm_finish_step(engine));
}

static void play(CamswarmEngine *engine, const Game *game, int tick) {
    if (tick % 3 == 0) {
        CamswarmPacket packet;
        memset(&packet, 0, sizeof packet);
        packet.target = game->runner;
        packet.stamp = tick / 60.0;
        packet.position.x = (float)tick / 8.0f;
        packet.rotation = camswarm_heading_rotation((float)tick);
        must(camswarm_receive_many(engine, &packet, 1, sizeof packet));
    }
    CamswarmTurn turns[VIEWS];
    for (int view = 0; view < VIEWS; view++) {
        const CamswarmTurn turn = {game->views[view], (float)view, 0.5f};
        turns[view] = turn;
    }
    must(camswarm_orbit_many(engine, turns, VIEWS, sizeof turns[0]));
    must(camswarm_activate(engine, game->views[tick % VIEWS], game->cameras[tick / VIEWS % 2], NULL));
    step_before_the_wall(engine);
}

static uint64_t hash_poses(const CamswarmEngine *engine, uint64_t hash) {
    const CamswarmPose *poses = NULL;
    size_t count = 0;
    must(camswarm_poses(engine, &poses, &count));
    for (size_t index = 0; index < count * sizeof *poses; index++) {
        hash = (hash ^ ((const uint8_t *)poses)[index]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static void mispredict_and_roll_back(CamswarmEngine *engine, const Game *game, int tick) {
    CamswarmCheckpoint *checkpoint = camswarm_create_checkpoint();
    must(camswarm_checkpoint(engine, checkpoint));
    play(engine, game, tick + 15);
    must(camswarm_restore(engine, checkpoint));
    camswarm_destroy_checkpoint(checkpoint);
}

static CamswarmEngine *move_to_a_new_engine(CamswarmEngine *engine, Game *game) {
    uint8_t *bytes = NULL;
    size_t count = 0;
    must(camswarm_save(engine, (const uint8_t *)game, sizeof *game, &bytes, &count));
    camswarm_destroy(engine);
    memset(game, 0, sizeof *game);

    CamswarmEngine *later = new_engine();
    const uint8_t *handles = NULL;
    size_t size = 0;
    must(camswarm_load(later, bytes, count, &handles, &size));
    if (size == sizeof *game) {
        memcpy(game, handles, size);
    }
    must(camswarm_free_saved(bytes, count));
    return later;
}

int main(void) {
    CamswarmEngine *engine = new_engine();
    Game game;
    set_up(engine, &game);
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    int inherited = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == 21) {
            mispredict_and_roll_back(engine, &game, tick);
        } else if (tick == 40) {
            engine = move_to_a_new_engine(engine, &game);
        }
        play(engine, &game, tick);
        hash = hash_poses(engine, hash);

        CamswarmEvent events[4 * VIEWS];
        const size_t capacity = sizeof events / sizeof events[0];
        size_t count = 0;
        must(camswarm_events(engine, events, capacity, sizeof events[0], &count));
        for (size_t index = 0; index < count && index < capacity; index++) {
            inherited += events[index].outcome == CAMSWARM_OUTCOME_ANGULAR;
        }
    }
    printf("%d handoffs inherited, poses %016" PRIx64 "\n", inherited, hash);
    camswarm_destroy(engine);
    return 0;
}

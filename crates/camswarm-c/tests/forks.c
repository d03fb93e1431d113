// When threads start, and forks after they have. An alarm ends a child that hangs. It counts threads as Linux lists
// them.

#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

// The sizes at which a step goes parallel.
enum { VIEWS = 16384, REPLICAS = 8192 };

static size_t pool_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks != NULL);
    size_t entries = 0;
    while (readdir(tasks)) {
        entries++;
    }
    closedir(tasks);
    // The others are ".", ".." and this thread.
    return entries - 3;
}

static CamswarmEngine *crowd(size_t views, size_t replicas) {
    CamswarmEngine *made = camswarm_create();
    CamswarmLinkId link = 0;
    GIVES(OK, camswarm_add_link(made, "delay = 0", &link));
    GIVES(OK, camswarm_add_camera(made, "body = { type = 'orbit' }", &cameras[0]));
    for (size_t nth = 0; nth < views; nth++) {
        GIVES(OK, camswarm_add_target(made, ORIGIN, &hero));
        GIVES(OK, camswarm_add_view(made, hero, cameras, 1, &view));
        if (nth < replicas) {
            const float x = 30.0f * (float)nth;
            const CamswarmPacket packets[] = {
                {.target = hero, .position = {.x = x}, .rotation = UNTURNED},
                {.target = hero, .stamp = 1, .position = {x, 9, 0}, .rotation = UNTURNED}};
            GIVES(OK, camswarm_replicate(made, hero, link, ""));
            GIVES(OK, camswarm_receive_many(made, packets, 2, sizeof packets[0]));
        }
    }
    return made;
}

// Takes a step and asks who sees the origin. Returns the FNV-1a hash of both.
static uint64_t advance(CamswarmEngine *stepped) {
    const CamswarmPose *poses;
    size_t count = 0;
    uint32_t seeing = 0;
    GIVES(OK, camswarm_step(stepped, 0.1));
    GIVES(OK, camswarm_audience_of_points(stepped, 0.0f, &ORIGIN, &seeing, 1));
    GIVES(OK, camswarm_poses(stepped, &poses, &count));
    CHECK(seeing >= VIEWS - REPLICAS);
    uint64_t hash = 0xcbf29ce484222325u ^ seeing;
    for (size_t byte = 0; byte < count * sizeof *poses; byte++) {
        hash = (hash ^ ((const unsigned char *)poses)[byte]) * 0x100000001b3u;
    }
    return hash;
}

static void in_a_child(void (*test)(void)) {
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        alarm(120);
        test();
        _exit(0);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
}

// What each step gives on one thread.
static uint64_t expected[3];

static void a_grandchild_goes_on_with_fewer_threads(void) {
    CHECK(setenv("RAYON_NUM_THREADS", "2", 1) == 0);
    CHECK(advance(engine) == expected[2] && pool_threads() == 2);
}

static void a_child_goes_on_with_a_pool_of_its_own(void) {
    CHECK(pool_threads() == 0);
    CHECK(advance(engine) == expected[1] && pool_threads() == 3);
    in_a_child(a_grandchild_goes_on_with_fewer_threads);
    CHECK(advance(engine) == expected[2] && pool_threads() == 3);
}

static void a_new_engine_gets_as_many_threads_as_the_parent_had(void) {
    CHECK(unsetenv("RAYON_NUM_THREADS") == 0);
    CHECK(advance(crowd(VIEWS, REPLICAS)) == expected[0] && pool_threads() == 3);
}

static void an_idle_child_has_a_working_child(void) {
    in_a_child(a_child_goes_on_with_a_pool_of_its_own);
}

static size_t threads_after_a_step(size_t views, size_t replicas) {
    CamswarmEngine *made = crowd(views, replicas);
    GIVES(OK, camswarm_step(made, 0.1));
    camswarm_destroy(made);
    return pool_threads();
}

static void replicated_targets_alone_start_threads(void) {
    CHECK(threads_after_a_step(REPLICAS, REPLICAS) == 3);
}

int main(void) {
    CHECK(setenv("RAYON_NUM_THREADS", "3", 1) == 0);
    CamswarmEngine *alone = crowd(VIEWS, REPLICAS);
    GIVES(OK, camswarm_set_parallel(alone, false));
    for (size_t step = 0; step < 3; step++) {
        expected[step] = advance(alone);
    }
    camswarm_destroy(alone);
    CHECK(threads_after_a_step(VIEWS - 1, REPLICAS - 1) == 0);
    CHECK(threads_after_a_step(VIEWS, 0) == 3);

    engine = crowd(VIEWS, REPLICAS);
    CHECK(advance(engine) == expected[0]);
    in_a_child(replicated_targets_alone_start_threads);
    in_a_child(a_child_goes_on_with_a_pool_of_its_own);
    in_a_child(a_new_engine_gets_as_many_threads_as_the_parent_had);
    in_a_child(an_idle_child_has_a_working_child);
    CHECK(advance(engine) == expected[1] && pool_threads() == 3);
    camswarm_destroy(engine);
    return 0;
}

// Followers, their orders and their events.

#include "check.h"

static WayfoldFollower follower(const WayfoldCrowd *crowd, uint64_t id) {
    WayfoldFollower found;
    OK(wayfold_crowd_follower(crowd, id, &found));
    return found;
}

static WayfoldEvent step_until(WayfoldCrowd *crowd, const WayfoldWorld *world, uint32_t kind) {
    for (int step = 0;; step++) {
        WayfoldEvent events[8];
        uint32_t count;
        CHECK(step < 300);
        OK(wayfold_crowd_step(crowd, world, 0.1f));
        OK(wayfold_crowd_events(crowd, events, 8, &count));
        CHECK(count <= 8);
        for (uint32_t next = 0; next < count; next++) {
            if (events[next].kind == kind) {
                return events[next];
            }
        }
    }
}

static void a_follower_waits_at_a_link_until_the_game_hands_it_back(void) {
    const WayfoldLink link = ferry();
    WayfoldWorld *world = finish(river(&link));
    WayfoldGait gait;
    INIT(gait, gait);
    gait.speed = 5;
    gait.handover = WAYFOLD_LINK_CUSTOM;
    WayfoldCrowd *crowd;
    uint64_t id;
    OK(wayfold_crowd_new(NULL, &crowd));
    OK(wayfold_crowd_add(crowd, at(0, 4), &gait, NULL, &id));
    CHECK(id != 0 && follower(crowd, id).state == WAYFOLD_STATE_IDLE);
    OK(wayfold_crowd_set_goal(crowd, id, at(20, 4)));
    CHECK(step_until(crowd, world, WAYFOLD_EVENT_PLANNED).follower == id);
    CHECK(follower(crowd, id).state == WAYFOLD_STATE_MOVING);
    NEAR(follower(crowd, id).velocity.x, 5);
    FAILS(STATE, "not waiting", wayfold_crowd_cross_link(crowd, id));
    FAILS(STATE, "not waiting", wayfold_crowd_finish_link(crowd, id));

    const WayfoldEvent event = step_until(crowd, world, WAYFOLD_EVENT_LINK_REACHED);
    CHECK(event.link_data == FERRY_DATA && event.link_kind == WAYFOLD_LINK_CUSTOM);
    CHECK(event.from.x == 9 && event.to.x == 11);
    OK(wayfold_crowd_step(crowd, world, 1));
    CHECK(follower(crowd, id).state == WAYFOLD_STATE_ON_LINK);
    NEAR(follower(crowd, id).position.x, 9);
    OK(wayfold_crowd_cross_link(crowd, id));
    CHECK(step_until(crowd, world, WAYFOLD_EVENT_LINK_LEFT).link == event.link);
    step_until(crowd, world, WAYFOLD_EVENT_ARRIVED);
    CHECK(follower(crowd, id).state == WAYFOLD_STATE_ARRIVED);
    NEAR(follower(crowd, id).position.x, 20);

    OK(wayfold_crowd_set_goal(crowd, id, at(0, 4)));
    step_until(crowd, world, WAYFOLD_EVENT_LINK_REACHED);
    OK(wayfold_crowd_finish_link(crowd, id));
    NEAR(follower(crowd, id).position.x, 9);
    OK(wayfold_crowd_set_gait(crowd, id, NULL));
    OK(wayfold_crowd_step(crowd, world, 1));
    NEAR(follower(crowd, id).velocity.x, -1.4);
    OK(wayfold_crowd_stop(crowd, id));
    OK(wayfold_crowd_set_position(crowd, id, at(2, 2)));
    OK(wayfold_crowd_step(crowd, world, 0.1f));
    CHECK(follower(crowd, id).state == WAYFOLD_STATE_IDLE && follower(crowd, id).position.z == 2);
    wayfold_world_free(world);
    wayfold_crowd_free(crowd);
}

static void a_stuck_follower_says_why_and_goes_on_with_a_key(void) {
    const WayfoldLink link = ferry();
    WayfoldBuilder *builder = river(&link);
    OK(wayfold_builder_set_gate(builder, "toll", 0, "coin"));
    WayfoldWorld *world = finish(builder);
    WayfoldCrowd *crowd;
    uint64_t id;
    OK(wayfold_crowd_new(NULL, &crowd));
    OK(wayfold_crowd_add(crowd, at(8, 4), NULL, NULL, &id));
    OK(wayfold_crowd_set_goal(crowd, id, at(12, 4)));
    step_until(crowd, world, WAYFOLD_EVENT_BLOCKED);
    CHECK(follower(crowd, id).state == WAYFOLD_STATE_BLOCKED);
    CHECK(follower(crowd, id).cause == WAYFOLD_CAUSE_NO_ROUTE);
    char text[200];
    uint32_t count;
    OK(wayfold_crowd_stuck_text(crowd, id, text, sizeof text, &count));
    CHECK(strstr(text, "toll"));

    WayfoldAgent agent;
    INIT(agent, agent);
    agent.profile = "dragon";
    OK(wayfold_crowd_set_agent(crowd, id, &agent));
    OK(wayfold_crowd_step(crowd, world, 0.1f));
    CHECK(follower(crowd, id).cause == WAYFOLD_CAUSE_REFUSED);

    const WayfoldText keys[] = {"coin"};
    INIT(agent, agent);
    agent.keys = keys;
    agent.key_count = 1;
    OK(wayfold_crowd_set_agent(crowd, id, &agent));
    step_until(crowd, world, WAYFOLD_EVENT_ARRIVED);
    OK(wayfold_crowd_stuck_text(crowd, id, text, sizeof text, &count));
    CHECK(count == 1 && text[0] == 0 && follower(crowd, id).cause == WAYFOLD_CAUSE_NONE);

    // Its arrival is still listed once it has gone.
    OK(wayfold_crowd_remove(crowd, id));
    OK(wayfold_crowd_events(crowd, NULL, 0, &count));
    CHECK(count == 1);
    OK(wayfold_crowd_add(crowd, at(8, 4), NULL, NULL, NULL));
    FAILS(MISSING, "follower", wayfold_crowd_remove(crowd, id));
    FAILS(MISSING, "follower", wayfold_crowd_set_goal(crowd, id, at(1, 1)));
    FAILS(MISSING, "follower", wayfold_crowd_stop(crowd, 0));
    wayfold_crowd_free(crowd);
    wayfold_world_free(world);
}

static void a_wrap_says_how_far_the_follower_was_shifted(void) {
    WayfoldTerrain terrain;
    INIT(terrain, terrain);
    terrain.columns = COLUMNS;
    terrain.rows = ROWS;
    terrain.wrap_z = 1;
    WayfoldWorld *world = finish(plain(&terrain));
    WayfoldCrowd *crowd;
    uint64_t id;
    OK(wayfold_crowd_new(NULL, &crowd));
    OK(wayfold_crowd_add(crowd, at(5, 1), NULL, NULL, &id));
    OK(wayfold_crowd_set_goal(crowd, id, at(5, 7)));
    const WayfoldEvent event = step_until(crowd, world, WAYFOLD_EVENT_WRAPPED);
    NEAR(event.to.z - event.from.z, ROWS);
    wayfold_crowd_free(crowd);
    wayfold_world_free(world);
}

enum { MANY = 36 };

static void march(const WayfoldWorld *world, uint32_t threads, WayfoldFollower *followers) {
    WayfoldCrowdSettings settings;
    INIT(crowd_settings, settings);
    settings.threads = threads;
    WayfoldCrowd *crowd;
    OK(wayfold_crowd_new(&settings, &crowd));
    for (int next = 0; next < MANY; next++) {
        const WayfoldVec3 start = at((float)(next / 4 * 2), (float)(next % 4 * 2));
        uint64_t id;
        OK(wayfold_crowd_add(crowd, start, NULL, NULL, &id));
        OK(wayfold_crowd_set_goal(crowd, id, at(20 - start.x, 8 - start.z)));
    }
    OK(wayfold_crowd_step(crowd, world, 1));
    uint32_t count;
    OK(wayfold_crowd_followers(crowd, followers, MANY, &count));
    // The first has left the origin for its lane.
    CHECK(count == MANY && hypotf(followers[0].position.x, followers[0].position.z) > 1);
    CHECK(follower(crowd, followers[7].id).position.x == followers[7].position.x);
    wayfold_crowd_free(crowd);
}

static void a_crowd_is_read_at_once_and_is_the_same_on_any_threads(void) {
    WayfoldWorld *world = finish(plain(NULL));
    WayfoldFollower alone[MANY], shared[MANY];
    march(world, 1, alone);
    march(world, 3, shared);
    CHECK(memcmp(alone, shared, sizeof alone) == 0);
    wayfold_world_free(world);
}

void test_crowds(void) {
    a_follower_waits_at_a_link_until_the_game_hands_it_back();
    a_stuck_follower_says_why_and_goes_on_with_a_key();
    a_wrap_says_how_far_the_follower_was_shifted();
    a_crowd_is_read_at_once_and_is_the_same_on_any_threads();
}

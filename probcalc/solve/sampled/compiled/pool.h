/* Play a round of many fights, a few hundred at a time.
 *
 * Each turn waits in the queue of its next operation, and a queue is served in one go. A processor can then foresee the
 * operations, and work on several turns at once. Turns that meet what is unknown wait too, until there are enough of
 * them to be worth taking Python's lock for. While one thread has that, the others play on.
 */

typedef struct {
    Turn turns[POOL], *queues[UNKNOWN + 1][POOL], **ends[UNKNOWN + 1];
    int64_t playing, used;
    const int64_t *fights, *last_fight; /* those that it has claimed, and is still to begin */
} Pool;

INLINE int64_t waiting(const Pool *pool, int queue) { return pool->ends[queue] - pool->queues[queue]; }

/* A small fight has narrow masks. */
static inline int64_t mask_in(const Round *round, const char *masks, int64_t fight) {
    if (round->mask_bytes == 2) return ((const int16_t *)masks)[fight];
    return round->mask_bytes == 4 ? ((const int32_t *)masks)[fight] : ((const int64_t *)masks)[fight];
}

static inline void put_mask(const Round *round, char *masks, int64_t fight, int64_t mask) {
    if (round->mask_bytes == 2) ((int16_t *)masks)[fight] = (int16_t)mask;
    else if (round->mask_bytes == 4) ((int32_t *)masks)[fight] = (int32_t)mask;
    else ((int64_t *)masks)[fight] = mask;
}

static inline int has_a_fight(const Round *round, Pool *pool) {
    if (pool->fights < pool->last_fight || pool->last_fight == round->live + round->live_count)
        return pool->fights < pool->last_fight;
    PyThread_acquire_lock(round->memory->claiming, WAIT_LOCK);
    int64_t first = round->progress->claimed;
    int64_t last = first + CLAIM < round->live_count ? first + CLAIM : round->live_count;
    round->progress->claimed = last;
    PyThread_release_lock(round->memory->claiming);
    pool->fights = round->live + first, pool->last_fight = round->live + last;
    return first < last;
}

static inline void begin_fight(const Round *round, Pool *pool) {
    Turn *turn = waiting(pool, ROUND_OVER) ? *--pool->ends[ROUND_OVER] : pool->turns + pool->used++;
    int64_t fight = turn->fight = *pool->fights++;
    turn->node = &turn_over, turn->exit = -1;
    turn->position = round->first_positions ? round->first_positions[fight] : 0;
    turn->standing = mask_in(round, round->standing, fight);
    turn->down = mask_in(round, round->down, fight);
    turn->have_been_down = mask_in(round, round->have_been_down, fight);
    *pool->ends[END]++ = turn, pool->playing++;
    turn->swing = round->swings ? round->swings[fight] : 0;
    for (int side = 0; side < 2; side++)
        turn->strengths[side] = round->swings ? round->strengths[side * round->size + fight] : 0;
}

static inline void leave_fight(const Round *round, Pool *pool, const Turn *turn) {
    put_mask(round, round->standing, turn->fight, turn->standing);
    put_mask(round, round->down, turn->fight, turn->down);
    put_mask(round, round->have_been_down, turn->fight, turn->have_been_down);
    pool->playing--;
    if (!round->swings) return;
    round->swings[turn->fight] = turn->swing;
    for (int side = 0; side < 2; side++)
        round->strengths[side * round->size + turn->fight] = (int32_t)turn->strengths[side];
}

/* Two operations that nearly always come together need no queue between them. */
INLINE void serve(Round *round, Pool *pool, const int operation, const int usually_next) {
    Turn **last = pool->ends[operation];
    pool->ends[operation] = pool->queues[operation];
    for (Turn **place = pool->queues[operation]; place < last; place++) {
        Turn *turn = *place;
        Node *next = after_step(round, turn, operation);
        if (usually_next != UNKNOWN && next && next->operation == usually_next)
            turn->node = next, next = after_step(round, turn, usually_next);
        if (next) turn->node = next, *pool->ends[next->operation]++ = turn;
        else *pool->ends[UNKNOWN]++ = turn;
    }
}

/* In the order that a turn most often meets them, and one by one so that each is compiled into a loop of its own. */
static void serve_known(Round *round, Pool *pool) {
    int64_t left = waiting(pool, ROUND_OVER);
    serve(round, pool, END, CHOOSE);
    serve(round, pool, CHOOSE, UNKNOWN);
    serve(round, pool, READ_ROUND, UNKNOWN);
    serve(round, pool, READ_COUNT, UNKNOWN);
    serve(round, pool, READ_WOUNDS, UNKNOWN);
    serve(round, pool, READ_STATUS, UNKNOWN);
    serve(round, pool, READ_ASPECT, UNKNOWN);
    serve(round, pool, ROLL, APPLY);
    serve(round, pool, APPLY, UNKNOWN);
    for (; left < waiting(pool, ROUND_OVER); left++) leave_fight(round, pool, pool->queues[ROUND_OVER][left]);
}

/* What is new mostly leads to more that is new, so the turn is played to its end. */
static int finished_asking(Round *round, Turn *turn) {
    if (turn->exit >= 0 && !(turn->node = after_exit(round, turn, turn->exit))) return 0;
    turn->exit = -1;
    for (int64_t steps = 0; turn->node->operation != END; steps++) {
        if (steps == round->most_steps) return PyErr_SetNone(endless_turn), 0;
        if (!(turn->node = after_step(round, turn, turn->node->operation))) return 0;
    }
    return 1;
}

static void serve_unknown(Round *round, Pool *pool) {
    begin_asking(round);
    while (waiting(pool, UNKNOWN) && !round->progress->stopped) {
        Turn *turn = *pool->ends[END]++ = *--pool->ends[UNKNOWN];
        if (!finished_asking(round, turn)) round->progress->stopped = 1;
    }
    end_asking(round);
}

/* Turns that seem never to end are set aside as if unknown, since only a thread that asks can raise an error. */
static void set_aside(Pool *pool) {
    for (int queue = 0; queue < END; queue++)
        while (waiting(pool, queue)) *pool->ends[UNKNOWN]++ = *--pool->ends[queue];
}

static void play_fights(Round *round, Pool *pool) {
    for (int queue = 0; queue <= UNKNOWN; queue++) pool->ends[queue] = pool->queues[queue];
    pool->playing = pool->used = 0, pool->fights = pool->last_fight = round->live;
    for (int64_t idle = 0; !round->progress->stopped;) {
        while (pool->playing - waiting(pool, UNKNOWN) < ACTIVE && pool->playing < POOL && has_a_fight(round, pool))
            begin_fight(round, pool);
        if (!pool->playing) return;
        idle = waiting(pool, END) ? 0 : idle + 1;
        serve_known(round, pool);
        if (idle > round->most_steps) set_aside(pool);
        int64_t unknown = waiting(pool, UNKNOWN);
        if (unknown && (unknown == pool->playing || unknown > POOL - ACTIVE || idle > round->most_steps))
            serve_unknown(round, pool);
    }
}

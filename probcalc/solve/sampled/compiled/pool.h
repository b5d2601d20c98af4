/* Play a round of many fights, a few hundred at a time.
 *
 * Each turn waits in the queue of its next operation, and a queue is served in one go. A processor can then foresee the
 * operations, and work on several turns at once. Turns that meet what is unknown wait too, until there are enough of
 * them to be worth taking Python's lock for. While one thread has that, the others play on.
 */

typedef struct {
    Turn turns[POOL], *queues[UNKNOWN + 1][POOL];
    Node *next[POOL];
    int waiting[UNKNOWN + 1], playing;
    const int64_t *fights, *last_fight; /* those that it has claimed, and is still to begin */
} Pool;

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
    int64_t first = round->progress->claimed, last = first + CLAIM < round->live_count ? first + CLAIM : round->live_count;
    round->progress->claimed = last;
    PyThread_release_lock(round->memory->claiming);
    pool->fights = round->live + first, pool->last_fight = round->live + last;
    return first < last;
}

static inline void begin_fight(const Round *round, Pool *pool, Turn *turn) {
    int64_t fight = turn->fight = *pool->fights++;
    turn->node = &turn_over, turn->steps = 0, turn->exit = -1;
    turn->position = round->first_positions ? round->first_positions[fight] : 0;
    turn->standing = mask_in(round, round->standing, fight);
    turn->down = mask_in(round, round->down, fight);
    turn->have_been_down = mask_in(round, round->have_been_down, fight);
    pool->queues[END][pool->waiting[END]++] = turn, pool->playing++;
    if (!round->swings) return;
    turn->swing = round->swings[fight];
    for (int side = 0; side < 2; side++) turn->strengths[side] = round->strengths[side * round->size + fight];
}

static inline void leave_fight(const Round *round, Pool *pool, const Turn *turn) {
    put_mask(round, round->standing, turn->fight, turn->standing);
    put_mask(round, round->down, turn->fight, turn->down);
    put_mask(round, round->have_been_down, turn->fight, turn->have_been_down);
    pool->playing--;
    if (!round->swings) return;
    round->swings[turn->fight] = turn->swing;
    for (int side = 0; side < 2; side++) round->strengths[side * round->size + turn->fight] = turn->strengths[side];
}

/* A turn that has gone on too long is set aside as if unknown, since only a thread that asks can raise an error. */
static inline Py_ALWAYS_INLINE void serve(Round *round, Pool *pool, const int operation) {
    int served = pool->waiting[operation];
    Turn **turns = pool->queues[operation];
    pool->waiting[operation] = 0;
    for (int n = 0; n < served; n++) {
        Turn *turn = turns[n];
        Node *next = turn->steps++ < round->most_steps ? after_step(round, turn, operation) : NULL;
        if (next) turn->node = next;
        pool->next[n] = next ? next : &unknown;
    }
    /* Apart from the steps, so that none of them has to wait to learn where the one before was put. */
    for (int n = 0; n < served; n++) {
        int64_t queue = pool->next[n]->operation;
        pool->queues[queue][pool->waiting[queue]++] = turns[n];
    }
}

/* What is new mostly leads to more that is new, so the turn is played to its end. */
static int finished_asking(Round *round, Turn *turn) {
    if (turn->exit >= 0 && !(turn->node = after_exit(round, turn, turn->exit))) return 0;
    for (turn->exit = -1; turn->node->operation != END;) {
        if (turn->steps++ >= round->most_steps) return PyErr_SetNone(endless_turn), 0;
        if (!(turn->node = after_step(round, turn, (int)turn->node->operation))) return 0;
    }
    turn->steps = 0;
    return 1;
}

static int serve_unknown(Round *round, Pool *pool) {
    int served = 0, count = pool->waiting[UNKNOWN];
    begin_asking(round);
    for (; served < count && !round->progress->stopped && finished_asking(round, pool->queues[UNKNOWN][served]); served++)
        pool->queues[END][pool->waiting[END]++] = pool->queues[UNKNOWN][served];
    if (served < count) round->progress->stopped = 1;
    end_asking(round);
    pool->waiting[UNKNOWN] = 0;
    return served == count;
}

static void play_fights(Round *round, Pool *pool) {
    Turn **spare = pool->queues[ROUND_OVER];
    int *waiting = pool->waiting, used = 0;
    while (!round->progress->stopped) {
        while (pool->playing - waiting[UNKNOWN] < ACTIVE && pool->playing < POOL && has_a_fight(round, pool))
            begin_fight(round, pool, waiting[ROUND_OVER] ? spare[--waiting[ROUND_OVER]] : pool->turns + used++);
        if (!pool->playing) return;
        int left = waiting[ROUND_OVER];
        /* They are in the order that a turn most often meets them, and named one by one so that each has its own loop. */
        serve(round, pool, END), serve(round, pool, CHOOSE), serve(round, pool, READ_ROUND);
        serve(round, pool, READ_COUNT), serve(round, pool, READ_WOUNDS), serve(round, pool, READ_STATUS);
        serve(round, pool, READ_ASPECT), serve(round, pool, ROLL), serve(round, pool, APPLY);
        for (; left < waiting[ROUND_OVER]; left++) leave_fight(round, pool, spare[left]);
        int is_stuck = waiting[UNKNOWN] == pool->playing || waiting[UNKNOWN] > POOL - ACTIVE;
        if (waiting[UNKNOWN] && is_stuck && !serve_unknown(round, pool)) return;
    }
}

/* One round in each of some fights. `arrays/` does the same in numpy, to the same results.
 *
 * It knows nothing of any game. It follows nodes that `nodes.py` describes, asks that for each thing that it meets
 * for the first time, and remembers the answer. It holds Python's lock only while it asks, so threads can each play
 * some of the fights, with a memory each.
 */

#include "round.h"
#include "memory.h"
#include "swing.h"
#include "turn.h"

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

/* Each turn waits in the queue of its next operation, and a queue is served in one go. A processor can then foresee
 * the operations, and work on several turns at once. */
static int play_batch(Round *round, const int64_t *fights, int count) {
    Turn turns[BATCH], *queues[ROUND_OVER + 1][BATCH];
    int waiting[ROUND_OVER + 1] = {[END] = count};
    for (int n = 0; n < count; n++) {
        Turn *turn = queues[END][n] = turns + n;
        int64_t fight = turn->fight = fights[n];
        turn->node = &turn_over, turn->steps = 0;
        turn->position = round->first_positions ? round->first_positions[fight] : 0;
        turn->standing = mask_in(round, round->standing, fight);
        turn->down = mask_in(round, round->down, fight);
        turn->have_been_down = mask_in(round, round->have_been_down, fight);
        if (!round->swings) continue;
        turn->swing = round->swings[fight];
        for (int side = 0; side < 2; side++) turn->strengths[side] = round->strengths[side * round->size + fight];
    }
    while (waiting[ROUND_OVER] < count) {
        for (int operation = 0; operation < ROUND_OVER; operation++) {
            int served = waiting[operation];
            waiting[operation] = 0;
            for (int n = 0; n < served; n++) {
                Turn *turn = queues[operation][n];
                if (!(turn->node = after_step(round, turn, operation))) return -1;
                queues[turn->node->operation][waiting[turn->node->operation]++] = turn;
            }
        }
    }
    for (Turn *turn = turns; turn < turns + count; turn++) {
        put_mask(round, round->standing, turn->fight, turn->standing);
        put_mask(round, round->down, turn->fight, turn->down);
        put_mask(round, round->have_been_down, turn->fight, turn->have_been_down);
        if (!round->swings) continue;
        round->swings[turn->fight] = turn->swing;
        for (int side = 0; side < 2; side++) round->strengths[side * round->size + turn->fight] = turn->strengths[side];
    }
    return 0;
}

/* ---- The module. `kernel.pyi` says what its functions take. ---- */

enum { STATUSES, WOUNDS, BANDS, FATES, ENDINGS, ORDER, FIRST_POSITIONS, STANDING, ARE_DOWN, HAVE_BEEN_DOWN, FIRST_TURNS,
       FIGHTERS, TARGETINGS, SLOTS, LAST_BLOWS, LOG_COUNTS, LOG, SWINGS, SWING_TERMS, WEIGHTS, STRENGTHS, WORTH_STANDING,
       WORTH_PER_WOUND, SLOPES, HARM_ROWS, HARM_ROLES, HARM_WOUNDS, HARM_FALLS, HARM_DEALT, ARRAYS };

static void *unless_empty(const Py_buffer *array) { return array->len ? array->buf : NULL; }

static void point_at(Round *round, const Py_buffer *a) {
    round->statuses = a[STATUSES].buf, round->wounds = a[WOUNDS].buf, round->bands = a[BANDS].buf;
    round->fates = a[FATES].buf, round->endings = a[ENDINGS].buf, round->order = a[ORDER].buf;
    round->standing = a[STANDING].buf, round->fighters = a[FIGHTERS].buf, round->targetings = a[TARGETINGS].buf;
    round->slots = a[SLOTS].buf, round->down = a[ARE_DOWN].buf, round->have_been_down = a[HAVE_BEEN_DOWN].buf;
    round->first_positions = unless_empty(a + FIRST_POSITIONS), round->first_turns = unless_empty(a + FIRST_TURNS);
    round->last_blows = unless_empty(a + LAST_BLOWS);
    round->size = a[ENDINGS].len, round->mask_bytes = a[STANDING].len / round->size;
    round->nobody = a[FIGHTERS].len / (Py_ssize_t)sizeof(Fighter);
    round->slot_count = a[SLOTS].len / (Py_ssize_t)sizeof(Slot);
    round->band_count = a[BANDS].len / (Py_ssize_t)sizeof(int16_t) / round->nobody;
    round->log_counts = a[LOG_COUNTS].buf, round->log = unless_empty(a + LOG);
    if (!(round->swings = unless_empty(a + SWINGS))) return;
    round->terms = unless_empty(a + SWING_TERMS), round->weights = a[WEIGHTS].buf;
    round->strengths = a[STRENGTHS].buf, round->slopes = a[SLOPES].buf;
    round->worth_standing = a[WORTH_STANDING].buf, round->worth_per_wound = a[WORTH_PER_WOUND].buf;
    round->harms = (Harms){a[HARM_ROWS].buf, a[HARM_ROLES].buf, a[HARM_WOUNDS].buf, a[HARM_FALLS].buf, a[HARM_DEALT].buf,
                           a[HARM_ROWS].len / (Py_ssize_t)sizeof(int32_t) - 1, a[HARM_FALLS].len / a[HARM_ROLES].len};
}

static PyObject *play_round(PyObject *module, PyObject *arguments) {
    Round round = {0};
    Py_buffer live, buffers[ARRAYS];
    PyObject *memory, *arrays;
    if (!PyArg_ParseTuple(arguments, "O(OOOO)y*OLLLLLppp", &memory, &round.described, &round.after, &round.updated,
                          &round.seen, &live, &arrays, &round.variants, &round.heroes, &round.arrived, &round.round,
                          &round.most_steps, &round.first_blood, &round.fates_differ, &round.has_cover))
        return NULL;
    int held = 0, outcome = -1;
    for (PyObject *array; held < ARRAYS && (array = PyTuple_GetItem(arrays, held)); held++)
        if (PyObject_GetBuffer(array, buffers + held, PyBUF_WRITABLE) < 0) break;
    if (held == ARRAYS && (round.memory = PyCapsule_GetPointer(memory, NULL))) {
        point_at(&round, buffers);
        const int64_t *fights = live.buf;
        Py_ssize_t left = live.len / (Py_ssize_t)sizeof *fights;
        round.thread = PyEval_SaveThread();
        for (outcome = 0; left > 0 && !outcome; fights += BATCH, left -= BATCH)
            outcome = play_batch(&round, fights, left < BATCH ? (int)left : BATCH);
        PyEval_RestoreThread(round.thread);
    }
    while (held) PyBuffer_Release(buffers + --held);
    PyBuffer_Release(&live);
    return outcome ? NULL : PyLong_FromLongLong(round.turns);
}

static void forget(Memory *memory) {
    for (size_t number = 0; number < memory->room; number++) free(memory->nodes[number]);
    free(memory->nodes);
    free(memory->readings.entries);
    free(memory->updates.entries);
    free(memory->aspects.entries);
    free(memory);
}

static void dropped(PyObject *capsule) { forget(PyCapsule_GetPointer(capsule, NULL)); }

static PyObject *new_memory(PyObject *module, PyObject *nothing) {
    Memory *memory = calloc(1, sizeof *memory);
    if (!memory) return PyErr_NoMemory();
    memory->readings = (Table){calloc(256, sizeof(Entry)), 0, 8};
    memory->updates = (Table){calloc(256, sizeof(Entry)), 0, 8};
    memory->aspects = (Table){calloc(256, sizeof(Entry)), 0, 8};
    int made = memory->readings.entries && memory->updates.entries && memory->aspects.entries;
    PyObject *capsule = made ? PyCapsule_New(memory, NULL, dropped) : PyErr_NoMemory();
    if (!capsule) forget(memory);
    return capsule;
}

static PyMethodDef methods[] = {
    {"new_memory", new_memory, METH_NOARGS, NULL},
    {"play_round", play_round, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "kernel", NULL, -1, methods, NULL, NULL, NULL, NULL};

PyMODINIT_FUNC PyInit_kernel(void) {
    PyObject *module = PyModule_Create(&definition);
    endless_turn = module ? PyErr_NewException("kernel.EndlessTurn", NULL, NULL) : NULL;
    if (module && PyModule_AddObjectRef(module, "EndlessTurn", endless_turn) < 0) Py_CLEAR(module);
    return module;
}

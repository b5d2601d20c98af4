/* One round in each of some fights. `arrays/` does the same in numpy, to the same results.
 *
 * It knows nothing of any game. It follows nodes that `nodes.py` describes, asks that for each thing that it meets
 * for the first time, and remembers the answer. It holds Python's lock only while it asks, so threads can each play
 * some of the fights.
 */

#include "round.h"
#include "memory.h"
#include "swing.h"
#include "choice.h"
#include "turn.h"
#include "pool.h"

/* `kernel.pyi` says what the module's functions take. */

enum { STATUSES, WOUNDS, BANDS, FATES, ENDINGS, ORDER, FIRST_POSITIONS, STANDING, ARE_DOWN, HAVE_BEEN_DOWN, FIRST_TURNS,
       FIGHTERS, TARGETINGS, SLOTS, LAST_BLOWS, LOG_COUNTS, LOG, SWINGS, SWING_TERMS, WEIGHTS, STRENGTHS,
       WORTH_STANDING, WORTH_PER_WOUND, SLOPES, HARM_ROWS, HARM_ROLES, HARM_WOUNDS, HARM_FALLS, HARM_DEALT, LIVE,
       PROGRESS, ARRAYS };

static void *unless_empty(const Py_buffer *array) { return array->len ? array->buf : NULL; }

static int64_t length_of(const Py_buffer *array) { return array->len / array->itemsize; }

static void seat_fighters(Round *round, const Py_buffer *a) {
    int64_t count = length_of(a + FIGHTERS) / (1 + GROUPS), band_count = length_of(a + BANDS) / count;
    round->nobody = round->fighters + count;
    for (int64_t number = 0; number <= count; number++) {
        Fighter *who = round->fighters + number;
        int64_t cell = number * round->size;
        who->number = number, who->bit = (int64_t)1 << number, who->side = !(round->heroes & who->bit);
        who->statuses = (int32_t *)a[STATUSES].buf + cell;
        if (number == count) break; /* Nobody's status says that it has fallen, so no more of it is read. */
        const int64_t *given = (int64_t *)a[FIGHTERS].buf + number * (1 + GROUPS);
        who->limit = given[0], memcpy(who->groups, given + 1, sizeof who->groups);
        who->wounds = (int16_t *)a[WOUNDS].buf + cell, who->fates = (int8_t *)a[FATES].buf + cell;
        who->bands = (int16_t *)a[BANDS].buf + number * band_count;
        if (a[LAST_BLOWS].len) who->last_blows = (int32_t *)a[LAST_BLOWS].buf + 2 * cell;
        if (!round->swings) continue;
        who->worth_standing = ((int32_t *)a[WORTH_STANDING].buf)[number];
        who->worth_per_wound = ((int32_t *)a[WORTH_PER_WOUND].buf)[number];
        who->slopes = (int16_t *)a[SLOPES].buf + who->side * length_of(a + SLOPES) / 2;
        if (a[SWING_TERMS].len) who->terms = (int64_t *)a[SWING_TERMS].buf + TERMS * cell;
        else memcpy(who->weights, (int64_t *)a[WEIGHTS].buf + TERMS * number, sizeof who->weights);
    }
}

static void point_at(Round *round, const Py_buffer *a) {
    round->endings = a[ENDINGS].buf, round->size = length_of(a + ENDINGS);
    round->live = a[LIVE].buf, round->live_count = length_of(a + LIVE), round->progress = a[PROGRESS].buf;
    round->standing = a[STANDING].buf, round->down = a[ARE_DOWN].buf, round->have_been_down = a[HAVE_BEEN_DOWN].buf;
    round->mask_bytes = a[STANDING].itemsize, round->targetings = a[TARGETINGS].buf;
    round->slots = a[SLOTS].buf, round->slot_count = a[SLOTS].len / (Py_ssize_t)sizeof(Slot);
    round->order = a[ORDER].buf, round->first_positions = unless_empty(a + FIRST_POSITIONS);
    round->first_turns = a[FIRST_TURNS].buf, round->first_turn_count = length_of(a + FIRST_TURNS);
    round->log_counts = a[LOG_COUNTS].buf, round->log = unless_empty(a + LOG);
    round->swings = unless_empty(a + SWINGS), round->strengths = a[STRENGTHS].buf;
    if (round->swings)
        round->harms = (Harms){a[HARM_ROWS].buf, a[HARM_ROLES].buf, a[HARM_WOUNDS].buf, a[HARM_FALLS].buf,
                               a[HARM_DEALT].buf, length_of(a + HARM_ROWS) - 1, a[HARM_FALLS].len / a[HARM_ROLES].len};
    seat_fighters(round, a);
}

static int found_starts(Round *round) {
    int64_t found = 0, count = round->slot_count + round->first_turn_count;
    begin_asking(round);
    for (; found < count; found++) {
        int64_t past_slots = found - round->slot_count;
        int64_t number = past_slots < 0 ? round->slots[found].node : round->first_turns[past_slots];
        if (!(round->starts[found] = node_at(round, number))) break;
    }
    end_asking(round);
    return found == count;
}

static void play(Round *round) {
    Pool *pool = malloc(sizeof *pool);
    if (!pool) PyErr_NoMemory();
    if (pool && (round->starts = zeroed((size_t)(round->slot_count + round->first_turn_count) * sizeof(Node *)))) {
        round->memory->players++;
        round->thread = PyEval_SaveThread();
        if (found_starts(round)) play_fights(round, pool);
        PyEval_RestoreThread(round->thread);
        if (!--round->memory->players) forget_outgrown(round->memory);
    }
    free(pool), free(round->starts);
}

static PyObject *play_round(PyObject *module, PyObject *arguments) {
    Round round = {0};
    Py_buffer buffers[ARRAYS];
    PyObject *memory, *arrays;
    if (!PyArg_ParseTuple(arguments, "O(OOOO)OLLLLLppp", &memory, &round.described, &round.after, &round.updated,
                          &round.seen, &arrays, &round.variants, &round.heroes, &round.arrived, &round.round,
                          &round.most_steps, &round.first_blood, &round.fates_differ, &round.has_cover))
        return NULL;
    int held = 0;
    for (PyObject *array; held < ARRAYS && (array = PyTuple_GetItem(arrays, held)); held++)
        if (PyObject_GetBuffer(array, buffers + held, PyBUF_CONTIG) < 0) break;
    if (held == ARRAYS && (round.memory = PyCapsule_GetPointer(memory, NULL))) {
        point_at(&round, buffers);
        play(&round);
    }
    while (held) PyBuffer_Release(buffers + --held);
    return PyErr_Occurred() ? NULL : PyLong_FromLongLong(round.turns);
}

static void dropped(PyObject *capsule) { forget(PyCapsule_GetPointer(capsule, NULL)); }

static PyObject *new_memory(PyObject *module, PyObject *nothing) {
    Memory *memory = zeroed(sizeof *memory);
    if (!memory) return NULL;
    memory->lock = PyThread_allocate_lock(), memory->claiming = PyThread_allocate_lock();
    PyObject *capsule = memory->lock && memory->claiming ? PyCapsule_New(memory, NULL, dropped) : PyErr_NoMemory();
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

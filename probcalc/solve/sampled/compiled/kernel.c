/* One round in each of some fights. `arrays/` does the same in numpy, to the same results.
 *
 * It knows nothing of any game. It follows nodes that `nodes.py` describes, asks that for each thing that it meets
 * for the first time, and remembers the answer. It holds Python's lock only while it asks, so threads can each play
 * some of the fights.
 */

#include "round.h"
#include "memory.h"
#include "swing.h"
#include "turn.h"
#include "pool.h"

/* `kernel.pyi` says what the module's functions take. */

enum { STATUSES, WOUNDS, BANDS, FATES, ENDINGS, ORDER, FIRST_POSITIONS, STANDING, ARE_DOWN, HAVE_BEEN_DOWN, FIRST_TURNS,
       FIGHTERS, TARGETINGS, SLOTS, LAST_BLOWS, LOG_COUNTS, LOG, SWINGS, SWING_TERMS, WEIGHTS, STRENGTHS, WORTH_STANDING,
       WORTH_PER_WOUND, SLOPES, HARM_ROWS, HARM_ROLES, HARM_WOUNDS, HARM_FALLS, HARM_DEALT, LIVE, PROGRESS, ARRAYS };

static void *unless_empty(const Py_buffer *array) { return array->len ? array->buf : NULL; }

static void point_at(Round *round, const Py_buffer *a) {
    round->statuses = a[STATUSES].buf, round->wounds = a[WOUNDS].buf, round->bands = a[BANDS].buf;
    round->fates = a[FATES].buf, round->endings = a[ENDINGS].buf, round->order = a[ORDER].buf;
    round->standing = a[STANDING].buf, round->fighters = a[FIGHTERS].buf, round->targetings = a[TARGETINGS].buf;
    round->slots = a[SLOTS].buf, round->down = a[ARE_DOWN].buf, round->have_been_down = a[HAVE_BEEN_DOWN].buf;
    round->first_positions = unless_empty(a + FIRST_POSITIONS), round->first_turns = a[FIRST_TURNS].buf;
    round->first_turn_count = a[FIRST_TURNS].len / (Py_ssize_t)sizeof(int64_t), round->progress = a[PROGRESS].buf;
    round->live = a[LIVE].buf, round->live_count = a[LIVE].len / (Py_ssize_t)sizeof(int64_t);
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

static int found_starts(Round *round) {
    int64_t found = 0, count = round->slot_count + round->first_turn_count;
    begin_asking(round);
    for (; found < count; found++) {
        int64_t number = found < round->slot_count ? round->slots[found].node : round->first_turns[found - round->slot_count];
        if (!(round->starts[found] = node_at(round, number))) break;
    }
    end_asking(round);
    return found == count;
}

static void play(Round *round) {
    Pool *pool = malloc(sizeof *pool);
    if (!pool) PyErr_NoMemory();
    if (pool && (round->starts = zeroed((size_t)(round->slot_count + round->first_turn_count) * sizeof(Node *)))) {
        memset(pool->waiting, 0, sizeof pool->waiting);
        pool->playing = 0, pool->fights = pool->last_fight = round->live;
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
        if (PyObject_GetBuffer(array, buffers + held, PyBUF_WRITABLE) < 0) break;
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

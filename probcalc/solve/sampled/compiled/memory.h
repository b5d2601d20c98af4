/* Ask Python for each thing once, and remember it.
 *
 * All threads share one memory. Any may read it at any time, but only the one that `asks` may add to it. To any other,
 * what is not yet there is unknown. Each function gives NULL or -1 for that, and also once an exception is set.
 */

/* What a thread writes before it publishes a pointer or a key is seen by any thread that then fetches that. */
#if defined(__GNUC__)
#define FETCH(type, place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define PUBLISH(type, place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#elif defined(_M_X64) /* There, MSVC gives `volatile` the same meaning. */
#include <intrin.h>
#define FETCH(type, place) (*(type volatile *)&(place))
#define PUBLISH(type, place, value) (*(type volatile *)&(place) = (value))
#else
#error "The kernel needs atomic loads and stores."
#endif

static void begin_asking(Round *round) {
    PyThread_acquire_lock(round->memory->lock, WAIT_LOCK);
    PyEval_RestoreThread(round->thread);
    round->asks = 1;
}

static void end_asking(Round *round) {
    round->asks = 0;
    round->thread = PyEval_SaveThread();
    PyThread_release_lock(round->memory->lock);
}

static int64_t ask(PyObject *method, int64_t first, int64_t second) {
    PyObject *answer = PyObject_CallFunction(method, "LL", (long long)first, (long long)second);
    int64_t found = answer ? PyLong_AsLongLong(answer) : -1;
    Py_XDECREF(answer);
    return found;
}

static void *zeroed(size_t size) {
    void *found = calloc(1, size);
    return found ? found : PyErr_NoMemory();
}

/* ---- Memos ---- */

static struct { size_t last, count; Table *outgrown; Entry entries[1]; } empty_table;

/* The entry with this key, or else the empty one where it would go. Statuses are numbered as they are met, so the
 * commonest have low keys, and a first place that goes by the low bits keeps those apart. */
static inline Entry *place_of(Table *table, uint64_t key, uint64_t *found) {
    size_t place = (size_t)key & table->last;
    while ((*found = FETCH(uint64_t, table->entries[place].key)) != key && *found)
        place = (place + (size_t)(key * GAMMA >> 40 | 1)) & table->last;
    return &table->entries[place];
}

/* Nearly all that is looked up is in its first place. */
INLINE const Entry *at_first_place(Memo *memo, int64_t argument) {
    Table *table = FETCH(Table *, memo->table);
    uint64_t key = (uint64_t)argument + 1;
    Entry *entry = &table->entries[(size_t)key & table->last];
    return FETCH(uint64_t, entry->key) == key ? entry : NULL;
}

static const Entry *recalled(Memo *memo, int64_t argument) {
    uint64_t found;
    Entry *entry = place_of(FETCH(Table *, memo->table), (uint64_t)argument + 1, &found);
    return found ? entry : NULL;
}

static void put(Table *table, Entry entry) {
    uint64_t found;
    Entry *place = place_of(table, entry.key, &found);
    place->value = entry.value;
    PUBLISH(uint64_t, place->key, entry.key);
    table->count++;
}

static int keep(Memory *memory, Memo *memo, int64_t argument, intptr_t value) {
    Table *table = memo->table;
    if (3 * (table->count + 1) > table->last + 1) {
        size_t size = table->count ? 2 * (table->last + 1) : 4;
        Table *larger = zeroed(sizeof(Table) + size * sizeof(Entry));
        if (!larger) return -1;
        larger->last = size - 1;
        for (int is_high = 0; is_high < 2; is_high++)
            for (Entry *entry = table->entries; entry <= table->entries + table->last; entry++)
                if (entry->key && (entry->key >= size) == is_high) put(larger, *entry);
        if (table->count) table->outgrown = memory->outgrown, memory->outgrown = table;
        PUBLISH(Table *, memo->table, table = larger);
    }
    put(table, (Entry){(uint64_t)argument + 1, value});
    return 0;
}

/* ---- Nodes, updates and aspects, by number ---- */

static void **place_on(Shelf *shelf, int64_t number) {
    if (number < 0) return NULL;
    if ((size_t)number >= shelf->room) {
        size_t room = 2 * (size_t)number + 64;
        void **items = realloc(shelf->items, room * sizeof *items);
        if (!items) return (void **)PyErr_NoMemory();
        memset(items + shelf->room, 0, (room - shelf->room) * sizeof *items);
        *shelf = (Shelf){items, room};
    }
    return shelf->items + number;
}

static Memo *memo_at(Shelf *shelf, int64_t number) {
    void **place = place_on(shelf, number);
    if (place && !*place && (*place = zeroed(sizeof(Memo)))) *(Memo *)*place = (Memo){number, (Table *)&empty_table};
    return place ? *place : NULL;
}

static Node *node_at(Round *round, int64_t number);

static int linked(Round *round, Node *node) {
    Reading *reading = (Reading *)node->details;
    Roll *roll = (Roll *)node->details;
    Changes *changes = (Changes *)node->details;
    if (node->operation == READ_ASPECT)
        return !!(reading->aspect.memo = memo_at(&round->memory->aspects, reading->aspect.number));
    if (node->operation == ROLL) return !!(roll->chance.node = node_at(round, roll->chance.number));
    for (int64_t n = 0; node->operation == APPLY && n < changes->count; n++) {
        Link *update = &changes->each[n].update;
        if (!(update->memo = memo_at(&round->memory->updates, update->number))) return 0;
    }
    return 1;
}

static Node *described(Round *round, int64_t number) {
    PyObject *record = PyObject_CallFunction(round->described, "L", (long long)number);
    char *bytes;
    Py_ssize_t length;
    Node *node = NULL;
    if (record && PyBytes_AsStringAndSize(record, &bytes, &length) == 0) {
        int64_t exits;
        memcpy(&exits, bytes, sizeof exits);
        size_t size = offsetof(Node, exits) + (size_t)length;
        if ((node = zeroed(size + (size_t)exits * sizeof(Node *)))) {
            memcpy((char *)node + offsetof(Node, exits), bytes, (size_t)length);
            node->after = (Memo){number, (Table *)&empty_table};
            node->next = (Node **)((char *)node + size);
            if (!linked(round, node)) free(node), node = NULL;
        }
    }
    Py_XDECREF(record);
    return node;
}

static Node *node_at(Round *round, int64_t number) {
    void **place = place_on(&round->memory->nodes, number);
    if (!place || *place) return place ? *place : NULL;
    Node *node = described(round, number); /* It can move the shelf. */
    return round->memory->nodes.items[number] = node;
}

/* ---- What a step needs ---- */

static Node *learn_exit(Round *round, Turn *turn, int64_t exit) {
    if (!round->asks) return turn->exit = exit, NULL;
    Node *found = node_at(round, ask(round->after, turn->node->after.number, exit));
    PUBLISH(Node *, turn->node->next[exit], found);
    return found;
}

INLINE Node *after_exit(Round *round, Turn *turn, int64_t exit) {
    Node *found = FETCH(Node *, turn->node->next[exit]);
    return found ? found : learn_exit(round, turn, exit);
}

static Py_NO_INLINE Node *learn_value(Round *round, Node *node, int64_t value) {
    const Entry *entry = recalled(&node->after, value);
    if (entry || !round->asks) return entry ? (Node *)entry->value : NULL;
    Node *found = node_at(round, ask(round->after, node->after.number, value));
    return found && keep(round->memory, &node->after, value, (intptr_t)found) == 0 ? found : NULL;
}

INLINE Node *after_value(Round *round, Node *node, int64_t value) {
    const Entry *entry = at_first_place(&node->after, value);
    return entry ? (Node *)entry->value : learn_value(round, node, value);
}

static Py_NO_INLINE int64_t learn_of_status(Round *round, Memo *memo, PyObject *method, int64_t status) {
    const Entry *entry = recalled(memo, status);
    if (entry || !round->asks) return entry ? entry->value : -1;
    int64_t found = ask(method, memo->number, status);
    return found >= 0 && keep(round->memory, memo, status, (intptr_t)found) == 0 ? found : -1;
}

/* What a method gives for a status, and an update or an aspect. */
INLINE int64_t of_status(Round *round, Memo *memo, PyObject *method, int64_t status) {
    const Entry *entry = at_first_place(memo, status);
    return entry ? entry->value : learn_of_status(round, memo, method, status);
}

/* ---- Forgetting ---- */

static void forget_outgrown(Memory *memory) {
    for (Table *table; (table = memory->outgrown); free(table)) memory->outgrown = table->outgrown;
}

/* A node begins with a memo, so it is freed as one. */
static void clear(Shelf *shelf) {
    for (size_t number = 0; number < shelf->room; number++) {
        Memo *memo = shelf->items[number];
        if (memo && memo->table->count) free(memo->table);
        free(memo);
    }
    free(shelf->items);
}

static void forget(Memory *memory) {
    clear(&memory->nodes), clear(&memory->updates), clear(&memory->aspects);
    forget_outgrown(memory);
    if (memory->lock) PyThread_free_lock(memory->lock);
    if (memory->claiming) PyThread_free_lock(memory->claiming);
    free(memory);
}

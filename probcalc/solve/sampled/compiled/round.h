/* What the kernel is given for a round, and the shape of the nodes that `nodes.py` describes. */

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* These follow `model/steps`, `model/tables`, `model/common`, `luck`, `control/swings` and `nodes`. */
enum { ACTOR, ROLES = 5 };
enum { OWN_SIDE, ENEMY_SIDE, COVER, SCREEN, GROUPS };
enum { DOWN, LAST_OUT = 2 };
enum { FLEES = 2 };
enum { READ_STATUS, READ_WOUNDS, READ_ROUND, READ_COUNT, READ_ASPECT, CHOOSE, ROLL, APPLY, END, ROUND_OVER };
enum { ALLIES, ALLIES_DOWN, ENEMIES, TARGETS, MELEE_TARGETS, MASK };
enum { TARGETING, FIRST, NEXT, MOST_WOUNDED };
enum { FIRST_TARGET, WEAKEST_TARGET, RANDOM_TARGET };
enum { DRAW_BITS = 43, GUIDE_BITS = 8, PROSPECT_BITS = 2 };
enum { GRADE_BITS = 8, GRADES = 1 << GRADE_BITS, STRENGTH_BITS = 20, LEVEL_BITS = 6, TERMS = 4, LOGGED_ROLLS = 4 };
static const int64_t MOST_SWING = (int64_t)2 << 40;
enum { BATCH = 256 }; /* fights that are played together */
static const uint64_t GAMMA = 0x9E3779B97F4A7C15u;

typedef struct { int64_t role, pick, among, mask, skip; } Choice;
typedef struct { int64_t role, update, wounds, bleeds, goes_down; } Change;
typedef struct { int64_t count; Change each[]; } Changes;
/* `guide` has the first outcome that a draw with those high bits can pick. */
typedef struct { int64_t guide[1 << GUIDE_BITS], thresholds[]; } Chance;
typedef struct { int64_t limit, groups[GROUPS]; } Fighter;
typedef struct { int64_t preferred, pick; } Targeting;
typedef struct { int64_t who, stream, node; } Slot;
typedef struct { int32_t chance, grade, wounds[ROLES]; } Logged;
typedef struct { int32_t *rows, *roles, *wounds, *falls, *dealt; int64_t last_chance, width; } Harms;

typedef struct Node {
    int64_t number;
    struct Node **next; /* by exit, where known */
    int64_t exits, operation, details[];
} Node;

/* A hash table with linear probing. No key is 0, which marks an empty place. */
typedef struct { uint64_t key; intptr_t value; } Entry;
typedef struct { Entry *entries; size_t count; int bits; } Table;

typedef struct {
    Node **nodes; /* by number, where known */
    size_t room;
    Table readings, updates, aspects;
} Memory;

typedef struct {
    Memory *memory;
    PyObject *described, *after, *updated, *seen; /* the methods of `Nodes` */
    PyThreadState *thread;
    /* As in `Fights`. */
    int32_t *statuses, *last_blows;
    int16_t *wounds, *bands;
    int8_t *fates, *endings, *order, *first_positions;
    char *standing, *down, *have_been_down;
    int64_t *first_turns;
    Fighter *fighters;
    Targeting *targetings;
    Slot *slots;
    /* As in `RollLog` and `Swings`, or NULL if the fights have none. */
    int8_t *log_counts;
    Logged *log;
    int64_t *swings, *terms, *weights;
    int32_t *strengths, *worth_standing, *worth_per_wound;
    int16_t *slopes;
    Harms harms;
    long long turns, size, mask_bytes, nobody, slot_count, band_count, variants, heroes, arrived, round, most_steps;
    int first_blood, fates_differ, has_cover;
} Round;

/* A turn, with the masks of its fight. */
typedef struct {
    Node *node;
    uint64_t key;
    int64_t fight, position, place, steps, standing, down, have_been_down, swing, who[ROLES];
    int32_t strengths[2];
} Turn;

static Node turn_over = {.operation = END}, round_over = {.operation = ROUND_OVER};

static PyObject *endless_turn;

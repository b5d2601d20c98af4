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
enum { MOST_FIGHTERS = 62 }; /* that a mask has room for */
enum { OWN_SIDE, ENEMY_SIDE, COVER, SCREEN, GROUPS };
enum { DOWN, LAST_OUT = 2 };
enum { FLEES = 2 };
enum { READ_STATUS, READ_WOUNDS, READ_ROUND, READ_COUNT, READ_ASPECT, CHOOSE, ROLL, APPLY, END, ROUND_OVER, UNKNOWN };
enum { ALLIES, ALLIES_DOWN, ENEMIES, TARGETS, MELEE_TARGETS, MASK };
enum { TARGETING, FIRST, NEXT, MOST_WOUNDED };
enum { FIRST_TARGET, WEAKEST_TARGET, RANDOM_TARGET };
enum { DRAW_BITS = 43, GUIDE_BITS = 8, PROSPECT_BITS = 2 };
enum { GRADE_BITS = 8, GRADES = 1 << GRADE_BITS, STRENGTH_BITS = 20, LEVEL_BITS = 6, TERMS = 4, LOGGED_ROLLS = 4 };
static const int64_t MOST_SWING = (int64_t)2 << 40;
/* The fights that a thread takes at a time, those that it plays at once, and those with the ones that wait to ask. */
enum { CLAIM = 512, ACTIVE = 256, POOL = 2048 };
#define INLINE static inline Py_ALWAYS_INLINE
static const uint64_t GAMMA = 0x9E3779B97F4A7C15u;

/* A hash table with double hashing. No key is 0, which marks an empty place. */
typedef struct { uint64_t key; intptr_t value; } Entry;
typedef struct Table { size_t last, count; struct Table *outgrown; Entry entries[]; } Table;
/* A function of a status or of what was read, as far as it is known. */
typedef struct { int64_t number; Table *table; } Memo;
/* Python gives a number, which is then replaced by what it stands for. */
typedef union { int64_t number; Memo *memo; struct Node *node; } Link;

typedef struct { int64_t role; Link aspect; } Reading;
typedef struct { int64_t role, pick, among, mask, skip; } Choice;
typedef struct { Link chance; int64_t number; } Roll;
typedef struct { int64_t role; Link update; int64_t wounds, bleeds, goes_down; } Change;
typedef struct { int64_t count; Change each[]; } Changes;
/* `guide` has the first outcome that a draw with those high bits can pick. */
typedef struct { int32_t guide[1 << GUIDE_BITS]; int64_t thresholds[]; } Chance;
typedef struct { int64_t preferred, pick; } Targeting;
typedef struct { int64_t who, bit, stream, node; } Slot;
typedef struct { int32_t chance, grade, wounds[ROLES]; } Logged;
typedef struct { int32_t *rows, *roles, *wounds, *falls, *dealt; int64_t last_chance, width; } Harms;

typedef struct Node {
    Memo after;         /* for a reading: the next node, by what was read */
    struct Node **next; /* for any other: the same, by exit */
    int64_t exits, operation, details[];
} Node;

typedef struct { void **items; size_t room; } Shelf; /* by number, where known */

typedef struct {
    PyThread_type_lock lock;     /* held to ask and to remember */
    PyThread_type_lock claiming; /* held to take some of the live fights */
    Shelf nodes, updates, aspects;
    Table *outgrown; /* Another thread may still be reading these. */
    int players;
} Memory;

/* What the threads of one round share. */
typedef struct { volatile int64_t stopped; int64_t claimed; } Progress;

/* One fighter, or nobody. Its cells are by fight. */
typedef struct {
    int32_t *statuses, *last_blows;
    int16_t *wounds;
    int8_t *fates;
    int64_t *terms;
    const int16_t *bands, *slopes;
    int64_t number, bit, side, limit, groups[GROUPS];
    int64_t worth_standing, worth_per_wound, weights[TERMS]; /* as in `Forecast` and `Swings` */
} Fighter;

typedef struct {
    Memory *memory;
    PyObject *described, *after, *updated, *seen; /* the methods of `Nodes` */
    PyThreadState *thread;
    int asks; /* whether it holds the memory's lock and Python's */
    Progress *progress;
    Node **starts; /* by slot, and then those of `first_turns` */
    /* As in `Fights`. */
    int8_t *endings, *order, *first_positions;
    char *standing, *down, *have_been_down;
    int64_t *live, live_count, *first_turns, first_turn_count;
    Targeting *targetings;
    Slot *slots;
    /* As in `RollLog` and `Swings`, or NULL if the fights have none. */
    int8_t *log_counts;
    Logged *log;
    int64_t *swings;
    int32_t *strengths;
    Harms harms;
    long long turns, size, mask_bytes, slot_count, variants, heroes, arrived, round, most_steps;
    int first_blood, fates_differ, has_cover;
    const Fighter *nobody;
    Fighter fighters[MOST_FIGHTERS + 1];
} Round;

/* A turn, with the masks of its fight. */
typedef struct {
    Node *node;
    const Fighter *who[ROLES];
    uint64_t key;
    int64_t fight, position, place, standing, down, have_been_down, swing, strengths[2];
    int64_t exit; /* that it has taken from its node, if it has yet to learn where that leads; otherwise -1 */
} Turn;

static Node turn_over = {.operation = END}, round_over = {.operation = ROUND_OVER};

static PyObject *endless_turn;

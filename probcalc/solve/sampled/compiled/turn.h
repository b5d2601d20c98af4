/* One step of a turn: a reading, a choice, a roll or some changes.
 *
 * A step gives NULL if it needs what is unknown. It has then changed nothing, or else has left the turn's `exit`.
 */

static inline int64_t bit(int64_t who) { return (int64_t)1 << who; }

static inline int64_t counted(int64_t fighters) {
    int64_t count = 0;
    for (; fighters; fighters &= fighters - 1) count++;
    return count;
}

/* A power of two, as a float, has its logarithm in its exponent. */
static inline int64_t lowest(int64_t fighters) {
    double first = (double)(fighters & -fighters);
    int64_t bits;
    memcpy(&bits, &first, sizeof bits);
    return (bits >> 52) - 1023;
}

static inline int64_t draw(Turn *turn) {
    uint64_t key = turn->key + GAMMA;
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9u;
    turn->key = (key ^ key >> 27) * 0x94D049BB133111EBu;
    return (int64_t)(turn->key >> (64 - DRAW_BITS));
}

static inline int64_t cell(const Round *round, const Turn *turn, int64_t who) { return who * round->size + turn->fight; }

static inline int64_t present_in(const Round *round, const Turn *turn) {
    return turn->standing & round->arrived & ~turn->down;
}

/* The one with the fewest wounds left, or else with the most wounds. The first listed wins a tie. */
static inline int64_t worst_hurt(const Round *round, const Turn *turn, int64_t found, int by_wounds_left) {
    int64_t least = INT64_MAX;
    if (!found) return 0;
    for (; found; found &= found - 1) {
        int64_t who = lowest(found);
        int64_t score = by_wounds_left * round->fighters[who].limit - round->wounds[cell(round, turn, who)];
        least = score * 64 + who < least ? score * 64 + who : least;
    }
    return bit(least & 63);
}

static inline int64_t reached(const Round *round, const Turn *turn, const Choice *choice) {
    int64_t present = choice->among == ALLIES_DOWN ? turn->down : present_in(round, turn);
    if (choice->among == MASK) return present & choice->mask;
    int64_t found = present & round->fighters[turn->who[ACTOR]].groups[choice->among < ENEMIES ? OWN_SIDE : ENEMY_SIDE];
    for (int64_t rest = choice->among >= TARGETS && round->has_cover ? found : 0; rest; rest &= rest - 1) {
        const int64_t *groups = round->fighters[lowest(rest)].groups;
        if (present & (groups[COVER] | (choice->among == MELEE_TARGETS ? groups[SCREEN] : 0))) found -= rest & -rest;
    }
    return found;
}

static inline int64_t targeted(const Round *round, Turn *turn, int64_t found) {
    int64_t variant = round->variants ? turn->fight % round->variants : 0;
    const Targeting *targeting = &round->targetings[variant * round->nobody + turn->who[ACTOR]];
    found = found & targeting->preferred ? found & targeting->preferred : found;
    if (targeting->pick == WEAKEST_TARGET) return worst_hurt(round, turn, found, 1);
    if (targeting->pick == RANDOM_TARGET && found & (found - 1))
        for (int64_t skip = draw(turn) * counted(found) >> DRAW_BITS; skip; skip--) found &= found - 1;
    return found;
}

/* The first of these is chosen. */
static inline int64_t candidates(const Round *round, Turn *turn, const Choice *choice) {
    int64_t found = reached(round, turn, choice), last = turn->who[choice->role];
    if (choice->pick == MOST_WOUNDED) found = worst_hurt(round, turn, found, 0);
    for (int64_t roles = choice->skip; roles; roles &= roles - 1) found &= ~bit(turn->who[lowest(roles)]);
    if (choice->pick == NEXT && last != round->nobody) found &= -bit(last + 1);
    return choice->pick == TARGETING ? targeted(round, turn, found) : found;
}

static inline int64_t status_read(const Round *round, const Turn *turn, const Node *node) {
    return round->statuses[cell(round, turn, turn->who[((const Reading *)node->details)->role])];
}

static inline Node *after_status(Round *round, const Turn *turn, Node *node) {
    return after_value(round, node, status_read(round, turn, node));
}

static inline Node *after_aspect(Round *round, const Turn *turn, Node *node) {
    Memo *aspect = ((const Reading *)node->details)->aspect.memo;
    int64_t answer = of_status(round, aspect, round->seen, status_read(round, turn, node));
    return answer < 0 ? NULL : after_value(round, node, answer);
}

/* Wounds, the round or a count. */
static inline Node *after_number(Round *round, const Turn *turn, Node *node) {
    int64_t role = ((const Reading *)node->details)->role, who = turn->who[role], own = cell(round, turn, who);
    if (node->operation == READ_ROUND) return after_value(round, node, round->round);
    if (node->operation == READ_COUNT)
        return after_value(round, node, counted(present_in(round, turn) & round->fighters[turn->who[ACTOR]].groups[role]));
    int64_t band = round->statuses[own] == DOWN ? 0 : round->bands[who * round->band_count + round->wounds[own]];
    return after_value(round, node, band);
}

/* A visit to each of a side is the commonest long run of steps. Those whom it only looks at are passed over here. */
static inline int64_t passed_over(Round *round, Turn *turn, const Choice *choice, int64_t found) {
    Node *look = FETCH(Node *, turn->node->next[1]);
    if (!look || round->asks || (look->operation != READ_ASPECT && look->operation != READ_STATUS)) return found;
    for (; found; found &= found - 1) {
        turn->who[choice->role] = (int8_t)lowest(found);
        Node *next = look->operation == READ_ASPECT ? after_aspect(round, turn, look) : after_status(round, turn, look);
        if (next != turn->node) break;
    }
    return found;
}

static inline Node *after_choice(Round *round, Turn *turn) {
    const Choice *choice = (const Choice *)turn->node->details;
    int64_t found = candidates(round, turn, choice);
    if (choice->pick == NEXT) found = passed_over(round, turn, choice, found);
    turn->who[choice->role] = (int8_t)lowest(found | bit(round->nobody));
    return after_exit(round, turn, found != 0);
}

static inline Node *after_roll(Round *round, Turn *turn) {
    const Roll *roll = (const Roll *)turn->node->details;
    const Chance *chance = (const Chance *)roll->chance.node->details;
    int64_t drawn = draw(turn), outcome = chance->guide[drawn >> (DRAW_BITS - GUIDE_BITS)];
    while (drawn >= chance->thresholds[outcome]) outcome++;
    if (round->log) log_roll(round, turn, roll->number, drawn >> (DRAW_BITS - GRADE_BITS));
    if (round->swings) swing(round, turn, roll->number, drawn >> (DRAW_BITS - GRADE_BITS));
    return after_exit(round, turn, outcome);
}

/* One who stands takes a change. `after` is its new status, with the prospect in the low bits. Gives 1 if it falls. */
static inline int changed(const Round *round, Turn *turn, const Change *change, int64_t after) {
    int64_t who = turn->who[change->role], own = cell(round, turn, who), status = after >> PROSPECT_BITS;
    int64_t limit = round->fighters[who].limit, wounds = round->wounds[own] + change->wounds;
    wounds = wounds < 0 ? 0 : wounds > limit ? limit : wounds;
    int falls = (wounds == limit) | (status <= LAST_OUT);
    if (round->log) log_wounds(round, turn, change->role, change->wounds);
    if (round->swings) weaken(round, turn, who, (falls ? limit : wounds) - round->wounds[own], falls);
    if (falls) {
        int64_t prospect = after & (bit(PROSPECT_BITS) - 1);
        if (round->fates_differ) round->fates[own] = (int8_t)(prospect == FLEES || wounds == limit ? prospect : 0);
        if (round->last_blows) {
            round->last_blows[2 * own] = round->statuses[own];
            round->last_blows[2 * own + 1] = (int32_t)change->update.memo->number;
        }
        status = DOWN;
    }
    round->wounds[own] = (int16_t)wounds;
    round->statuses[own] = (int32_t)status;
    return falls;
}

/* Gives 1 if the turn can go on, and 0 if its actor has fallen or the fight is decided. */
static inline int settled(const Round *round, Turn *turn, int64_t fell, int64_t bled, int64_t turned) {
    turn->standing &= ~fell;
    turn->down = (turn->down ^ turned) & ~fell;
    turn->have_been_down = (turn->have_been_down | turn->down) & ~fell;
    int64_t up = turn->standing & ~turn->down, heroes = round->heroes;
    int ending = 2 * (!(up & heroes) || bled & heroes) + (!(up & ~heroes) || bled & ~heroes);
    round->endings[turn->fight] = (int8_t)ending;
    if (ending) turn->standing = 0;
    return !ending && !(fell & bit(turn->who[ACTOR]));
}

static inline Node *after_changes(Round *round, Turn *turn) {
    const Changes *changes = (const Changes *)turn->node->details;
    int64_t after[ROLES], fell = 0, bled = 0, turned = 0;
    for (int64_t n = 0; n < changes->count; n++) {
        const Change *change = changes->each + n;
        int64_t status = round->statuses[cell(round, turn, turn->who[change->role])];
        if ((after[n] = of_status(round, change->update.memo, round->updated, status)) < 0) return NULL;
    }
    for (int64_t n = 0; n < changes->count; n++) {
        const Change *change = changes->each + n;
        int64_t who = turn->who[change->role];
        if (round->statuses[cell(round, turn, who)] == DOWN) continue;
        bled |= (change->bleeds & round->first_blood) << who;
        if (change->goes_down) turned |= (turn->down ^ -(int64_t)(change->goes_down > 0)) & bit(who);
        fell |= (int64_t)changed(round, turn, change, after[n]) << who;
    }
    int goes_on = !(fell | bled | turned) || settled(round, turn, fell, bled, turned);
    return goes_on && turn->node->exits ? after_exit(round, turn, 0) : &turn_over;
}

/* The first node of the fight's next turn. */
static inline Node *next_turn(Round *round, Turn *turn) {
    int64_t fight = turn->fight, position = turn->position, acting = turn->standing & round->arrived, place;
    do {
        if (position == round->slot_count || !acting) return &round_over;
        place = round->order[position++ * round->size + fight];
    } while (!(acting & bit(round->slots[place].who)));
    const Slot *slot = &round->slots[place];
    memset(turn->who, (int)round->nobody, sizeof turn->who);
    turn->who[ACTOR] = (int8_t)slot->who;
    turn->key = (uint64_t)(round->variants ? fight / round->variants : fight) * GAMMA + (uint64_t)slot->stream;
    turn->position = (int8_t)position, turn->place = (int32_t)place, turn->steps = 0;
    round->turns++;
    if (round->first_turn_count && position - 1 == round->first_positions[fight])
        place += (1 + fight % round->variants) * round->slot_count;
    return round->starts[place];
}

static inline Py_ALWAYS_INLINE Node *after_step(Round *round, Turn *turn, int operation) {
    switch (operation) {
    case READ_STATUS:
        return after_status(round, turn, turn->node);
    case READ_ASPECT:
        return after_aspect(round, turn, turn->node);
    case CHOOSE:
        return after_choice(round, turn);
    case ROLL:
        return after_roll(round, turn);
    case APPLY:
        return after_changes(round, turn);
    case END:
        return next_turn(round, turn);
    default:
        return after_number(round, turn, turn->node);
    }
}

/* One step of a turn: a reading, a choice, a roll or some changes. */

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

static inline int64_t chosen(const Round *round, Turn *turn, const Choice *choice) {
    int64_t found = reached(round, turn, choice), last = turn->who[choice->role];
    if (choice->pick == MOST_WOUNDED) found = worst_hurt(round, turn, found, 0);
    for (int64_t roles = choice->skip; roles; roles &= roles - 1) found &= ~bit(turn->who[lowest(roles)]);
    if (choice->pick == NEXT && last != round->nobody) found &= -bit(last + 1);
    if (choice->pick == TARGETING) found = targeted(round, turn, found);
    return lowest(found | bit(round->nobody));
}

static inline int64_t rolled(const Round *round, Turn *turn, const Chance *chance, int64_t number) {
    int64_t drawn = draw(turn), outcome = chance->guide[drawn >> (DRAW_BITS - GUIDE_BITS)];
    if (round->log) log_roll(round, turn, number, drawn >> (DRAW_BITS - GRADE_BITS));
    if (round->swings) swing(round, turn, number, drawn >> (DRAW_BITS - GRADE_BITS));
    while (drawn >= chance->thresholds[outcome]) outcome++;
    return outcome;
}

/* Gives 1 if the turn can go on, and 0 if its actor has fallen or the fight is decided. */
static inline int applied(Round *round, Turn *turn, const Changes *changes) {
    int64_t fell = 0, bled = 0, turned = 0;
    for (const Change *change = changes->each; change < changes->each + changes->count; change++) {
        int64_t who = turn->who[change->role], own = cell(round, turn, who), status = round->statuses[own];
        if (status == DOWN) continue;
        if (change->update) {
            if ((status = updated(round, change->update, status)) < 0) return -1;
            status >>= PROSPECT_BITS;
        }
        int64_t limit = round->fighters[who].limit, wounds = round->wounds[own] + change->wounds;
        wounds = wounds < 0 ? 0 : wounds > limit ? limit : wounds;
        bled |= (change->bleeds & round->first_blood) << who;
        if (change->goes_down) turned |= (turn->down ^ -(int64_t)(change->goes_down > 0)) & bit(who);
        int falls = wounds == limit || status <= LAST_OUT;
        if (round->log) log_wounds(round, turn, change->role, change->wounds);
        if (round->swings) weaken(round, turn, who, (falls ? limit : wounds) - round->wounds[own], falls);
        if (falls) {
            if (round->fates_differ) {
                int64_t prospect = updated(round, 0, status);
                if (prospect < 0) return -1;
                prospect &= bit(PROSPECT_BITS) - 1;
                round->fates[own] = (int8_t)(prospect == FLEES || wounds == limit ? prospect : 0);
            }
            if (round->last_blows) {
                round->last_blows[2 * own] = round->statuses[own];
                round->last_blows[2 * own + 1] = (int32_t)change->update;
            }
            fell |= bit(who);
            status = DOWN;
        }
        round->wounds[own] = (int16_t)wounds;
        round->statuses[own] = (int32_t)status;
    }
    if (!(fell | bled | turned)) return 1;
    turn->standing &= ~fell;
    turn->down = (turn->down ^ turned) & ~fell;
    turn->have_been_down = (turn->have_been_down | turn->down) & ~fell;
    int64_t up = turn->standing & ~turn->down, heroes = round->heroes;
    int ending = 2 * (!(up & heroes) || bled & heroes) + (!(up & ~heroes) || bled & ~heroes);
    round->endings[turn->fight] = (int8_t)ending;
    if (ending) turn->standing = 0;
    return !ending && !(fell & bit(turn->who[ACTOR]));
}

static inline int64_t status_read(const Round *round, const Turn *turn) {
    return round->statuses[cell(round, turn, turn->who[turn->node->details[0]])];
}

static inline int64_t reading(const Round *round, const Turn *turn, const Node *node) {
    int64_t role = node->details[0], who = turn->who[role], present = present_in(round, turn);
    if (node->operation == READ_ROUND) return round->round;
    if (node->operation == READ_COUNT) return counted(present & round->fighters[turn->who[ACTOR]].groups[role]);
    int64_t own = cell(round, turn, who);
    return round->statuses[own] == DOWN ? 0 : round->bands[who * round->band_count + round->wounds[own]];
}

/* The first node of the fight's next turn. */
static inline Node *next_turn(Round *round, Turn *turn) {
    int64_t fight = turn->fight, position = turn->position, place;
    do {
        if (position == round->slot_count || !turn->standing) return &round_over;
        place = round->order[position++ * round->size + fight];
    } while (!(turn->standing & round->arrived & bit(round->slots[place].who)));
    const Slot *slot = &round->slots[place];
    for (int role = 0; role < ROLES; role++) turn->who[role] = role == ACTOR ? slot->who : round->nobody;
    turn->key = (uint64_t)(round->variants ? fight / round->variants : fight) * GAMMA + (uint64_t)slot->stream;
    turn->position = position, turn->place = place * round->size + fight, turn->steps = 0;
    round->turns++;
    if (round->first_turns && position - 1 == round->first_positions[fight])
        return node_at(round, round->first_turns[fight % round->variants * round->slot_count + place]);
    return node_at(round, slot->node);
}

static inline Node *after_step(Round *round, Turn *turn, int operation) {
    Node *node = turn->node, *chance;
    const Choice *choice = (const Choice *)node->details;
    int64_t goes_on, answer;
    if (++turn->steps > round->most_steps) return failed(round, endless_turn);
    switch (operation) {
    case READ_STATUS:
        return after_reading(round, node, status_read(round, turn));
    case READ_ASPECT:
        answer = of_status(round, &round->memory->aspects, round->seen, node->details[1], status_read(round, turn));
        return answer < 0 ? NULL : after_reading(round, node, answer);
    case CHOOSE:
        turn->who[choice->role] = chosen(round, turn, choice);
        return after_exit(round, node, turn->who[choice->role] != round->nobody);
    case ROLL:
        chance = node_at(round, node->details[0]);
        if (!chance) return NULL;
        return after_exit(round, node, rolled(round, turn, (const Chance *)chance->details, node->details[1]));
    case APPLY:
        goes_on = applied(round, turn, (const Changes *)node->details);
        return goes_on < 0 ? NULL : goes_on && node->exits ? after_exit(round, node, 0) : &turn_over;
    case END:
        return next_turn(round, turn);
    default:
        return after_reading(round, node, reading(round, turn, node));
    }
}

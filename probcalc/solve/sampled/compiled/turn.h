/* One step of a turn: a reading, a choice, a roll or some changes.
 *
 * A step gives NULL if it needs what is unknown. It has then changed nothing, or else has left the turn's `exit`.
 */

INLINE int64_t status_read(const Turn *turn, const Node *node) {
    return turn->who[((const Reading *)node->details)->role]->statuses[turn->fight];
}

INLINE Node *after_status(Round *round, const Turn *turn, Node *node) {
    return after_value(round, node, status_read(turn, node));
}

INLINE Node *after_aspect(Round *round, const Turn *turn, Node *node) {
    Memo *aspect = ((const Reading *)node->details)->aspect.memo;
    int64_t answer = of_status(round, aspect, round->seen, status_read(turn, node));
    return answer < 0 ? NULL : after_value(round, node, answer);
}

/* Wounds, the round or a count. */
INLINE Node *after_number(Round *round, const Turn *turn, Node *node, int64_t operation) {
    int64_t role = ((const Reading *)node->details)->role, fight = turn->fight;
    if (operation == READ_ROUND) return after_value(round, node, round->round);
    if (operation == READ_COUNT)
        return after_value(round, node, counted(present_in(round, turn) & turn->who[ACTOR]->groups[role]));
    const Fighter *who = turn->who[role];
    return after_value(round, node, who->statuses[fight] == DOWN ? 0 : who->bands[who->wounds[fight]]);
}

/* A visit to each of a side is the commonest long run of steps. Those whom it only looks at are passed over here. */
static int64_t passed_over(Round *round, Turn *turn, const Choice *choice, int64_t found) {
    Node *look = FETCH(Node *, turn->node->next[1]);
    if (!look || round->asks || (look->operation != READ_ASPECT && look->operation != READ_STATUS)) return found;
    for (; found; found &= found - 1) {
        turn->who[choice->role] = first_of(round, found);
        Node *next = look->operation == READ_ASPECT ? after_aspect(round, turn, look) : after_status(round, turn, look);
        if (next != turn->node) break;
    }
    return found;
}

INLINE Node *after_choice(Round *round, Turn *turn) {
    const Choice *choice = (const Choice *)turn->node->details;
    int64_t found = candidates(round, turn, choice);
    if (choice->pick == NEXT) found = passed_over(round, turn, choice, found);
    turn->who[choice->role] = first_of(round, found | round->nobody->bit);
    return after_exit(round, turn, found != 0);
}

INLINE Node *after_roll(Round *round, Turn *turn) {
    const Roll *roll = (const Roll *)turn->node->details;
    const Chance *chance = (const Chance *)roll->chance.node->details;
    int64_t drawn = draw(turn), outcome = chance->guide[drawn >> (DRAW_BITS - GUIDE_BITS)];
    while (drawn >= chance->thresholds[outcome]) outcome++;
    if (round->swings) swing(round, turn, roll->number, drawn >> (DRAW_BITS - GRADE_BITS));
    else if (round->log) log_roll(round, turn, roll->number, drawn >> (DRAW_BITS - GRADE_BITS));
    return after_exit(round, turn, outcome);
}

/* `after` is the status that a change gives it, with the prospect in the low bits. */
static void fall(const Round *round, Turn *turn, const Change *change, int64_t after) {
    const Fighter *who = turn->who[change->role];
    int64_t fight = turn->fight, left = who->limit - who->wounds[fight], prospect = after & ((1 << PROSPECT_BITS) - 1);
    if (round->fates_differ) who->fates[fight] = (int8_t)(prospect == FLEES || !left ? prospect : 0);
    if (who->last_blows) {
        who->last_blows[2 * fight] = who->statuses[fight];
        who->last_blows[2 * fight + 1] = (int32_t)change->update.memo->number;
    }
    who->statuses[fight] = DOWN;
    turn->strengths[who->side] -= who->worth_standing + who->worth_per_wound * left;
}

/* Gives 1 if the turn can go on, and 0 if its actor has fallen or the fight is decided. */
static int settled(const Round *round, Turn *turn, int64_t fell, int64_t bled, int64_t turned) {
    turn->standing &= ~fell;
    turn->down = (turn->down ^ turned) & ~fell;
    turn->have_been_down = (turn->have_been_down | turn->down) & ~fell;
    int64_t up = turn->standing & ~turn->down, heroes = round->heroes;
    int ending = 2 * (!(up & heroes) || bled & heroes) + (!(up & ~heroes) || bled & ~heroes);
    round->endings[turn->fight] = (int8_t)ending;
    if (ending) turn->standing = 0;
    return !ending && !(fell & turn->who[ACTOR]->bit);
}

INLINE Node *after_changes(Round *round, Turn *turn) {
    const Changes *changes = (const Changes *)turn->node->details;
    const Change *last = changes->each + changes->count;
    int64_t statuses[ROLES], *after = statuses, fight = turn->fight, fell = 0, bled = 0, turned = 0;
    for (const Change *change = changes->each; change < last; change++, after++) {
        int64_t status = turn->who[change->role]->statuses[fight];
        if ((*after = of_status(round, change->update.memo, round->updated, status)) < 0) return NULL;
    }
    after = statuses;
    for (const Change *change = changes->each; change < last; change++, after++) {
        const Fighter *who = turn->who[change->role];
        if (who->statuses[fight] == DOWN) continue;
        if (round->log) log_wounds(round, turn, change);
        if (round->first_blood && change->bleeds) bled |= who->bit;
        if (change->goes_down) turned |= (turn->down ^ -(int64_t)(change->goes_down > 0)) & who->bit;
        int64_t before = who->wounds[fight], wounds = before + change->wounds;
        wounds = wounds < 0 ? 0 : wounds;
        wounds = wounds > who->limit ? who->limit : wounds;
        who->wounds[fight] = (int16_t)wounds;
        turn->strengths[who->side] -= who->worth_per_wound * (wounds - before);
        if (wounds < who->limit && *after >> PROSPECT_BITS > LAST_OUT) {
            who->statuses[fight] = (int32_t)(*after >> PROSPECT_BITS);
        } else {
            fall(round, turn, change, *after);
            fell |= who->bit;
        }
    }
    int goes_on = !(fell | bled | turned) || settled(round, turn, fell, bled, turned);
    return goes_on && turn->node->exits ? after_exit(round, turn, 0) : &turn_over;
}

/* The first node of the fight's next turn. */
INLINE Node *next_turn(Round *round, Turn *turn) {
    int64_t fight = turn->fight, position = turn->position, acting = turn->standing & round->arrived, place;
    do {
        if (position == round->slot_count || !acting) return &round_over;
        place = round->order[position++ * round->size + fight];
    } while (!(acting & round->slots[place].bit));
    const Slot *slot = &round->slots[place];
    for (int role = 0; role < ROLES; role++) turn->who[role] = round->nobody;
    turn->who[ACTOR] = round->fighters + slot->who;
    turn->key = (uint64_t)(round->variants ? fight / round->variants : fight) * GAMMA + (uint64_t)slot->stream;
    turn->position = position, turn->place = place;
    round->turns++;
    if (round->first_turn_count && position - 1 == round->first_positions[fight])
        place += (1 + fight % round->variants) * round->slot_count;
    return round->starts[place];
}

INLINE Node *after_step(Round *round, Turn *turn, int64_t operation) {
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
        return after_number(round, turn, turn->node, operation);
    }
}

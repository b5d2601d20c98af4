/* Who fills a role: `order.candidates`, and the pick among them. */

INLINE int64_t counted(int64_t fighters) {
    int64_t count = 0;
    for (; fighters; fighters &= fighters - 1) count++;
    return count;
}

INLINE const Fighter *first_of(const Round *round, int64_t fighters) {
#if defined(__GNUC__)
    return round->fighters + __builtin_ctzll((unsigned long long)fighters);
#else
    unsigned long first;
    _BitScanForward64(&first, fighters);
    return round->fighters + first;
#endif
}

INLINE int64_t draw(Turn *turn) {
    uint64_t key = turn->key + GAMMA;
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9u;
    turn->key = (key ^ key >> 27) * 0x94D049BB133111EBu;
    return (int64_t)(turn->key >> (64 - DRAW_BITS));
}

INLINE int64_t present_in(const Round *round, const Turn *turn) {
    return turn->standing & round->arrived & ~turn->down;
}

/* The one with the fewest wounds left, or else with the most wounds. The first listed wins a tie. */
INLINE int64_t worst_hurt(const Round *round, const Turn *turn, int64_t found, int by_wounds_left) {
    int64_t least = INT64_MAX;
    if (!(found & (found - 1))) return found;
    for (; found; found &= found - 1) {
        const Fighter *who = first_of(round, found);
        int64_t rank = (by_wounds_left * who->limit - who->wounds[turn->fight]) * 64 + who->number;
        least = rank < least ? rank : least;
    }
    return (int64_t)1 << (least & 63);
}

INLINE int64_t reached(const Round *round, const Turn *turn, const Choice *choice) {
    int64_t present = choice->among == ALLIES_DOWN ? turn->down : present_in(round, turn);
    if (choice->among == MASK) return present & choice->mask;
    int64_t found = present & turn->who[ACTOR]->groups[choice->among < ENEMIES ? OWN_SIDE : ENEMY_SIDE];
    if (!round->has_cover || choice->among < TARGETS) return found;
    for (int64_t rest = found; rest; rest &= rest - 1) {
        const Fighter *who = first_of(round, rest);
        int64_t in_the_way = who->groups[COVER] | (choice->among == MELEE_TARGETS ? who->groups[SCREEN] : 0);
        found -= present & in_the_way ? who->bit : 0;
    }
    return found;
}

INLINE int64_t targeted(const Round *round, Turn *turn, int64_t found) {
    const Targeting *targeting = round->targetings + turn->who[ACTOR]->number;
    if (round->variants) targeting += turn->fight % round->variants * round->nobody->number;
    found = found & targeting->preferred ? found & targeting->preferred : found;
    if (targeting->pick == WEAKEST_TARGET) return worst_hurt(round, turn, found, 1);
    if (targeting->pick == RANDOM_TARGET && found & (found - 1))
        for (int64_t skip = draw(turn) * counted(found) >> DRAW_BITS; skip; skip--) found &= found - 1;
    return found;
}

/* The first of these is chosen. */
INLINE int64_t candidates(const Round *round, Turn *turn, const Choice *choice) {
    int64_t found = reached(round, turn, choice);
    if (choice->pick == MOST_WOUNDED) found = worst_hurt(round, turn, found, 0);
    if (choice->skip)
        for (int role = 0; role < ROLES; role++) found &= ~(turn->who[role]->bit * (choice->skip >> role & 1));
    if (choice->pick == TARGETING) return targeted(round, turn, found);
    const Fighter *last = turn->who[choice->role];
    return choice->pick == NEXT && last != round->nobody ? found & -(2 * last->bit) : found;
}

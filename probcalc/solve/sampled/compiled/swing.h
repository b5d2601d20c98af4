/* Keep the log of rolls and the swings of `control/swings.py`. */

static inline Logged *logged(const Round *round, const Turn *turn, int64_t roll) {
    return round->log + (roll * round->slot_count + turn->place) * round->size + turn->fight;
}

static inline void log_roll(const Round *round, const Turn *turn, int64_t chance, int64_t grade) {
    int8_t *count = round->log_counts + turn->place * round->size + turn->fight;
    if (*count < LOGGED_ROLLS) *logged(round, turn, (*count)++) = (Logged){(int32_t)chance, (int32_t)grade, {0}};
}

static inline void log_wounds(const Round *round, const Turn *turn, int64_t role, int64_t wounds) {
    for (int roll = 0; roll < round->log_counts[turn->place * round->size + turn->fight]; roll++)
        logged(round, turn, roll)->wounds[role] += (int32_t)wounds;
}

static inline int side_of(const Round *round, int64_t who) { return !(round->heroes >> who & 1); }

static inline void swing(const Round *round, Turn *turn, int64_t chance, int64_t grade) {
    const Harms *harms = &round->harms;
    int64_t row = harms->rows[chance < harms->last_chance ? chance : harms->last_chance];
    int64_t who = turn->who[harms->roles[row]], own = who * round->size + turn->fight;
    if (round->statuses[own] == DOWN || llabs(turn->swing) >= MOST_SWING) return;
    int64_t left = round->fighters[who].limit - round->wounds[own], wounds = harms->wounds[row * GRADES + grade];
    left = left < harms->width ? left : harms->width - 1;
    int64_t falls = harms->falls[row * harms->width + left] - GRADES * (wounds >= left);
    int64_t dealt = harms->dealt[row * harms->width + left] - GRADES * (wounds < left ? wounds : left);
    int heroes = turn->strengths[0] >> (STRENGTH_BITS - LEVEL_BITS);
    int foes = turn->strengths[1] >> (STRENGTH_BITS - LEVEL_BITS);
    const int16_t *slopes = round->slopes + 2 * ((side_of(round, who) << LEVEL_BITS | heroes) << LEVEL_BITS | foes);
    int64_t terms[TERMS] = {falls * slopes[0], dealt * slopes[0], falls * slopes[1], dealt * slopes[1]};
    for (int term = 0; term < TERMS; term++) {
        if (round->terms) round->terms[own * TERMS + term] += terms[term];
        else turn->swing += round->weights[who * TERMS + term] * terms[term];
    }
}

/* One who stands loses so many of the wounds that it had left, and may fall. */
static inline void weaken(const Round *round, Turn *turn, int64_t who, int64_t wounds, int falls) {
    int64_t lost = round->worth_per_wound[who] * wounds + round->worth_standing[who] * falls;
    turn->strengths[side_of(round, who)] -= (int32_t)lost;
}

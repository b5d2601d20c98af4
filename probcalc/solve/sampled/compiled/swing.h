/* Keep the log of rolls and the swings of `control/swings.py`. */

static int8_t *log_count(const Round *round, const Turn *turn) {
    return round->log_counts + turn->place * round->size + turn->fight;
}

static Logged *logged(const Round *round, const Turn *turn, int64_t roll) {
    return round->log + (roll * round->slot_count + turn->place) * round->size + turn->fight;
}

static Py_NO_INLINE void log_roll(const Round *round, const Turn *turn, int64_t chance, int64_t grade) {
    int8_t *count = log_count(round, turn);
    if (*count < LOGGED_ROLLS) *logged(round, turn, (*count)++) = (Logged){(int32_t)chance, (int32_t)grade, {0}};
}

static Py_NO_INLINE void log_wounds(const Round *round, const Turn *turn, const Change *change) {
    for (int roll = 0; roll < *log_count(round, turn); roll++)
        logged(round, turn, roll)->wounds[change->role] += (int32_t)change->wounds;
}

INLINE void swing(const Round *round, Turn *turn, int64_t chance, int64_t grade) {
    const Harms *harms = &round->harms;
    int64_t row = harms->rows[chance < harms->last_chance ? chance : harms->last_chance];
    const Fighter *who = turn->who[harms->roles[row]];
    if (who->statuses[turn->fight] == DOWN || turn->swing >= MOST_SWING || turn->swing <= -MOST_SWING) return;
    int64_t left = who->limit - who->wounds[turn->fight], wounds = harms->wounds[row * GRADES + grade];
    left = left < harms->width ? left : harms->width - 1;
    int64_t falls = harms->falls[row * harms->width + left] - GRADES * (wounds >= left);
    int64_t dealt = harms->dealt[row * harms->width + left] - GRADES * (wounds < left ? wounds : left);
    int64_t heroes = turn->strengths[0] >> (STRENGTH_BITS - LEVEL_BITS);
    int64_t foes = turn->strengths[1] >> (STRENGTH_BITS - LEVEL_BITS);
    const int16_t *slopes = who->slopes + 2 * (heroes << LEVEL_BITS | foes);
    if (!who->terms) {
        const int64_t *weights = who->weights;
        turn->swing += slopes[0] * (weights[0] * falls + weights[1] * dealt);
        turn->swing += slopes[1] * (weights[2] * falls + weights[3] * dealt);
        return;
    }
    int64_t *terms = who->terms + turn->fight * TERMS;
    terms[0] += falls * slopes[0], terms[1] += dealt * slopes[0];
    terms[2] += falls * slopes[1], terms[3] += dealt * slopes[1];
}

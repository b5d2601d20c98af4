"""wfrp3's words for its figures, and other programs' words for its symbols."""

from probcalc.systems.vocabulary import LogColumn, Titles, Vocabulary
from probcalc.systems.wfrp3 import dice

VOCABULARY = Vocabulary(
    pool=Titles(
        {"successes": "Net successes", "boons": "Net boons (banes below 0)"},
        {"comet": "Comet", "chaos_star": "Chaos star", "delay": "Delay", "exertion": "Exertion"},
    ),
    attack=Titles(
        {
            "wounds": "Wounds (a miss is 0)",
            "criticals": "Critical wounds",
            "self_wounds": "Wounds to the attacker",
            "fatigue": "Change in the attacker's fatigue",
            "stress": "Change in the attacker's stress",
        },
        {"hit": "Hit", "delay": "Delay"},
    ),
    pool_log=(
        LogColumn("successes", "success successes sucess sucesses succes succ successs hammer hammers"),
        LogColumn("boons", "boon boons eagle eagles"),
        LogColumn(
            "comets",
            "comet comets sigmarscomet sigmarscomets sigmarcomet sigmarcomets sigmar sigmars",
            "count or yes or no",
            may_pass=True,
            rare=True,
        ),
        LogColumn("stars", "star stars chaosstar chaosstars chaos", "count or yes or no", rare=True),
        LogColumn("delay", "delay delays delayed hourglass hourglasses", "once"),
        LogColumn("exertion", "exertion exertions exerted exert fatigue fatigues", "once"),
        LogColumn("challenges", "challenge challenges failure failures fail fails sword swords", cancels="successes"),
        LogColumn("banes", "bane banes skull skulls", cancels="boons"),
        LogColumn("righteous", "righteous righteoussuccess righteoussuccesses", part_of="successes"),
    ),
    attack_log=(
        LogColumn("hit", "hit hits ishit didhit success succeeded successful", "yes or no"),
        LogColumn("wounds", "wounds wound woundsdealt woundsinflicted damage dmg"),
        LogColumn("criticals", "critical criticals crit crits criticalwound criticalwounds", "count or yes or no"),
    ),
    logged_as={"comet": "unspent", "star": "unspent"},
    passes_on=1,
    scales=(tuple(map(dice.stance_name, range(-10, 11))), tuple(dice.DIFFICULTIES)),
)

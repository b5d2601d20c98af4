"""wild-d6's words for its figures, and other programs' words for them."""

from probcalc.systems.vocabulary import LogColumn, Titles, Vocabulary

VOCABULARY = Vocabulary(
    pool=Titles({"successes": "Successes"}, {"exploded": "Exploded", "imploded": "Imploded"}),
    attack=Titles(
        {"damage": "Damage (a miss is 0)"}, {"hit": "Hit", "critical": "Critical", "complication": "Complication"}
    ),
    pool_log=(
        LogColumn("successes", "success successes sucess sucesses succes succ successs hammer hammers"),
        LogColumn("exploded", "exploded explode explodes explosion explosions wildexploded", "once"),
        LogColumn("imploded", "imploded implode implodes implosion implosions wildimploded", "once"),
    ),
    attack_log=(
        LogColumn("hit", "hit hits ishit didhit success succeeded successful", "yes or no"),
        LogColumn("damage", "damage dmg damagedealt wounds"),
        LogColumn("critical", "critical criticals crit crits criticalhit", "yes or no"),
        LogColumn("complication", "complication complications fumble fumbled", "yes or no"),
    ),
    logged_as={},
    passes_on=None,
    scales=(("none", "light", "medium", "heavy"),),
)

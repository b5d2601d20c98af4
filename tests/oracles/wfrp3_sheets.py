"""The built-in wfrp3 gear, cards and rules, and the defaults of a sheet."""

CHARACTERISTICS = ["strength", "toughness", "agility", "intelligence", "willpower", "fellowship"]
PHYSICAL, MENTAL = CHARACTERISTICS[:3], CHARACTERISTICS[3:]
KINDS = {
    "melee": ("strength", "weapon_skill", "fatigue"),
    "ranged": ("agility", "ballistic_skill", "fatigue"),
    "spell": ("intelligence", "spellcraft", "stress"),
}
WEAPONS = {
    "unarmed": {"damage": 3},
    "dagger": {"damage": 4, "critical": 3},
    "quarterstaff": {"damage": 4, "critical": 4},
    "hand-weapon": {"damage": 5, "critical": 3},
    "rapier": {"damage": 5, "critical": 3},
    "morning-star": {"damage": 6, "critical": 3},
    "halberd": {"damage": 6, "critical": 2},
    "lance": {"damage": 6, "critical": 2, "pierce": 1},
    "great-weapon": {"damage": 7, "critical": 2},
    "sling": {"damage": 4, "critical": 3, "ranged": True},
    "shortbow": {"damage": 5, "critical": 3, "ranged": True},
    "javelin": {"damage": 5, "critical": 3, "ranged": True},
    "longbow": {"damage": 5, "critical": 3, "pierce": 1, "ranged": True},
    "crossbow": {"damage": 6, "critical": 3, "ranged": True},
    "pistol": {"damage": 6, "critical": 2, "pierce": 1, "ranged": True},
}
ARMOUR = {"cloth": (0, 1), "robes": (1, 0), "leather": (0, 2), "brigandine": (1, 1), "mail-shirt": (1, 2)}
ARMOUR |= {"chainmail": (0, 3), "scale": (0, 4), "breastplate": (1, 4), "full-plate": (1, 5)}
SHIELDS = {"buckler": (1, 0), "round-shield": (1, 1), "tower-shield": (2, 1)}
BASIC = [{"successes": 1}, {"successes": 3, "damage": 2}]
DART = [{"successes": 1}, {"boons": 2, "pierce": "all"}, {"comets": 1, "criticals": 1}]
CARDS = {
    "melee-strike": {"kind": "melee", "lines": BASIC},
    "ranged-shot": {"kind": "ranged", "lines": BASIC},
    "magic-dart": {"kind": "spell", "base_damage": 3, "lines": [*DART, {"banes": 2, "fatigue": 1, "stress": 1}]},
}
GUARDS = {
    "parry": ("strength", "weapon_skill", ["melee"]),
    "block": ("toughness", "resilience", ["melee", "ranged"]),
    "dodge": ("agility", "coordination", ["melee", "ranged", "spell"]),
}
DEFENCES = {name: {"against": kinds, "misfortune": 1, "trained": skill} for name, (_, skill, kinds) in GUARDS.items()}
DEFENCES |= {f"improved-{name}": {"against": kinds, "challenge": 1} for name, (_, _, kinds) in GUARDS.items()}
RULES = {"opposed": [0, 1, 2, 3, 4], "defence_die": "misfortune", "delay": "best", "henchman_critical": 2}
RULES |= {"fatigue": True, "prefer": "wounds", "comet": "best", "npc_falls": "above"}

RULES |= {"minimum_wound": True, "power": False, "quick_cast": False, "qualities": False, "criticals": "count"}
BUDGETS = ["aggression", "cunning", "expertise"]


def person(name, entry):
    who = dict.fromkeys(CHARACTERISTICS, 3) | {"name": name, "skills": {}, "weapon": "unarmed", "stance": "N"}
    who |= dict.fromkeys(["wounds", "fatigue", "stress", "defence", "soak", "henchmen", "fortune_points"], 0)
    who |= {"spend": 1, "defences": [], "defend": "one"} | entry
    who["armed"] = who["weapon"] != "unarmed"
    if isinstance(who["weapon"], str):
        who["weapon"] = WEAPONS[who["weapon"]]
    for defence, soak in ARMOUR.get(who.get("armour"), (0, 0)), SHIELDS.get(who.get("shield"), (0, 0)):
        who["defence"] += defence
        who["soak"] += soak
    who["npc"] = bool(who.get("npc") or who["henchmen"])
    who.setdefault("wound_threshold", who["toughness"] + 9)
    who.setdefault("start_stance", who["stance"])
    who.setdefault("actions", ["ranged-shot" if who["weapon"].get("ranged") else "melee-strike"])
    return {"arrives": 1, "rank": "front", "opening": [], "conditions": [], "rush": 0} | dict.fromkeys(BUDGETS, 0) | who


def entries(listed):
    """A list of actions or defences, with each name as a table."""
    return [{"use": entry} if isinstance(entry, str) else entry for entry in listed]


def may_use(who, name):
    """Whether it meets the needs of a built-in defence."""
    basic = name.removeprefix("improved-")
    characteristic, skill, _ = GUARDS[basic]
    equipped = {
        "parry": who["armed"] and not who["weapon"].get("ranged"),
        "block": who.get("shield"),
        "dodge": not who.get("encumbered"),
    }[basic]
    able = who[characteristic] >= 3 if name == basic else who[characteristic] >= 4 and who["skills"].get(skill)
    return bool(equipped and able)

"""Between a status and the keys of a state."""

from collections.abc import Sequence
from typing import Any

from probcalc.games.genesys import injuries
from probcalc.games.genesys.combatant import Combatant
from probcalc.games.genesys.fight.status import DROPPED, Posture, Status
from probcalc.games.genesys.state import EMPTY_HANDED, State
from probcalc.plugin import Place, quoted, slug, suggest

_NOBODY = "nobody"


def _among(name: str, known: Sequence[str], what: str, place: Place) -> int:
    if slug(name) not in (slugs := list(map(slug, known))):
        raise place.error(f"{quoted(name)} is not {what}", suggest(name, filter(None, known)))
    return slugs.index(slug(name))


def _weapon(who: Combatant, name: str, place: Place) -> int:
    return _among(name, [own.name for own in who.arms], "one of its weapons", place)


def _injuries(names: Sequence[str] | None, place: Place) -> set[str]:
    known = [name for name in injuries.NAMES if name not in injuries.AT_ONCE]
    return {known[_among(name, known, "an injury with an effect that lasts", place)] for name in names or ()}


def _posture(who: Combatant, posture: Posture, state: State, place: Place) -> Posture:
    in_fight = who.in_fight
    posture = posture._replace(**{key: own for key, own in state.given().items() if key in ("place", "cover", "prone")})
    if posture.place > in_fight.gap:
        cure = f"use 0 to {in_fight.gap}" if in_fight.gap else "leave it out, or give a longer range under [fight]"
        raise (place / "place").error(f"{posture.place} is beyond where the foes began", cure)
    if state.holding is not None:
        is_empty = slug(state.holding) == EMPTY_HANDED
        posture = posture._replace(holding=DROPPED if is_empty else _weapon(who, state.holding, place / "holding"))
    if state.engaged is not None and slug(state.engaged) != _NOBODY:
        if in_fight.all_engaged:
            raise (place / "engaged").error("everyone is engaged in this fight", "leave it out")
        if not who.strikes:
            raise (place / "engaged").error("it has no weapon for melee", "give this key to the one who attacks it")
        posture = posture._replace(facing=1 + _among(state.engaged, in_fight.enemies, "an enemy", place / "engaged"))
    return posture


def with_state(status: Status, state: State, place: Place) -> Status:
    who, ammo = status.who, list(status.ammo)
    if state.strain and not who.takes_strain:
        raise (place / "strain").error("a rival or a minion takes strain as wounds", "add it to wounds")
    if state.stimpacks and not who.stimpacks:
        raise (place / "stimpacks").error("its sheet has none", "give it stimpacks there")
    for name, left in (state.ammo or {}).items():
        if not who.arms[number := _weapon(who, name, place / "ammo")].stats.limited_ammo:
            raise (place / "ammo" / name).error("this weapon never runs out", "give it limited_ammo")
        ammo[number] = left
    hurts = _injuries(state.injuries, place / "injuries") | _injuries(state.effects, place / "effects")
    if hurts and who.sheet.minions:
        raise (place / "injuries").error("a critical only adds to the wounds of minions", "leave it out")
    numbers = ("strain", "criticals", "boosts", "stimpacks", "doses", "exposed")
    return status._replace(
        posture=_posture(who, status.posture, state, place),
        injuries=frozenset(hurts),
        criticals=status.criticals + len(hurts),
        ammo=tuple(ammo),
    )._replace(**{key: own for key, own in state.given().items() if key in numbers})


def injury_keys(who: Combatant, hurts: frozenset[str]) -> dict[str, list[str]]:
    passing = injuries.passing(who.rules.edition)
    names = [name for name in injuries.NAMES if name in hurts]
    return {
        "injuries": [name for name in names if name not in passing],
        "effects": [name for name in names if name in passing],
    }


def state_of(status: Status) -> dict[str, Any]:
    who, posture, in_fight = status.who, status.posture, status.who.in_fight
    keys: dict[str, Any] = {"strain": min(status.strain, who.strain_threshold + 1)} if who.takes_strain else {}
    if not who.sheet.minions and (who.rules.criticals == "table" or status.injuries):
        keys |= {"criticals": status.criticals, **injury_keys(who, status.injuries)}
    keys["boosts"] = status.boosts
    if who.stimpacks:
        keys |= {"stimpacks": status.stimpacks, "doses": status.doses}
    if status.ammo:
        pairs = zip(who.arms, status.ammo, strict=True)
        keys["ammo"] = {slug(own.name): left for own, left in pairs if own.stats.limited_ammo}
    if in_fight.gap:
        keys["place"] = posture.place
    if in_fight.has_seats and who.strikes:
        keys["engaged"] = in_fight.enemies[posture.facing - 1] if posture.facing else _NOBODY
    if any(own.is_held for own in who.arms):
        keys["holding"] = EMPTY_HANDED if posture.holding == DROPPED else who.arms[posture.holding].name
    return keys | {"cover": posture.cover, "prone": posture.prone} | ({"exposed": status.exposed} if who.shoots else {})


def after(status: Status, event: str) -> Status:
    if event == "turn begins":
        return status._replace(exposed=False)
    if event != "turn ends":
        return status
    # One who is stunned makes no check, so what waits for its next check still waits.
    over = injuries.FOR_A_TURN if "stunned" in status.injuries else injuries.FOR_A_TURN | injuries.FOR_A_CHECK
    return status._replace(boosts=0, injuries=status.injuries - over)

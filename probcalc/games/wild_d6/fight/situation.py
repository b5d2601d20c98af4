"""From an individual's state to its status, and back."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from probcalc.errors import Place, suggest
from probcalc.files.definitions import Definitions
from probcalc.files.spelling import slug
from probcalc.games.sides import Member, named
from probcalc.games.situation import Event
from probcalc.games.wild_d6.fight.status import Status, TurnEnds
from probcalc.games.wild_d6.sheet.combatant import Combatant, last_rounds
from probcalc.games.wild_d6.state import CONDITIONS, State

# The keys that are fields of a status as they stand, and those fields.
_FIELDS = {
    key: key for key in ("defending", "helped", "dropped", "tripped", "mounted", "readied", "reacted", "waiting")
}
_FIELDS |= {key: key for key in ("in_cover", "on_high_ground", "mount_wounds")}
_FIELDS |= {"place": "position", "held": "moved"}


def with_conditions(who: Combatant, member: Member, definitions: Definitions) -> Combatant:
    """Those that end with a round are part of the combatant, as its sheet's are."""
    if member.state is None or member.state.conditions is None:
        return who
    place = member.place(definitions) / "conditions"
    return replace(who, conditions=last_rounds(member.state.conditions, place))


def facing(number: int, members: Sequence[Member], seats: Sequence[int], definitions: Definitions) -> int:
    member = members[number]
    if member.state is None or member.state.facing is None:
        return 0
    place = member.place(definitions) / "facing"
    if members[enemy := named(members, member.state.facing, place)].side == member.side:
        raise place.error(f"{members[enemy].name} is on its own side", "name an enemy")
    return seats[enemy]


def _lacks(who: Combatant) -> dict[str, str]:
    """The keys that mean nothing for it, and why."""
    found: dict[str, str] = {}
    if who.in_fight.rear is None:
        found |= dict.fromkeys(("place", "readied", "reacted"), "the fight has no distance")
    if who.sheet.mount is None:
        found["mounted"] = "it has no mount"
    if who.mount is None:
        found["mount_wounds"] = "it has no mount_health"
    if not who.can("hold"):
        found |= dict.fromkeys(("waiting", "held"), "it never holds")
    return found


def with_state(status: Status, state: State, definitions: Definitions, place: Place) -> Status:
    who, given = status.combatant, state.given()
    for key, why in _lacks(who).items():
        if given.get(key):
            raise (place / key).error(why, "remove this")
    status = status._replace(**{field: given[key] for key, field in _FIELDS.items() if key in given})
    if status.mounted and not status.has_mount:
        raise (place / "mounted").error("its mount has fallen", "remove this, or give the mount less damage")
    if (rear := who.in_fight.rear) is not None and (status.position - rear) * who.in_fight.backward > 0:
        raise (place / "place").error(
            f"it can back away only as far as {rear}", "use that, or give the fight more room"
        )
    counted, uses = [slug(name) for name, _ in who.counters], state.uses or {}
    for name in sorted(uses.keys() - counted):
        raise (place / "uses" / name).error("it has no such action with a number of uses", suggest(name, counted))
    inflicted = dict(status.inflicted) | (state.inflicted or {})
    for name in sorted(inflicted.keys() - CONDITIONS):
        raise (place / "inflicted" / name).error("there is no such condition", suggest(name, CONDITIONS))
    return status._replace(
        uses=tuple(uses.get(name, left) for name, left in zip(counted, status.uses, strict=True)),
        inflicted=tuple(sorted((name, turns) for name, turns in inflicted.items() if turns)),
    )


def state_of(status: Status) -> dict[str, Any]:
    who = status.combatant
    lasting = {name: last for name, last in who.conditions.items() if not (name == "prone" and status.stood)}
    found: dict[str, Any] = {
        "conditions": [name if last == math.inf else f"{name}:{last}" for name, last in lasting.items()]
    }
    found |= {key: getattr(status, field) for key, field in _FIELDS.items() if key not in _lacks(who)}
    if who.counters:
        found["uses"] = {slug(name): left for (name, _), left in zip(who.counters, status.uses, strict=True)}
    if status.inflicted:
        found["inflicted"] = dict(status.inflicted)
    return found


def after(status: Status, event: Event, round: int) -> Status:
    if event == "turn begins":
        return status._replace(tripped=False, defending=False, readied=False, reacted=False)
    if event == "turn ends":
        return TurnEnds()(status)
    left = {name: last for name, last in status.combatant.conditions.items() if last > round}
    return status._replace(combatant=replace(status.combatant, conditions=left))

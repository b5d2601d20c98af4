"""A finite Markov chain that runs in laps, and its strongly connected components."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    """One state's steps, as whole weights over `total`. The weight that is missing leaves the chain.

    `marks` are events that a step from here sets off, with their weights over the same total.
    """

    total: int
    steps: Mapping[int, int]
    marks: Mapping[Hashable, int]

    @property
    def leaves(self) -> bool:
        return sum(self.steps.values()) < self.total


@dataclass(frozen=True)
class Chain:
    """State 0 is the start, and no step returns to it.

    No step lowers `ranks`, so only steps within a rank can lie on a cycle. `opens` says which states begin a
    lap. Every step into any other state lowers `left`, the steps that remain in the lap.
    """

    rows: Sequence[Row]
    ranks: Sequence[int]
    opens: Sequence[bool]
    left: Sequence[int]


def components(chain: Chain) -> list[list[int]]:
    """The strongly connected components, sources first."""
    import networkx as nx

    ranks = chain.ranks
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(ranks)))
    graph.add_edges_from(
        (state, target)
        for state, (row, rank) in enumerate(zip(chain.rows, ranks, strict=True))
        for target in row.steps
        if ranks[target] == rank
    )
    # Tarjan's algorithm finishes a component after all that it reaches, which saves a topological sort.
    found = [sorted(members) for members in nx.strongly_connected_components(graph)][::-1]
    return sorted(found, key=lambda members: ranks[members[0]])

"""Where the trials of a simulation wait."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from wodmagic.engines.simulate import Ints

from .tables import END, Tables


class Queues:
    """Trials with their nodes, by the nodes' kind."""

    def __init__(self, tables: Tables, count: int) -> None:
        self.nodes = tables.nodes
        self.waiting: dict[int, int] = {}  # how many
        self.ends = np.zeros(count, np.intp)  # the nodes of those that have stopped
        self._queues: dict[int, tuple[list[Ints], list[Ints]]] = {}

    def longest(self) -> tuple[int, Ints, Ints]:
        """Take it out."""
        kind = max(self.waiting, key=self.waiting.__getitem__)
        del self.waiting[kind]
        trials, nodes = self._queues.pop(kind)
        if len(trials) == 1:
            return kind, trials[0], nodes[0]
        return kind, np.concatenate(trials), np.concatenate(nodes)

    def send(self, trials: Ints, nodes: Ints, possible: Collection[int]) -> None:
        """Each trial to the queue of its node's kind, which is one of those `possible`."""
        if len(possible) == 1:
            self._join(next(iter(possible)), trials, nodes)
            return
        kinds = self.nodes.kind.take(nodes, mode="clip")
        present = kinds.tobytes()  # which is searched much faster than an array
        possible = [kind for kind in possible if kind in present]
        if len(possible) == 1:
            self._join(possible[0], trials, nodes)
            return
        for kind in possible:
            here = (kinds == kind).nonzero()[0]
            self._join(kind, trials[here], nodes[here])

    def _join(self, kind: int, trials: Ints, nodes: Ints) -> None:
        if kind == END:
            self.ends[trials] = nodes
        elif kind in self.waiting:
            self._queues[kind][0].append(trials)
            self._queues[kind][1].append(nodes)
            self.waiting[kind] += len(trials)
        else:
            self._queues[kind], self.waiting[kind] = ([trials], [nodes]), len(trials)

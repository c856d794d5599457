"""Where the chance ends up in a graph of states, loops included, in whole numbers."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from math import gcd, lcm

from wodmagic.core import limits
from wodmagic.core.results.odds import Weights

from .budget import Meter, multiplying

Edges = dict[int, int]  # the weight of each next node
Worth = tuple[int, int]  # a chance or a mean, as a weight and its total

_BITS_SQUARED = 300_000  # to a unit of work, in the long divisions of a common multiple
_LARGE = 10_000  # bits, from which it is worth asking whether the rest can be done
_ENOUGH_TO_JUDGE = 50_000  # work
_LEAST_SHARE = 0.7  # of their pace that later loops keep up


def components(roots: Iterable[int], edges: Mapping[int, Edges]) -> list[list[int]]:
    """Strongly connected components, each after all that it leads to (Tarjan). Nodes not in `edges` are ends."""
    found: list[list[int]] = []
    low: dict[int, int] = {}
    finished: list[int] = []
    done = len(edges) + 1
    for root in roots:
        if root in low or root not in edges:
            continue
        low[root] = len(low)
        trail = [(root, iter(edges[root]), low[root], len(finished))]
        while trail:
            node, onward, number, mark = trail[-1]
            for child in onward:
                if child in low:
                    if low[child] < low[node]:
                        low[node] = low[child]
                elif child in edges:
                    low[child] = len(low)
                    trail.append((child, iter(edges[child]), low[child], len(finished)))
                    break
            else:
                trail.pop()
                finished.append(node)
                if low[node] == number:
                    found.append(finished[mark:])
                    del finished[mark:]
                    for member in found[-1]:
                        low[member] = done
                elif low[node] < low[trail[-1][0]]:
                    low[trail[-1][0]] = low[node]
    return found


def _is_loop(part: list[int], edges: Mapping[int, Edges]) -> bool:
    return len(part) > 1 or part[0] in edges[part[0]]


def _untangle(component: list[int], edges: dict[int, Edges], totals: dict[int, int], meter: Meter) -> None:
    """Rewrite a loop's edges so that each node leads only to later ones or out, with the same chances of each way out.

    A node that nothing leaves loses its edges and becomes an end.
    """
    sources: dict[int, set[int]] = {node: set() for node in component}
    for node in component:
        edges[node] = dict(edges[node])
        for child in edges[node].keys() & sources.keys():
            sources[child].add(node)
    for node in component:
        onward = edges[node]
        totals[node] -= onward.pop(node, 0)
        parents = sources.pop(node)
        if not onward:
            del edges[node]
            continue
        total = totals[node]
        for parent in parents & sources.keys():
            weight = edges[parent].pop(node)
            sizes = totals[parent].bit_length(), total.bit_length()
            meter.spend((len(onward) + len(edges[parent])) * (0.3 + 3 * multiplying(*sizes)))
            through = {child: share * total for child, share in edges[parent].items()}
            for child, share in onward.items():
                through[child] = through.get(child, 0) + weight * share
                if child in sources:
                    sources[child].add(parent)
            common = gcd(totals[parent] * total, *through.values())
            edges[parent] = {child: share // common for child, share in through.items()} if common > 1 else through
            totals[parent] = totals[parent] * total // common


def _untangled(parts: list[list[int]], edges: dict[int, Edges], totals: dict[int, int], meter: Meter) -> list[int]:
    """Take out every loop, and give the nodes in order. The first loops tell how much work the rest will be."""
    order: list[int] = []
    loops = [_is_loop(part, edges) for part in parts]
    whole = sum(len(part) ** 2 for part, loop in zip(parts, loops, strict=True) if loop)
    done, before = 0, meter.spent
    for part, loop in zip(parts, loops, strict=True):
        if loop:
            _untangle(part, edges, totals, meter)
            done += len(part) ** 2
            if meter.spent - before > _ENOUGH_TO_JUDGE:
                meter.expect(_LEAST_SHARE * (meter.spent - before) * (whole - done) / done)
        order += [node for node in reversed(part) if node in edges]
    return order


def _multiplier(
    starts: Edges, order: list[int], edges: Mapping[int, Edges], totals: Mapping[int, int], meter: Meter
) -> int:
    """A number that every division on every path goes into, so that no fraction is ever needed.

    `order` has each node after all that it leads to. Most nodes need the same few large numbers, so those are known
    by their places in `needs`.
    """
    needs = [1]
    need_of: dict[int, int] = {}
    known: dict[tuple[int, frozenset[int | None]], int] = {}
    places = {1: 0}
    foreseen = _LARGE
    for node in order:
        key = totals[node], frozenset(map(need_of.get, edges[node]))
        if key not in known:
            below = [needs[place or 0] for place in key[1]]
            size = max(below).bit_length()
            dividing = sum(each.bit_length() * (size - each.bit_length()) for each in below) / _BITS_SQUARED
            meter.spend(max(len(below) * multiplying(size, size // 8), dividing))
            if size > foreseen:
                meter.expect(_passing_down(size, order, edges, totals))
                foreseen = size * 3 // 2
            need = key[0] * lcm(*below)
            known[key] = places.setdefault(need, len(needs))
            if known[key] == len(needs):
                needs.append(need)
        need_of[node] = known[key]
    return lcm(*(needs[need_of.get(node, 0)] for node in starts))


def _passing_down(bits: int, order: list[int], edges: Mapping[int, Edges], totals: Mapping[int, int]) -> float:
    """The work of handing weights of this size along every edge."""
    return sum((len(edges[node]) + 2) * multiplying(bits, totals[node].bit_length() + 30) for node in order)


def absorb(starts: Edges, edges: Mapping[int, Edges], totals: Mapping[int, int], meter: Meter) -> tuple[Edges, int]:
    """The weight that comes to rest on each end, and the number by which the starts' weights were multiplied."""
    edges, totals = dict(edges), dict(totals)
    order = _untangled(components(starts, edges), edges, totals, meter)
    scale = _multiplier(starts, order, edges, totals, meter)

    meter.spend(_passing_down(scale.bit_length(), order, edges, totals))
    mass = {node: weight * scale for node, weight in starts.items()}
    get = mass.get
    for node in reversed(order):
        share = mass.pop(node, 0) // totals[node]
        for child, weight in edges[node].items():
            mass[child] = get(child, 0) + share * weight
    return {node: weight for node, weight in mass.items() if weight}, scale


def highest(worths: Iterable[Worth]) -> int:
    """The place of the first that no other passes."""
    ahead = iter(worths)
    place, (top, out_of) = 0, next(ahead)
    for at, (weight, total) in enumerate(ahead, 1):
        if weight * out_of > top * total:
            place, top, out_of = at, weight, total
    return place


def _averaged(worths: list[Worth], shares: Iterable[int], total: int) -> Worth:
    scale = lcm(*{out_of for _, out_of in worths})
    parts = zip(worths, shares, strict=True)
    return sum([weight * share * (scale // out_of) for (weight, out_of), share in parts]), scale * total


class Graph:
    """Nodes with the weights of what follows each. One without edges is an end. `ticks` add to a count."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.edges: dict[int, Edges] = {}
        self.totals: dict[int, int] = {}
        self.ticks: dict[int, int] = {}

    def ends(self, roots: Edges) -> Weights:
        """The weight that comes to rest on each node, and the number by which the roots' weights were multiplied."""
        return Weights(*absorb(roots, self.edges, self.totals, self.meter))

    def loops(self, roots: Edges) -> list[list[int]]:
        return [part for part in components(roots, self.edges) if _is_loop(part, self.edges)]

    def worths(self, roots: Edges, choices: Container[int], of_end: Callable[[int], Worth]) -> dict[int, Worth]:
        """What each node is worth, worked backward from the ends. A loop that nothing leaves counts as an end.

        One of the `choices`, which lie on no loop, is worth its best edge. Any other node is worth their average.
        """
        edges, totals = dict(self.edges), dict(self.totals)
        order = _untangled(components(roots, edges), edges, totals, self.meter)
        worths = {node: of_end(node) for node in roots if node not in edges}
        for node in order:
            for child in edges[node]:
                if child not in worths:
                    worths[child] = of_end(child)
            onward = [worths[child] for child in edges[node]]
            sizes = sorted(total.bit_length() for _, total in onward)
            if node in choices:
                self.meter.spend(5 + sum(2 * multiplying(size, sizes[-1]) for size in sizes[:-1]))
                worths[node] = onward[highest(onward)]
            else:
                self.meter.spend(5 + sum(4 * multiplying(size, sizes[-1] - size) for size in sizes))
                worths[node] = _averaged(onward, edges[node].values(), totals[node])
        return worths

    def counts(self, roots: Edges, most: int | None = None) -> Weights:
        """The odds of (count, end). Counts above `most` are left out. So is the tail, where there are loops."""
        edges, totals, ticks = self.edges, self.totals, self.ticks
        endless = bool(self.loops(roots))
        going: dict[int, Edges] = {0: roots}
        total = sum(roots.values())
        waves: list[tuple[dict[tuple[int, int], int], int]] = []
        while going:
            active = [node for mass in going.values() for node in mass if node in edges]
            scale = lcm(*{totals[node] for node in active})
            each = 0.05 + multiplying(total.bit_length(), scale.bit_length())
            self.meter.spend(10 + each * sum([len(edges[node]) + 4 for node in active]))
            ended: dict[tuple[int, int], int] = {}
            after: dict[int, Edges] = {}
            for count, mass in going.items():
                for node, weight in mass.items():
                    if node not in edges:
                        ended[count, node] = weight
                    elif most is None or count + ticks.get(node, 0) <= most:
                        onward = after.setdefault(count + ticks.get(node, 0), {})
                        share = weight * (scale // totals[node])
                        for child, part in edges[node].items():
                            onward[child] = onward.get(child, 0) + share * part
            waves.append((ended, total))
            going, total = after, total * scale
            if endless and sum(sum(mass.values()) for mass in going.values()) * limits.TAIL < total:
                break
        weights: dict[tuple[int, int], int] = {}
        for ended, out_of in waves:
            self.meter.spend((len(ended) + 1) * multiplying(out_of.bit_length(), total.bit_length()))
            scale = total // out_of
            for key, weight in ended.items():
                weights[key] = weights.get(key, 0) + weight * scale
        return Weights(weights, total)

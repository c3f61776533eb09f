"""Growing the net: the rule of Freudenthal, Pine and Gobet (2003), and their edge rules."""

from dataclasses import replace
from math import sqrt
from typing import Any, NamedTuple, get_args

import numpy as np

from mosaic.arrays import Floats, Ints
from mosaic.compiling import compiled
from mosaic.errors import MosaicError
from mosaic.learners.mosaic.net import NEVER, Net
from mosaic.learners.mosaic.settings import Edges, Learning
from mosaic.learners.mosaic.trie import index, slot_of
from mosaic.learners.streams import Purpose, stream

MOST_HEARD = 200_000_000
MOST_NODES = 100_000_000
_NO_EDGE, _RIGHT_EDGE, _BOTH_EDGES = range(len(get_args(Edges)))


class _Rule(NamedTuple):
    """The learning settings, in a form that compiled code can read."""

    edges: int
    saturation: float
    end_bias: float
    phrase_size: float
    marker_size: float
    mark_at_once: bool
    midpoint: float
    slope: float
    distance_power: float
    left_handicap: float


def _rule(settings: Learning) -> _Rule:
    return _Rule(
        get_args(Edges).index(settings.edges),
        float(settings.saturation),
        float(settings.end_bias),
        1.0 + settings.count_preceding,
        float(settings.count_markers),
        settings.mark_at_once,
        float(settings.midpoint),
        float(settings.slope),
        float(settings.distance_power),
        float(settings.left_handicap),
    )


def size_at(net: Net, moment: int, settings: Learning) -> float:
    """The size that drives the 2003 rule: everything stored."""
    rule, depth = _rule(settings), net.depth[: net.nodes_at(moment)]
    return float(
        settings.root_size
        + np.count_nonzero(depth == 1)
        + np.count_nonzero(depth > 1) * rule.phrase_size
        + np.count_nonzero(net.marked <= moment) * rule.marker_size
    )


def learn(net: Net, runs: int, settings: Learning, seed: int, replicate: int = 1) -> Net:
    """The net after `runs` more runs. Stopping and going on gives the same net as not stopping."""
    if net.end + runs * net.run_size > MOST_HEARD:
        raise MosaicError(
            f"{net.runs + runs:,} runs of {net.run_size:,} utterances pass the limit of "
            f"{MOST_HEARD:,} utterances heard. Lower --runs or --sample."
        )
    speech, rule = net.input, _rule(settings)
    nodes, size = len(net.parent), size_at(net, net.end, settings)
    columns = [net.parent, net.word, net.depth, net.born, net.marked]
    word_node = np.zeros(len(speech.vocabulary), np.int32)
    word_node[net.word[net.depth == 1]] = np.flatnonzero(net.depth == 1)
    # How far each start position got last time. Nodes stay, so the walk resumes from there.
    reached = np.zeros(len(speech.words), np.int32)
    stops = np.arange(len(speech.words), dtype=np.int32)
    orders, order = [net.order], np.arange(len(speech), dtype=np.int32)

    for run in range(net.runs + 1, net.runs + runs + 1):
        if net.run_size < len(speech):
            drawn = stream(seed, replicate, Purpose.ORDER, run).choice(
                len(speech), net.run_size, replace=False
            )
            orders.append(order := drawn.astype(np.int32))
        tokens = int(speech.lengths[order].sum())  # each can make one node at most
        if nodes + tokens > MOST_NODES:
            raise MosaicError(f"The net would pass {MOST_NODES:,} nodes. Lower --runs or --sample.")
        if nodes + tokens > len(columns[0]):
            roomier = np.empty((len(columns), nodes * 3 // 2 + 3 * tokens), np.int32)
            roomier[:, :nodes] = [column[:nodes] for column in columns]
            columns = list(roomier)
            slots = index(columns[0], columns[1], nodes).slots
        draws = stream(seed, replicate, Purpose.LEARNING, run).random(tokens)
        nodes, size = _hear(
            (speech.words, speech.offsets, order, draws),
            (slots, word_node, reached, stops),
            (columns[0], columns[1], columns[2], columns[3], columns[4]),
            rule,
            (run - 1, nodes, size),
        )

    parent, word, depth, born, marked = (column[:nodes].copy() for column in columns)
    grown = {"parent": parent, "word": word, "depth": depth, "born": born, "marked": marked}
    return replace(net, runs=net.runs + runs, order=np.concatenate(orders), **grown)  # type: ignore[arg-type]


@compiled
def _hear(
    run: tuple[Ints, Ints, Ints, Floats],
    lookups: tuple[Ints, Ints, Ints, Ints],
    columns: tuple[Ints, Ints, Ints, Ints, Ints],
    rule: _Rule,
    state: tuple[int, int, float],
) -> tuple[int, float]:
    """One run. Returns the number of nodes and the size after it."""
    words, offsets, order, draws = run
    slots, word_node, reached, stops = lookups
    parent, word, depth, born, marked = columns
    runs_done, nodes, size = state
    drawn = 0
    for heard in range(len(order)):
        start, end = offsets[order[heard]], offsets[order[heard] + 1]
        now = runs_done * len(order) + heard + 1
        if rule.edges == _NO_EDGE:
            base = min(1.0, size / rule.saturation)
        else:
            base = edge_base(rule.slope, rule.midpoint, runs_done + heard / len(order))

        for first in range(start, end):
            node, stop = int(reached[first]), int(stops[first])
            if stop == end:  # stored and marked at an earlier hearing
                continue
            while stop < end:
                child = slots[slot_of(slots, parent, word, node, int(words[stop]))]
                if child == 0:
                    break
                node, stop = int(child), stop + 1
            reached[first], stops[first] = node, stop
            if stop == end and marked[node] == NEVER:
                marked[node] = now
                size += rule.marker_size

        known = nodes  # nodes made from here on count from the next utterance
        for first in range(start, end):
            last = int(stops[first])
            if last == end or (last > first and not 0 < word_node[words[last]] < known):
                continue
            length = last - first + 1
            if rule.edges == _NO_EDGE:
                exponent = length - rule.end_bias * (last == end - 1)
            else:
                distance = np.inf
                if first == end - 1 or stops[first + 1] == end:
                    distance = float(end - first)
                if first == start and rule.edges == _BOTH_EDGES:
                    distance = min(distance, length + rule.left_handicap * (length > 1))
                if distance == np.inf:
                    continue
                exponent = distance**rule.distance_power
            drawn += 1
            if not _below_power(draws[drawn - 1], base, exponent):
                continue
            slot = slot_of(slots, parent, word, int(reached[first]), int(words[last]))
            if slots[slot] == 0:
                slots[slot] = nodes
                parent[nodes], word[nodes], depth[nodes] = reached[first], words[last], length
                born[nodes], marked[nodes] = now, NEVER
                if length == 1:
                    word_node[words[last]] = nodes
                size += 1.0 if length == 1 else rule.phrase_size
                nodes += 1
            if rule.mark_at_once and last == end - 1 and marked[slots[slot]] == NEVER:
                marked[slots[slot]] = now
                size += rule.marker_size
    return nodes, size


@compiled
def edge_base(slope: float, midpoint: float, runs: Any) -> Any:
    """The edge rules' chance of learning a word at the edge, after a number of runs or several."""
    return 1 / (1 + np.exp(slope * (midpoint - runs)))


@compiled
def _below_power(draw: float, base: float, exponent: float) -> bool:
    """Whether draw < base ** exponent. Most draws are settled without the costly power."""
    if base == 1:
        return True
    if exponent >= 0.5 and draw >= (base * base if exponent >= 2 else sqrt(base)):
        return False
    return bool(draw < base**exponent)

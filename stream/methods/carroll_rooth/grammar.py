"""The grammar as tables: binary steps for the chart, and the events that carry probabilities.

An event is a rule or the choice of a daughter's head word. Events are grouped into distributions,
which are conditioned on the head word.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from stream.methods.carroll_rooth.chart import NULL_EVENT, Tables
from stream.methods.carroll_rooth.rules import CHOICES, OTHER, ROOT, Rule
from stream.methods.cues import fill_preposition

Terminal = tuple[str, str]
"""A chunk's kind, and its head word if `CHOICES` lists it, or else `OTHER`."""


class Event(NamedTuple):
    """A rule of a family, or the word chosen for one position in that family's rules."""

    distribution: str
    outcome: str

    def __str__(self) -> str:
        return f"{self.distribution}>{self.outcome}"


def create_rule_event(rule: Rule) -> Event:
    return Event(rule.family, rule.name)


def create_choice_event(rule: Rule, daughter: int, terminal: Terminal) -> Event:
    """Return the choice of a daughter's head, given the sisters between it and the parent's."""
    sisters = rule.daughters[daughter : rule.head] or rule.daughters[rule.head + 1 : daughter + 1]
    kind, word = terminal
    # In the finite-state layer, a phrase's head does not depend on the phrase before it.
    family = ".." if rule.family.startswith("..") else rule.family
    return Event(f"{family}:{' '.join(sisters)}", kind if word == OTHER else word)


class Grammar:
    """Requires that a rule's only daughter is a chunk, and that the first of three is the head."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(rules)
        self._heads = _find_possible_heads(self.rules)
        self.terminals = {t: i for i, t in enumerate(sorted(set().union(*self._heads.values())))}
        self.events = {Event("", ""): NULL_EVENT}
        self.weights = [1.0]  # The initial weight of each event.
        self.frames = [""]  # The frame that each event assigns to its head word, if any.
        self._categories: dict[object, int] = {}
        self._choices: list[list[int]] = []
        self._unary: list[tuple[int, int, int]] = []
        self._steps: dict[tuple[int, int, int, int], tuple[int, int]] = {}
        for rule in self.rules:
            self._add_rule(rule)
        self.tables = self._build_tables()

    def _intern_category(self, name: object) -> int:
        return self._categories.setdefault(name, len(self._categories))

    def _intern_event(self, event: Event, weight: float, frame: str) -> int:
        if event not in self.events:
            self.events[event] = len(self.weights)
            self.weights.append(weight)
            self.frames.append(frame)
        return self.events[event]

    def _add_rule(self, rule: Rule) -> None:
        """Binarize `rule` by attaching one sister at a time. The last step carries its event."""
        template = rule.frame if rule.frame in ("pp", "np pp") else ""
        frame = "" if template else rule.frame
        event = self._intern_event(create_rule_event(rule), rule.weight, frame)
        child = self._intern_category(rule.daughters[rule.head])
        sisters = [index for index in range(len(rule.daughters)) if index != rule.head]
        if not sisters:
            self._unary.append((child, self._intern_category(rule.parent), event))
        for index in sisters:
            is_last = index == sisters[-1]
            name = rule.parent if is_last else (rule.parent, rule.daughters[: index + 1])
            parent = self._intern_category(name)
            sister = self._intern_category(rule.daughters[index])
            left, right = (child, sister) if index > rule.head else (sister, child)
            step = (left, right, parent, event if is_last else NULL_EVENT)
            if step not in self._steps:
                choice = self._add_choice_row(rule, index, template if is_last else "")
                self._steps[step] = (index > rule.head, choice)
            child = parent

    def _add_choice_row(self, rule: Rule, daughter: int, template: str) -> int:
        """Add a row that maps each terminal to the event of choosing it."""
        row = [NULL_EVENT] * len(self.terminals)
        heads = sorted(self._heads[rule.daughters[daughter]])
        for terminal in heads if len(heads) > 1 else ():
            event = create_choice_event(rule, daughter, terminal)
            preposition = "" if terminal[1] == OTHER else terminal[1]
            frame = template and fill_preposition(template, preposition)
            row[self.terminals[terminal]] = self._intern_event(event, 1, frame)
        self._choices.append(row)
        return len(self._choices) - 1

    def _build_tables(self) -> Tables:
        leaves = [self._intern_category(kind) for kind, _ in self.terminals]
        size = len(self._categories)
        steps = sorted((*step, *rest) for step, rest in self._steps.items())
        pairs = [left * size + right for left, right, *_ in steps]
        return Tables(
            leaves=np.array(leaves, np.int32),
            unary=np.array(self._unary, np.int32),
            first_step=np.searchsorted(pairs, np.arange(size * size + 1)).astype(np.int32),
            steps=np.array([step[2:] for step in steps], np.int32),
            choices=np.array(self._choices, np.int32),
            category_count=size,
            root=self._intern_category(ROOT),
        )


def _find_possible_heads(rules: list[Rule]) -> dict[str, set[Terminal]]:
    """Return the terminals that can head each category."""
    phrases = {rule.parent for rule in rules}
    heads: dict[str, set[Terminal]] = defaultdict(set)
    for kind in {daughter for rule in rules for daughter in rule.daughters} - phrases:
        heads[kind] = {(kind, word) for word in CHOICES.get(kind, (OTHER,))}
    while incomplete_rules := [r for r in rules if heads[r.daughters[r.head]] - heads[r.parent]]:
        for rule in incomplete_rules:
            heads[rule.parent] |= heads[rule.daughters[rule.head]]
    return heads

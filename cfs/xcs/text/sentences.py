"""XCS rules in words, written and read: "If front is near, then forward predicts -1."."""

import math
from collections.abc import Iterator, Sequence

from animat.cfs.language.notation import Sentence
from animat.cfs.language.rule import Rule
from animat.cfs.language.vocabulary import Interval, narrowed, read_range, read_state, vocabulary_of
from animat.cfs.language.words import Phrases, Words
from animat.cfs.layout import Clause, Field, Layout, Real
from animat.cfs.xcs.population.actions import amounts_of, commanded
from animat.cfs.xcs.text.notation import Parts, parse, payloads


def halves(rule: Rule | str, layout: Layout | None = None) -> Sentence:
    """A rule in words, with the layout's names if there is one, and its prediction if it has one."""
    parts = parse(rule)
    if layout is None:
        clauses = [Clause("the input", parts.condition)] if parts.condition.strip("#") else []
        actions = [f"action {parts.action}"] if parts.action else []
        readings = [Real(f"reading {n + 1}", 0, 1) for n in range(len(parts.intervals))]
        amounts = [Real(f"amount {n + 1} is", 0, 1) for n in range(len(parts.amounts))]
    else:
        layout = layout.unambiguous
        clauses = [c for port, bits in payloads(layout.inputs, parts.condition) for c in port.clauses(bits)]
        orders = payloads(commanded(layout), parts.action)
        actions = [dict(port.fields[0].values).get(bits, f"action {bits}") for port, bits in orders if bits]
        readings, amounts = [real for port in layout.inputs for real in port.reals], amounts_of(layout)
    clauses += _ranges(readings, parts.intervals)
    action = " and ".join(actions + [f"{name} {words}" for name, words in _ranges(amounts, parts.amounts)])
    opening = f"If {' and '.join(map(str, clauses))}, then" if clauses else "Always"
    predicts = isinstance(rule, Rule) and "prediction" in rule.figures and rule.number("prediction", 0)
    ending = "" if predicts is False else f" predicts {predicts:.4g}"
    return Sentence(f"{opening} {action}{ending}.", tuple(clauses), action)


def _ranges(reals: Sequence[Real], intervals: Sequence[Interval]) -> Iterator[Clause]:
    for real, (low, high) in zip(reals, intervals):
        if math.isfinite(low) and math.isfinite(high):
            words = f"{low:g}" if low == high else f"{low:g} to {high:g}"
        elif math.isfinite(low) or math.isfinite(high):
            words = f"at least {low:g}" if math.isfinite(low) else f"at most {high:g}"
        else:
            continue
        yield Clause(real.name, f"{words} {real.unit}".rstrip())


def read_sentence(rule: Rule, layout: Layout) -> Parts:
    words = Words(rule)
    condition, intervals = _read_condition(words, layout)
    parts = Parts(condition, intervals, *_read_action(words, layout.unambiguous))
    words.expect_end()
    return parts


def _read_condition(words: Words, layout: Layout) -> tuple[str, tuple[Interval, ...]]:
    vocabulary, widths = vocabulary_of(layout), [port.width for port in layout.inputs]
    condition = "#" * sum(widths)
    intervals = [(-math.inf, math.inf) for port in layout.inputs for _ in port.reals]
    for _ in words.clauses():
        position, both = words.position, None
        if words.take("the input is"):
            if len(pattern := words.expect_pattern()) != len(condition):
                raise words.refuse(f"the input has {len(condition)} bits, not {len(pattern)}", position)
            both = narrowed(condition, 0, pattern)
        else:
            subject, negated = vocabulary.read_subject(words)
            if subject.port >= len(widths):
                raise words.refuse("XCS has no memory", position)
            if isinstance(subject.part, Field):
                start = sum(widths[: subject.port]) + subject.start
                both = narrowed(condition, start, read_state(words, subject.part, negated))
            elif negated:
                raise words.refuse("'not' cannot come before a range", position)
            else:
                words.expect("is")
                lows, highs = zip(read_range(words, subject.part), intervals[subject.start])
                intervals[subject.start] = max(lows), min(highs)
                both = condition if max(lows) <= min(highs) else None
        if both is None:
            raise words.refuse("this can never match: it contradicts an earlier clause", position)
        condition = both
    return condition, tuple(intervals)


def _read_action(words: Words, layout: Layout) -> tuple[str, tuple[Interval, ...]]:
    """Every effector that takes commands needs one. An amount that is not named may be any."""
    effectors, reals = [port for port in commanded(layout) if port.commands], amounts_of(layout)
    # A command stands for (its effector's number, its bits), and an amount for (its own number, nothing).
    commands = [(name, (n, bits)) for n, port in enumerate(effectors) for bits, name in port.fields[0].values]
    names = Phrases([*commands, *((real.name, (n, "")) for n, real in enumerate(reals))])
    orders, amounts = [""] * len(effectors), [(real.low, real.high) for real in reals]
    while True:
        position = words.position
        found = words.take_any(names)
        if found is None and words.take("action"):
            orders = [words.expect_pattern()]
        else:
            number, bits = found or words.expect_any(names, "this robot has no command")
            if not bits:
                words.take("is")
                low, high = read_range(words, reals[number])
                amounts[number] = (
                    low if math.isfinite(low) else reals[number].low,
                    high if math.isfinite(high) else reals[number].high,
                )
            elif len(orders) != len(effectors) or orders[number]:
                raise words.refuse(f"{effectors[number].name} already has a command", position)
            else:
                orders[number] = bits
        if not words.take("and"):
            break
    for port, bits in zip(effectors, orders):
        if not bits:
            raise words.refuse(f"an XCS rule commands every effector, and {port.name} has no command here")
    return "".join(orders), tuple(amounts)

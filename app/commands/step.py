"""`animat step`: its options. `app/stepping.py` runs the rules."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated

from typer import Option

from animat.app.commands import options
from animat.app.commands.rules import RuleSource, open_rules
from animat.files.errors import InputError

MAX_CYCLES = 100_000


def step(
    file: RuleSource,
    messages: Annotated[
        list[str] | None,
        Option(metavar="BITS,BITS", help="Posted once, for the first cycle. For XCS: one input a cycle."),
    ] = None,
    cycles: Annotated[
        int | None, Option(min=1, max=MAX_CYCLES, help="Left out: until the last message or reward.")
    ] = None,
    post: Annotated[
        list[str] | None, Option(metavar="CYCLE=BITS,BITS", help="Post more messages for a cycle.")
    ] = None,
    reward: Annotated[
        list[str] | None, Option(metavar="CYCLE=R", help="Pay the rules active in a cycle. The first is 1.")
    ] = None,
    readings: Annotated[str, Option(metavar="X,Y", help="The real inputs, for XCS's intervals.")] = "",
    capacity: Annotated[int, Option(help="Places on the list for Holland rules' messages.")] = 32,
    seed: Annotated[int, Option(help="Seed of the auction and of ties.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """Run a rule file by itself, and show each cycle."""
    from animat.app.stepping import holland_cycles, read_number, xcs_cycles

    rules, given = open_rules(file), _items(messages or ())
    rewards: dict[int, float] = {}
    for cycle, amounts in _by_cycle("--reward", reward, cycles):
        rewards[cycle] = rewards.get(cycle, 0) + read_number(amounts, "--reward")
    if rules.kind == "xcs":
        if post:
            raise InputError("XCS has no message list; give its inputs in turn with --messages", "--post")
        reals = [read_number(text, "--readings") for text in _items([readings])]
        shown = xcs_cycles(
            rules, given or [""], reals, rewards, cycles or max([1, len(given), *rewards]), seed
        )
    else:
        if readings:
            raise InputError("Holland's rules read only bits", "--readings")
        posts = {1: given}
        for cycle, more in _by_cycle("--post", post, cycles):
            posts.setdefault(cycle, []).extend(_items([more]))
        shown = holland_cycles(rules, posts, rewards, cycles or max([*posts, *rewards]), capacity, seed)
    if as_json:
        print(json.dumps({"cycles": [cycle.data for cycle in shown]}))
    else:
        print("\n\n".join(f"Cycle {number}\n{cycle.text}" for number, cycle in enumerate(shown, 1)))


def _items(lists: Sequence[str]) -> list[str]:
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


def _by_cycle(option: str, entries: Sequence[str] | None, cycles: int | None) -> Iterator[tuple[int, str]]:
    last = cycles or MAX_CYCLES
    for entry in entries or ():
        cycle, equals, value = (part.strip() for part in entry.partition("="))
        if not (equals and cycle.isdecimal() and len(cycle) < 10 and 1 <= int(cycle) <= last):
            raise InputError(f"{entry!r:.60} should begin with a cycle from 1 to {last:,}, then '='", option)
        yield int(cycle), value

"""Read a sentence, such as "IF front is clear AND not bumped THEN forward", as a classifier."""

import dataclasses

from animat.cfs.holland.notation import MAX_CONDITIONS, Classifier, Condition
from animat.cfs.language.rule import Rule
from animat.cfs.language.vocabulary import narrowed, read_state, vocabulary_of
from animat.cfs.language.words import Words
from animat.cfs.layout import Field, Layout


def read_sentence(rule: Rule, layout: Layout) -> Classifier:
    """It has one condition for each detector, as learned rules do, and then any others that it names."""
    return _Reader(Words(rule), layout).read()


class _Reader:
    def __init__(self, words: Words, layout: Layout) -> None:
        self.words, self.layout, self.vocabulary = words, layout, vocabulary_of(layout)
        self.conditions = [Condition(self.anything_from(port)) for port in range(len(layout.inputs))]
        self.first: int | None = None  # the condition whose message fills each `#` of the action

    def anything_from(self, port: int) -> str:
        return self.layout.tag(port).ljust(self.layout.length, "#")

    def read(self) -> Classifier:
        words = self.words
        for _ in words.clauses():
            self.read_clause()
        action = self.read_action()
        if words.next == "and":
            raise words.refuse("a rule posts one message; write a rule for each action")
        words.expect_end()
        conditions = self.conditions
        if "#" in action and self.first:
            conditions.insert(0, conditions.pop(self.first))
        if not conditions or conditions[0].negated:
            conditions.insert(0, Condition("#" * self.layout.length))
        if len(conditions) > MAX_CONDITIONS:
            raise words.rule.refuse(f"a rule may have at most {MAX_CONDITIONS} conditions")
        return Classifier(tuple(conditions), action)

    def read_clause(self) -> None:
        words = self.words
        if words.take("not ("):
            self.add(Condition(self.read_group(), negated=True))
        elif words.take("no message matches"):
            self.add(Condition(self.read_bits(self.layout.length, "#"), negated=True))
        elif words.take("a message matches"):
            self.add(Condition(self.read_bits(self.layout.length, "#")))
        elif words.take("there is no"):
            self.add(Condition(self.anything_from(self.read_port("message")), negated=True))
        elif words.take("there is some"):
            self.add(Condition(self.anything_from(self.read_port("message"))))
        else:
            self.read_field()

    def add(self, condition: Condition) -> None:
        if self.first is None and not condition.negated:
            self.first = len(self.conditions)
        self.conditions.append(condition)

    def read_field(self) -> None:
        """A detector posts one message, so its clauses share a condition. Memory may hold several."""
        position, (port, start, part) = self.words.position, self.read_pattern_of_field()
        if self.layout.ports[port].role != "input":
            self.add(Condition(narrowed(self.anything_from(port), start, part) or ""))
        elif pattern := narrowed(self.conditions[port].pattern, start, part):
            self.conditions[port] = dataclasses.replace(self.conditions[port], pattern=pattern)
            self.first = port if self.first is None else self.first
        else:
            raise self.words.refuse("this can never match: it contradicts an earlier clause", position)

    def read_group(self) -> str:
        """The clauses inside "NOT (...)", which must be about one message."""
        words, pattern = self.words, "#" * self.layout.length
        while True:
            position, (port, start, part) = words.position, self.read_pattern_of_field()
            if not (tagged := narrowed(pattern, 0, self.layout.tag(port))):
                raise words.refuse("the clauses inside NOT (...) must be about one detector", position)
            if not (both := narrowed(tagged, start, part)):
                raise words.refuse("this contradicts an earlier clause", position)
            pattern = both
            if not words.take("and"):
                words.expect(")")
                return pattern

    def read_pattern_of_field(self) -> tuple[int, int, str]:
        """A clause as its port, the field's place in the message, and the field's pattern."""
        position = self.words.position
        subject, negated = self.vocabulary.read_subject(self.words)
        if not isinstance(subject.part, Field):
            raise self.words.refuse(f"{subject.part.name} is a real, and Holland's rules read bits", position)
        part = read_state(self.words, subject.part, negated)
        return subject.port, self.layout.tag_width + subject.start, part

    def read_action(self) -> str:
        words, layout = self.words, self.layout
        if command := words.take_any(self.vocabulary.commands):
            port, payload = command
        elif words.take("remember"):
            port, payload = len(layout.inputs), self.read_memory()
        elif words.take("post"):
            position, payload = words.position, self.read_bits(layout.length)
            if not (words.take("to") or words.take("as")):
                return payload.ljust(layout.length, "0")
            port = self.read_port()
            if len(payload) != (width := layout.ports[port].width):
                raise words.refuse(
                    f"{layout.ports[port].name} takes {width} bits, not {len(payload)}", position
                )
        else:
            port, payload = words.expect_any(self.vocabulary.commands, "this robot has no command")
        if words.take("from the"):
            self.read_source()
        return (layout.tag(port) + payload).ljust(layout.length, "0")

    def read_memory(self) -> str:
        words, width = self.words, self.layout.length - self.layout.tag_width
        if words.take("the first condition's message"):
            return "#" * width
        if not words.take("the"):
            return self.read_bits(width)
        passed = self.layout.ports[self.read_source()].width
        return "#" * passed + self.read_bits(width - passed) if words.take("marked") else "#" * width

    def read_source(self) -> int:
        """Make the named port's condition the one that is passed through."""
        port = self.read_port("message")
        tag = self.layout.tag(port)
        found = [n for n, c in enumerate(self.conditions) if c.pattern.startswith(tag) and not c.negated]
        if not found:
            self.conditions.append(Condition(self.anything_from(port)))
        self.first = found[0] if found else len(self.conditions) - 1
        return port

    def read_port(self, then: str = "") -> int:
        port = self.words.expect_any(self.vocabulary.ports, "this robot has no port")
        self.words.expect(then)
        return port

    def read_bits(self, most: int, padding: str = "") -> str:
        position, pattern = self.words.position, self.words.expect_pattern()
        if len(pattern) > most:
            raise self.words.refuse(f"this has {len(pattern)} symbols, and at most {most} fit", position)
        return pattern + padding * (most - len(pattern))

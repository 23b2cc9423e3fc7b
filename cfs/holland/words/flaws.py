"""Why a rule can never act on a robot: it cannot match, or nothing would take its message."""

from animat.cfs.holland.notation import Classifier
from animat.cfs.language.vocabulary import impossible_value, overlap
from animat.cfs.layout import Layout, Port, accepts


def flaw_in(classifier: Classifier, layout: Layout) -> str | None:
    if cause := _why_unmatched(classifier, layout):
        return f"this rule can never match: {cause}"
    return _why_unheeded(classifier.action, layout)


def _ports(pattern: str, layout: Layout) -> list[Port]:
    return [port for number, port in enumerate(layout.ports) if accepts(pattern, layout.tag(number))]


def _tags(layout: Layout, *roles: str) -> str:
    ports = enumerate(layout.ports)
    return ", ".join(f"{layout.tag(number)} ({port.name})" for number, port in ports if port.role in roles)


def _why_unmatched(classifier: Classifier, layout: Layout) -> str | None:
    wanted = [condition.pattern for condition in classifier.conditions if not condition.negated]
    for pattern in wanted:
        if all(port.role == "output" for port in _ports(pattern, layout)):
            tags = _tags(layout, "input", "internal")
            return f"no message tagged {pattern[: layout.tag_width]} is there to be read; the tags are {tags}"
    for number, port in enumerate(layout.inputs):
        # A detector always posts exactly one message, which must suit all the conditions with its tag.
        tag = layout.tag(number)
        message = (tag + "#" * port.width).ljust(layout.length, "0")
        for pattern in (pattern for pattern in wanted if pattern.startswith(tag)):
            if "1" in pattern[len(tag) + port.width :]:
                return f"{port.name} has {port.width} bits, and the padding after them is always 0"
            if not (both := overlap(message, pattern)):
                return f"its conditions on {port.name} contradict each other"
            message = both
        if cause := impossible_value(port, message[len(tag) :]):
            return cause
        wanted.append(message)
    for condition in classifier.conditions:
        if condition.negated and any(accepts(condition.pattern, pattern) for pattern in wanted):
            return f"{condition} rules out a message that is always there, or that the rule asks for"
    return None


def _why_unheeded(action: str, layout: Layout) -> str | None:
    tag, payload = action[: layout.tag_width], action[layout.tag_width :]
    if all(port.role == "input" for port in _ports(action, layout)):
        owner = f"the {port.name} detector" if (port := layout.port_of(action)) else "nothing"
        tags = _tags(layout, "output", "internal")
        return f"this rule posts the tag {tag}, which belongs to {owner}; rules post {tags}"
    port = layout.port_of(action)
    if port and port.role == "output":
        values = port.fields[0].values if port.fields else ()
        if not any(accepts(payload, bits) for bits, _ in values):
            known = ", ".join(f"{bits} ({name})" for bits, name in values[:24]) or "none"
            return f"{port.name} has no command {payload[: port.width]}; it has {known}"
    return None

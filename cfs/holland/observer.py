"""The points at which the cycle reports what it does, so that its parts need not know who listens."""

from animat.jit.state import State, virtual

CAUSES = ("bankrupt", "replaced")
BANKRUPT, REPLACED = range(2)
OUTSIDE = -1  # in place of a rule's slot: the reward when it pays, and the tax when it is paid


class Observer(State):
    """Compiled code calls these as plain Python, and only while `listening`. Rules are given by slot."""

    listening: bool

    @virtual
    def began(self) -> None:
        """A cycle starts."""

    @virtual
    def obeyed(self) -> None:
        """The effectors have chosen, and the active rules are known. No strength has moved yet."""

    @virtual
    def rewarded(self, reward: float) -> None:
        """A system that is learning has been given a reward."""

    @virtual
    def settled(self, steps_ago: int, channel: int, passed_back: float) -> None:
        """The partners of a channel have had their shares."""

    @virtual
    def paid(self, payer: int, payee: int, amount: float) -> None:
        """Strength has moved in the textbook's economy."""

    @virtual
    def conceived(self, parent: int, mate: int, point: int) -> None:
        """The draft is a parent's child, and from `point` on a mate's (or NONE). Mutation comes next."""

    @virtual
    def born(self, rule: int) -> None:
        """The draft has joined the rule list."""

    @virtual
    def dying(self, rule: int, cause: int) -> None:
        """A rule is about to leave the rule list."""

"""Remembered mistakes: the inputs at which a command was punished, or began a detour."""

from animat.cfs.bits.strings import bit_at
from animat.cfs.holland.appetite import Appetite
from animat.cfs.holland.bitmaps import find
from animat.cfs.holland.messages import MessageBuffer
from animat.cfs.holland.tags import Tags
from animat.jit.arrays import Ints, Ints2D, Ints3D, ints
from animat.jit.bits import WORD, bit, count_ones, mix
from animat.jit.compiler import jitable
from animat.jit.state import State

PUNISHED, DETOUR = 1, -1
BITS_FOR_A_DIFFERENCE = 7  # two messages are alike if they differ in at most one bit in so many


@jitable
def deed_of(effector: int, command: int) -> int:
    """The two as one positive number."""
    return (effector + 1 << 32) + command


class Mistakes(State):
    """A ring of (inputs, deed) pairs, also sliced by bit so that a rule is tried on 64 of them at once."""

    saved = ("next", "keys", "deeds", "inputs", "ones", "onset", "onset_commands", "onset_counts")

    messages: MessageBuffer
    appetite: Appetite
    room: int
    words: int
    next: int
    keys: Ints  # a hash of each pair; 0 for none
    deeds: Ints  # times PUNISHED or DETOUR; 0 for none
    inputs: Ints3D  # [pair, detector, word]
    ones: Ints3D  # [detector, position]: a bitmap of the pairs whose message has a 1 there
    onset: Ints2D  # the inputs when the present wait began
    onset_commands: Ints
    onset_counts: bool  # nothing since has been punished, or ended the episode

    def __init__(
        self,
        room: int,
        inputs: Ints2D,
        effectors: int,
        length: int,
        messages: MessageBuffer,
        appetite: Appetite,
    ) -> None:
        self.messages, self.appetite, self.room, self.words = messages, appetite, room, -(-room // WORD)
        self.keys, self.deeds = ints(WORD * self.words), ints(WORD * self.words)
        self.inputs, self.ones = ints(room, *inputs.shape), ints(len(inputs), length, self.words)
        self.onset, self.onset_commands = ints(*inputs.shape), ints(effectors)

    def note(self, commands: Ints, reward: float, ended: bool) -> None:
        """Remember what went wrong, and forget it when the same pair goes well. Call it before `appetite`."""
        appetite, inputs = self.appetite, self.messages.bits
        punished = appetite.punished(reward)
        if reward > 0 or punished:
            self.judge(inputs, commands, PUNISHED, punished)
        if reward > 0 and self.onset_counts:
            self.judge(self.onset, self.onset_commands, DETOUR, appetite.detoured())
        if reward > 0 or punished or ended:
            self.onset_counts = False
        elif appetite.wait == 0:
            self.onset_counts = True
            self.copy_inputs(inputs, self.onset)
            for effector in range(len(commands)):
                self.onset_commands[effector] = commands[effector]

    def judge(self, inputs: Ints2D, commands: Ints, kind: int, wrong: bool) -> None:
        for effector in range(len(commands)):
            deed = deed_of(effector, commands[effector])
            key = self.key(inputs, kind * deed)
            known = find(self.keys, self.words, key)
            if known >= 0 and not wrong:
                self.keys[known] = self.deeds[known] = 0
            elif known < 0 and wrong and commands[effector] >= 0:
                self.add(inputs, kind * deed, key)

    def key(self, inputs: Ints2D, deed: int) -> int:
        key = mix(deed)
        for detector in range(len(self.onset)):
            for word in range(inputs.shape[1]):
                key = mix(key ^ inputs[detector, word])
        return key | 1

    def copy_inputs(self, inputs: Ints2D, target: Ints2D) -> None:
        for detector in range(len(target)):
            for word in range(target.shape[1]):
                target[detector, word] = inputs[detector, word]

    def add(self, inputs: Ints2D, deed: int, key: int) -> None:
        pair, ones = self.next, self.ones
        self.keys[pair], self.deeds[pair], self.next = key, deed, (pair + 1) % self.room
        self.copy_inputs(inputs, self.inputs[pair])
        for detector in range(len(ones)):
            for position in range(ones.shape[1]):
                others = ones[detector, position, pair >> 6] & ~bit(pair)
                ones[detector, position, pair >> 6] = others | bit(pair) & -bit_at(inputs, detector, position)

    def agreeing(self, detector: int, position: int, symbol: int, word: int) -> int:
        """One word of the bitmap of pairs that have a 0, or a 1, at a position."""
        return int(self.ones[detector, position, word]) ^ symbol - 1

    def resembles(self, pair: int, margin: int, tags: Tags) -> bool:
        """Whether a pair's inputs are nearly the present ones. In a short message every bit counts."""
        inputs, present, total, alike = self.inputs, self.messages.bits, 0, True
        for detector in range(inputs.shape[1]):
            differing = 0
            for word in range(inputs.shape[2]):
                differing += count_ones(inputs[pair, detector, word] ^ present[detector, word])
            payload = tags.stop_of[present[detector, 0] & tags.mask] - tags.width
            total, alike = total + differing, alike & (BITS_FOR_A_DIFFERENCE * differing <= payload)
        return alike & (total <= margin)

"""The functions behind the single-step benchmark tasks."""

from animat.jit.arrays import Ints2D
from animat.jit.compiler import jitable

# The multiplexer's sizes, and the number of address bits in each.
ADDRESS_BITS = {address + (1 << address): address for address in range(1, 9)}


@jitable
def multiplex(bits: Ints2D, address_bits: int) -> int:
    """The data bit that the leading bits address. The bits are packed in one row, the first in bit 0."""
    address = 0
    for position in range(address_bits):
        address = address << 1 | bits[0, 0] >> position & 1
    position = address_bits + address
    return int(bits[0, position >> 6] >> (position & 63) & 1)


@jitable
def frog_payoff(sensed: float, jump: float) -> float:
    """Wilson's frog: a tent that peaks where the jump is 1 - sensed."""
    reach = sensed + jump
    return reach if reach <= 1 else 2 - reach

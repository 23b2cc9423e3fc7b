"""Tell LLVM which loads and stores cannot touch the same memory, so that it keeps fields in registers.

Slots with different numbers never overlap, nor do slots and arrays, nor arrays of different types.
"""

from typing import Any

from llvmlite import ir


def in_slot(access: Any, slot: int) -> Any:
    return _tag(access, f"slot {slot}")


def in_array(access: Any, dtype: Any) -> Any:
    return _tag(access, f"array of {dtype}")


def _tag(access: Any, region: str) -> Any:
    module, offset = access.module, ir.IntType(64)(0)
    kind = module.add_metadata([region, module.add_metadata(["animat state"]), offset])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, offset]))
    return access

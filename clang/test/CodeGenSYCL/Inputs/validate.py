"""Run spirv-val on a module, after cutting the operands that its grammar lacks.

The grammar gives FuseLoopsInFunction no operand, and LoopCount and
DependencyArray one each. The extensions' texts and the Khronos translator give
them more.
"""

import subprocess
import sys
from array import array
from pathlib import Path

OP_DECORATE, OP_LOOP_CONTROL = 71, 5887
FUSE_LOOPS = 5907
DEPENDENCY_ARRAY, LOOP_COUNT = 0x40000, 0x1000000
WITHOUT_PARAMETER = {0x1, 0x2, 0x4, 0x800000}


def cut(opcode, operands):
    if opcode == OP_DECORATE and operands[1] == FUSE_LOOPS:
        return operands[:2]
    if opcode != OP_LOOP_CONTROL:
        return operands
    mask, *rest = operands
    kept = [mask]
    for bit in (1 << n for n in range(32)):
        if mask & bit and bit not in WITHOUT_PARAMETER:
            kept.append(rest[0])
            del rest[: {DEPENDENCY_ARRAY: 1 + 2 * rest[0], LOOP_COUNT: 6}.get(bit, 1)]
    assert not rest, "a loop control has too many parameters"
    return kept


words = array("I", Path(sys.argv[1]).read_bytes())
result, at = words[:5], 5
while at < len(words):
    size, opcode = divmod(words[at], 1 << 16)
    operands = cut(opcode, words[at + 1 : at + size])
    result.extend([len(operands) + 1 << 16 | opcode, *operands])
    at += size
sys.exit(
    subprocess.run(["spirv-val", "-"], input=result.tobytes(), check=False).returncode
)

"""Run spirv-val on a module, after cutting the operands that its grammar lacks.

The grammar gives FuseLoopsInFunction no operand, and the Khronos translator two.
"""

import subprocess
import sys
from array import array
from pathlib import Path

OP_DECORATE = 71
FUSE_LOOPS = 5907

words = array("I", Path(sys.argv[1]).read_bytes())
result, at = words[:5], 5
while at < len(words):
    size, opcode = divmod(words[at], 1 << 16)
    operands = words[at + 1 : at + size]
    if opcode == OP_DECORATE and operands[1] == FUSE_LOOPS:
        del operands[2:]
    result.extend([len(operands) + 1 << 16 | opcode, *operands])
    at += size
validator = subprocess.run(["spirv-val", "-"], input=result.tobytes(), check=False)
sys.exit(validator.returncode)

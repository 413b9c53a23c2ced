"""A bad pipeline file gives one error that names the culprit, and status 1."""

import random
import subprocess
import sys
from pathlib import Path

CASES = {
    "function(\n  sroa,\n  instcombin\n)": "p:3: unknown pass 'instcombin'; "
    "did you mean 'instcombine'?",
    "globaldce,\nfuncton(\nsroa)": "p:2: unknown pass 'functon'; "
    "did you mean 'function'?",
    "# one\r\n# two\r\npolly-mark-disable": "p:3: unknown pass 'polly-mark-disable'; "
    "did you mean 'polly-mark-disabled'?",
    "function(sroa,\nglobaldce)": "p:2: 'globaldce' is a module pass, "
    "and cannot run directly inside 'function'",
    "function(\nloop(\npolly-mark-finished))": "p:3: 'polly-mark-finished' is a "
    "function pass, and cannot run directly inside 'loop'",
    "sroa,\nglobaldce": "p:2: 'globaldce' is a module pass, "
    "and cannot run at the level of 'sroa'",
    "function(sroa,\nloop(licm))": "p:2: 'licm' must be inside 'loop-mssa'",
    "\nfunction(\nsroa<fast>)": "p:3: in 'sroa<fast>': invalid SROA pass parameter",
    "default<O9>": "p:1: in 'default<O9>': invalid optimization level 'O9'",
    "\npolly-record-options<on>": "p:2: in 'polly-record-options<on>'",
    "\npolly<nothing>": "p:2: in 'polly<nothing>'",
    "globaldce,\nsroa(dce)": "p:2: in 'sroa': invalid use of 'sroa' pass",
    "globaldce,\nfunction(\nsroa": "p:2: the '(' after 'function' is never closed",
    "function(sroa)\n)": "p:2: ')' closes nothing",
    "\nsroa<modify-cfg,dce": "p:2: the '<' after 'sroa' is never closed",
    "sroa\ndce": "p:2: expected ',' before 'dce'",
    "sroa,\n,dce": "p:2: expected a pass before ','",
    "# nothing\n": "p:2: expected a pass",
    "machine-function(machine-cse)": "p:1: 'machine-function' works on machine code",
    "machine-cse": "p:1: 'machine-cse' works on machine code",
    "module(" * 100_000: "p:1: nested more than 64 deep",
    "dce," * 100_000: "p:1: more than 10000 passes",
    " " * (2 << 20): "cannot read pipeline file 'p': larger than 1 MiB",
}

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
(folder / "in.c").write_text("void f(int *a) { while (*a) *a++ = 0; }")


def compile_with(name):
    command = ["clang", "-O2", "-c", "in.c", f"-fpass-pipeline={name}"]
    result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return result.returncode, result.stderr.decode(errors="replace")


def expect(name, message):
    status, errors = compile_with(name)
    passed = status == 1 and f"error: {message}" in errors
    if not passed:
        print(f"wanted {message!r}, but got status {status} and {errors[:400]!r}")
    return passed


results = [
    expect("missing", "cannot read pipeline file 'missing': No such file"),
    expect(".", "cannot read pipeline file '.': not a regular file"),
]
for text, message in CASES.items():
    (folder / "p").write_bytes(text.encode())
    results.append(expect("p", message))

WORDS = ["function", "loop", "cgscc", "dce", "licm", "inline", "default", "O2", "\0"]
generator = random.Random(1)
for _ in range(100):
    text = "".join(generator.choices([*WORDS, *"(((,,,)))<>;#\n "], k=7))
    (folder / "p").write_text(text)
    status, errors = compile_with("p")
    results.append(status == 0 or (status == 1 and "error: p:" in errors))
    if not results[-1]:
        print(f"{text!r} gave status {status} and {errors[:400]!r}")
sys.exit(not all(results))

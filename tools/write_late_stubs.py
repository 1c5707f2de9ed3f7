"""Writes a stub for each function of some shared libraries. See cmake/late_libraries.cmake.

Usage: write_late_stubs.py NM OUTPUT.c LATE_LIBRARY_NAME LIBRARY...
"""

import json
import subprocess
import sys
from pathlib import Path

INTEGER_ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax")  # rax is for variadic calls.
REGISTERS = [
    *(("movaps", f"xmm{number}", 16 * number) for number in range(8)),
    *(("mov", name, 128 + 8 * number) for number, name in enumerate(INTEGER_ARGUMENTS)),
]
ROOM = 184  # For those. With the return address, it keeps the stack aligned.


def functions_of(nm: str, library: str) -> set[str]:
    listing = subprocess.check_output([nm, "--dynamic", "--defined-only", library], text=True)
    rows = (line.split() for line in listing.splitlines())
    names = {name.partition("@")[0] for _, kind, name in rows if kind == "T"}
    return names - {"_init", "_fini"}


def binder(library: str) -> list[str]:
    """Fills the slot at r11 and jumps to its function, with the caller's arguments untouched."""
    return [
        ".text",
        ".Lbind:",
        ".cfi_startproc",
        f"sub ${ROOM}, %rsp",
        f".cfi_adjust_cfa_offset {ROOM}",
        *(f"{move} %{name}, {place}(%rsp)" for move, name, place in REGISTERS),
        "lea .Llibrary(%rip), %rdi",
        "mov %r11, %rsi",
        "call facespan_bind_late",
        "mov %rax, %r11",
        *(f"{move} {place}(%rsp), %{name}" for move, name, place in REGISTERS),
        f"add ${ROOM}, %rsp",
        f".cfi_adjust_cfa_offset -{ROOM}",
        "jmp *%r11",
        ".cfi_endproc",
        f'.Llibrary: .asciz "{library}"',
    ]


def stub(name: str) -> list[str]:
    """In sections of its own, so that the linker drops it if nothing calls it."""
    return [
        f'.section .text.{name}, "ax"',
        f".globl {name}",
        f".hidden {name}",
        f".type {name}, @function",
        f"{name}: jmp *.L{name}(%rip)",
        f"1: lea .L{name}(%rip), %r11",
        "jmp .Lbind",
        f'2: .asciz "{name}"',
        f'.section .data.{name}, "aw"',
        ".balign 8",
        f".L{name}: .quad 1b, 2b",
    ]


if __name__ == "__main__":
    nm, output, late_library, *libraries = sys.argv[1:]
    names = sorted({name for library in libraries for name in functions_of(nm, library)})
    lines = [*binder(late_library), *(line for name in names for line in stub(name)), ".text"]
    text = "\n".join(json.dumps(line + "\n") for line in lines)
    Path(output).write_text(f"__asm__(\n{text});\n")

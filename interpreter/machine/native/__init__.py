"""The native executor: a program's instructions, compiled with llvmlite."""

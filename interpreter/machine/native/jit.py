"""Compiles LLVM text for this processor."""

import ctypes
from functools import cache
from typing import Any

from llvmlite import binding as llvm

_SLOW_DEPOSIT = frozenset({"bdver4", "znver1", "znver2"})
_MOST_OPTIMISED_LINES = 15_000
"""LLVM's passes over loops take time that grows with the square of a function's size."""


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # Some systems do not tell.
        features = ""
    return llvm.get_host_cpu_name(), features


def has_fast_deposit() -> bool:
    """Whether the PDEP instruction exists here, and is not emulated in microcode."""
    name, features = _processor()
    return "+bmi2" in features.split(",") and name not in _SLOW_DEPOSIT


def _quick_passes(with_loops: bool) -> Any:
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    if with_loops:
        passes.add_loop_rotate_pass()
        passes.add_loop_deletion_pass()  # Of those that only told what nobody hears.
        passes.add_loop_unroll_pass()
        passes.add_simplify_cfg_pass()
        passes.add_sroa_pass()  # Unrolling has made indices constant.
        passes.add_jump_threading_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
    return passes


class Compiled:
    """The function `run` of a module. Calling it releases the GIL."""

    def __init__(self, text: str, parameters: list[Any], quick: bool) -> None:
        """`quick` halves the time to compile, and the code runs up to a tenth slower."""
        name, features = _processor()
        target = llvm.Target.from_triple(llvm.get_process_triple())
        effort = 0 if text.count("\n") > _MOST_OPTIMISED_LINES else 1 if quick else 2
        machine = target.create_target_machine(name, features, opt=effort, jit=True)
        module = llvm.parse_assembly(text)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        # Rules have short loops, where vectors cost more than they gain.
        tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
        builder = llvm.create_pass_builder(machine, tuning)
        passes = builder.getModulePassManager() if effort == 2 else _quick_passes(effort == 1)
        passes.run(module, builder)
        self._engine = llvm.create_mcjit_compiler(module, machine)  # Owns the machine code.
        self._engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)
        self.run = prototype(self._engine.get_function_address("run"))

"""Compiles LLVM text for this processor."""

import ctypes
import weakref
from functools import cache
from hashlib import sha256
from typing import Any

from llvmlite import binding as llvm

from ruleplay.machine.native.disk_cache import DiskCache

_KEPT = DiskCache("code")
_SLOW_DEPOSIT = frozenset({"bdver4", "znver1", "znver2"})
_MOST_OPTIMISED_LINES = 15_000
"""A larger function keeps its slots in memory. Registers for them take time that grows with the
square of its size, and their copies where hundreds of blocks meet make the code slower."""
_MOST_TUNED_LINES = 80_000
"""Beyond that, only the simplest code generator is done within a few seconds."""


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


def _optimise(module: Any, machine: Any, large: bool, effort: int) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # Rules have short loops, where vectors cost more than they gain.
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager() if effort == 2 else _quick_passes(large)
    passes.run(module, builder)
    # The `close` of llvmlite's pass managers frees nothing: another base class hides this method.
    llvm.NewPassManager._dispose(passes)
    passes.detach()


def _quick_passes(large: bool) -> Any:
    passes = llvm.create_new_module_pass_manager()
    if large:
        passes.add_instruction_combine_pass()
        return passes
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_loop_rotate_pass()
    passes.add_loop_deletion_pass()  # Of those that only told what nobody hears.
    passes.add_loop_unroll_pass()
    passes.add_simplify_cfg_pass()
    passes.add_sroa_pass()  # Unrolling has made indices constant.
    passes.add_jump_threading_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    return passes


class NativeFunction:
    """The function `run` of a module. Calling it releases the GIL."""

    def __init__(self, text: str, parameters: list[Any], quick: bool, keep: bool = False) -> None:
        """`quick` halves the time to compile, and the code runs up to a tenth slower. For a large
        function it saves more, and costs more. With `keep`, later processes find it compiled."""
        name, features = _processor()
        target = llvm.Target.from_triple(llvm.get_process_triple())
        lines = text.count("\n")
        large = lines > _MOST_OPTIMISED_LINES
        effort = 0 if lines > _MOST_TUNED_LINES else (1 if large else 2) - quick
        machine = target.create_target_machine(name, features, opt=effort, jit=True)
        # The global context would keep the constants and types of every module for ever.
        context = llvm.create_context()
        weakref.finalize(self, _free, owners := [context]).atexit = False
        module = llvm.parse_assembly(text, context)
        owners.append(module)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        recipe = f"{llvm.llvm_version_info} {machine.triple} {name} {features} {effort} {text}"
        key = sha256(recipe.encode()).hexdigest() if keep else ""
        if not (kept := keep and _KEPT.get(key)):
            module.verify()
            if effort:
                _optimise(module, machine, large, effort)
        engine = llvm.create_mcjit_compiler(module, machine)
        owners.append(engine)
        if keep:
            engine.set_object_cache(lambda _, code: _KEPT.put(key, code), lambda _: kept or None)
        engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)
        self.run = prototype(engine.get_function_address("run"))


def _free(owners: list[Any]) -> None:
    """Each before what it lives in. The garbage collector might take them in any order."""
    for owner in reversed(owners):
        owner.close()

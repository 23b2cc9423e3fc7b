"""Numba's compiler, less the work that our kernels do not need."""

import functools
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.typed_passes import NativeLowering
from numba.core.types import Type

# These passes serve closures, `with`, whole-array expressions and the like, which kernels do not have.
_UNUSED = """with_lifting inline_closure_likes rewrite_semantic_constants dead_branch_prune nopython_rewrites
    make_function_op_code_to_jit_function inline_inlinables find_literally literal_unroll LiteralPropagation
    dump_parfor_diagnostics""".split()  # noqa: SIM905


class _Lower(Lower):
    def delvar(self, name: str) -> None:
        """Nothing is reference-counted, so a variable needs no code at its end."""


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "animat_lowering"
    lowering_class = _Lower


class Fragment(JITCodeLibrary):
    """Numba would optimise a function, and make machine code of it, again in each of its callers."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):
    """An entry point with all that it calls. Made private, whatever is called only once gets inlined."""

    _optimize_functions = Fragment._optimize_functions

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        # Numba's two passes at level 3, with unrolling, take half as long again and make no faster code.
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization, tuning.slp_vectorization, tuning.loop_unrolling = True, False, False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)

    def _get_module_for_linking(self) -> Any:
        """Nothing links to a kernel. The cache needs only the names that it exports, and loads faster so."""
        module = self._final_module
        exported = (v for v in (*module.functions, *module.global_variables) if not v.is_declaration)
        names = (value.name for value in exported if value.linkage.name not in ("internal", "private"))
        return llvm.parse_assembly("\n".join(f'@"{name}" = global i8 0' for name in names))


class FragmentCompiler(Compiler):
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        kept = [(step, words) for step, words in pipeline.passes if step.name() not in _UNUSED]
        pipeline.passes = [(_Lowering if step is NativeLowering else step, words) for step, words in kept]
        pipeline.finalize()
        return [pipeline]


class WholeCompiler(FragmentCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with _hurried():
            return super().compile_extra(function)


@functools.cache
def _resolved(function: Any, arguments: tuple[Any, ...]) -> Any:
    context = cpu_target.typing_context
    return type(context).resolve_function_type(context, function, arguments, {})


@contextmanager
def _hurried() -> Iterator[None]:
    """Collect no garbage, and work out the type of `a + b` and the like only once for each pair of types."""
    context, collecting = cpu_target.typing_context, gc.isenabled()
    slowly = context.resolve_function_type

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        plain = not keywords and all(isinstance(argument, Type) for argument in arguments)
        return _resolved(function, tuple(arguments)) if plain else slowly(function, arguments, keywords)

    context.resolve_function_type = resolve
    gc.disable()
    try:
        yield
    finally:
        vars(context).pop("resolve_function_type", None)
        if collecting:
            gc.enable()

"""A kernel's cached name hashes the modules that its own reaches by `from animat.x import name` lines.

Any other way of importing would let an edit go unnoticed, and stale machine code run.
"""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def file_of(module):
    path = ROOT.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def unhashed_imports(source):
    """The lines that give a module a global of ours which the hash would not follow."""
    lines, pending = [], list(ast.parse(source).body)
    for node in pending:
        if isinstance(node, ast.Import) and any(name.name.startswith("animat") for name in node.names):
            lines.append(node.lineno)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("animat"):
            if node.col_offset or any(file_of(f"{node.module}.{name.name}").exists() for name in node.names):
                lines.append(node.lineno)
        elif isinstance(node, ast.Try | ast.If) and "TYPE_CHECKING" not in ast.unparse(node)[:20]:
            pending += [inner for inner in ast.walk(node) if isinstance(inner, ast.Import | ast.ImportFrom)]
    return lines


def test_compiled_modules_import_only_by_name():
    folders = ("jit", "cfs", "sim", "interfaces", "scenarios", "app")
    sources = {path: path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.py")}
    compiled = {
        path: source
        for path, source in sources.items()
        if "from animat.jit." in source and any(mark in source for mark in ("@kernel", "@jitable", "(State)"))
    }
    assert len(compiled) > 50
    assert {path: lines for path, source in compiled.items() if (lines := unhashed_imports(source))} == {}


@pytest.mark.parametrize(
    "source",
    [
        "import animat.jit.bits",
        "from animat.jit import bits",
        "try:\n    from animat.jit.bits import mix\nexcept ImportError:\n    pass",
    ],
)
def test_other_styles_are_noticed(source):
    assert unhashed_imports(source)

"""Restates a module's classes and constants in the form that mypyc makes fast. No function is touched.

mypyc leaves a dataclass's `__init__` to the interpreter, where it runs slower than if nothing were compiled,
and looks up by name any constant that is not `Final`. Writing both out here keeps the source plain. Additions
go on the blank lines that ruff's format leaves, so a traceback's line numbers are at most a few out.
"""

import ast
import re

_IMPORTS = "import typing, tieout.core.compiled as _compiled"
# mypyc reads `mypyc_attr` and never calls it, so its package need not be installed.
_IMPORTS_FOR_MYPYC = "if typing.TYPE_CHECKING: from mypy_extensions import mypyc_attr"
_PICKLES = "@mypyc_attr(serializable=True)"
_LEFT_TO_PYTHON = "@_compiled.left_to_python"

_CONSTANT = re.compile(r"[A-Z][A-Z\d_]+|_[A-Z\d_]+|_[a-z\d_]+")
_BASES_THAT_MYPYC_KNOWS = {"Enum", "NamedTuple", "Protocol", "StrEnum"}
_BUILT_IN_BASES = {"ValueError", "dict", "list", "str"}


def lowered(source: str) -> str:
    tree = ast.parse(source)
    module = _Module(source, tree)
    for statement in tree.body:
        if isinstance(statement, ast.ClassDef):
            module.lower_class(statement)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            module.make_final(statement)
    return "\n".join(module.lines[1:])


class _Module:
    def __init__(self, source: str, tree: ast.Module) -> None:
        self.lines = ["", *source.split("\n"), ""]  # by their numbers
        self._fields: dict[str, list[ast.AnnAssign]] = {}
        docstring, *statements = tree.body
        imports = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
        self._add(docstring.end_lineno + 1, _IMPORTS)
        self._add(imports[-1].end_lineno + 1, _IMPORTS_FOR_MYPYC)

    def make_final(self, statement: ast.Assign | ast.AnnAssign) -> None:
        """mypy refuses the build if such a name is ever assigned again."""
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        kind = f"[{ast.unparse(statement.annotation)}]" if isinstance(statement, ast.AnnAssign) else ""
        pairs = [(target, statement.value)]
        if isinstance(target, ast.Tuple) and isinstance(statement.value, ast.Tuple):
            pairs = list(zip(target.elts, statement.value.elts, strict=True))
        if all(_CONSTANT.fullmatch(ast.unparse(name)) for name, _ in pairs):
            finals = (f"{name.id}: typing.Final{kind} = {ast.unparse(value)}" for name, value in pairs)
            self._replace(statement, "; ".join(finals))

    def lower_class(self, cls: ast.ClassDef) -> None:
        bases = [ast.unparse(base).partition("[")[0] for base in cls.bases]
        options = _dataclass_options(cls)
        above = min(each.lineno for each in (cls, *cls.decorator_list)) - 1
        if _BASES_THAT_MYPYC_KNOWS.intersection(bases):
            return
        # Frozen records are what workers exchange, so they stay the same in any build.
        if _BUILT_IN_BASES.intersection(bases) or (options and options.get("frozen")):
            self._add(above, _LEFT_TO_PYTHON)
        elif options is None:
            self._add(above, _PICKLES)
        else:
            self._write_out(cls, [base for base in bases if base != "Generic"], options)

    def _write_out(self, cls: ast.ClassDef, bases: list[str], options: dict[str, bool]) -> None:
        if not self._fields.keys() >= set(bases):
            raise ValueError(f"{cls.name} must be in the module of the record that it extends")
        own = [each for each in cls.body if isinstance(each, ast.AnnAssign)]
        fields = self._fields[cls.name] = [each for base in bases for each in self._fields[base]] + own
        self._replace(cls.decorator_list[0], "")
        for field in own:
            self._replace(field, f"    {_declaration(field)}")
        names = tuple(ast.unparse(field.target) for field in fields)
        kept = {name: value for name, value in options.items() if name != "slots"}
        self._add(cls.end_lineno + 1, f"    {_initialiser(fields)}")
        self._add(cls.end_lineno + 2, f"_compiled.restore_dataclass({cls.name}, {names}, **{kept})")

    def _replace(self, node: ast.stmt | ast.expr, code: str) -> None:
        self.lines[node.lineno : node.end_lineno + 1] = [code, *[""] * (node.end_lineno - node.lineno)]

    def _add(self, number: int, code: str) -> None:
        self.lines[number] = f"{self.lines[number]}\n{code}" if self.lines[number] else code


def _dataclass_options(cls: ast.ClassDef) -> dict[str, bool] | None:
    for decorator in cls.decorator_list:
        if ast.unparse(decorator).partition("(")[0] == "dataclass":
            return {each.arg: ast.literal_eval(each.value) for each in getattr(decorator, "keywords", ())}
    return None


def _initialiser(fields: list[ast.AnnAssign]) -> str:
    parameters, body = [], []
    for field in fields:
        name = value = ast.unparse(field.target)
        parameter = ast.unparse(field)
        if isinstance(field.value, ast.Call):
            (factory,) = (each.value for each in field.value.keywords if each.arg == "default_factory")
            parameter = f"{_declaration(field)} | None = None"
            value = f"{ast.unparse(factory)}() if {name} is None else {name}"
        parameters.append(parameter)
        body.append(f"self.{name} = {value}")
    return f"def __init__(self, {', '.join(parameters)}) -> None: {'; '.join(body)}"


def _declaration(field: ast.AnnAssign) -> str:
    return f"{ast.unparse(field.target)}: {ast.unparse(field.annotation)}"

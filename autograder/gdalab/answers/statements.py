"""One top-level statement: what kind it is, and the names that it binds and reads."""

import ast
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Import = ast.Import | ast.ImportFrom
# ValueError is a null byte, and the last two are absurd nesting.
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class Kind(Enum):
    IMPORT = auto()
    STAR_IMPORT = auto()
    DEFINITION = auto()  # def, class, a named lambda, or a block that only chooses between such
    STUB = auto()
    BROKEN = auto()  # a def that does not parse
    ALIAS = auto()  # name = other.name
    WRAPPER = auto()  # name = decorate(name)
    ASSIGNMENT = auto()
    ACTION = auto()  # anything else: calls, loops, item assignments


@dataclass(frozen=True, eq=False)
class Statement:
    """`line` is where it starts in its cell. `detail` is an import's package or a syntax error."""

    kind: Kind
    source: str
    line: int
    binds: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    detail: str = ""

    @cached_property
    def _scope(self) -> symtable.SymbolTable | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                return symtable.symtable(self.source, "<cell>", "exec")
        except PARSE_ERRORS:
            return None

    @cached_property
    def reads(self) -> frozenset[str]:
        """The top-level names that it uses, now or when its functions are called."""
        return self.alters.union(_global_reads(self._scope) if self._scope else ())

    @cached_property
    def unused_parameters(self) -> list[str]:
        if self.kind is not Kind.DEFINITION:
            return []
        node = parse(self.source).body[0]
        if not isinstance(node, _Function):
            return []
        used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        return [parameter.arg for parameter in node.args.args if parameter.arg not in used]


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def statements_of(node: ast.stmt, lines: list[str]) -> Iterator[Statement]:
    """`node` as statements. An import gives one per name, so that one failing spares the rest."""
    if isinstance(node, _Import):
        yield from _imports(node)
        return
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    text = [line.encode() for line in lines[first - 1 : node.end_lineno]]
    text[-1] = text[-1][: node.end_col_offset]
    text[0] = text[0][node.col_offset :]
    source = b"\n".join(text).decode()
    if isinstance(node, _Function | ast.ClassDef):
        kind = Kind.STUB if _is_stub(node) else Kind.DEFINITION
        yield Statement(kind, source, first, frozenset([node.name]))
    elif offered := _conditionally_defined(node):
        yield Statement(Kind.DEFINITION, source, first, offered)
    else:
        # The imports inside a block of scratch work may be what an answer relies on.
        for part in _same_scope(node):
            if isinstance(part, _Import):
                yield from _imports(part)
        binds, alters = _effects(node)
        yield Statement(_kind_of(node, binds), source, first, binds, alters)


def imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _imports(node: _Import) -> Iterator[Statement]:
    for alias in node.names:
        if isinstance(node, ast.Import):
            module, single = alias.name, ast.unparse(ast.Import([alias]))
        else:
            module = node.module or ""
            single = ast.unparse(ast.ImportFrom(node.module, [alias], node.level))
        kind = Kind.STAR_IMPORT if alias.name == "*" else Kind.IMPORT
        binds = frozenset([imported_name(alias)])
        yield Statement(kind, single, node.lineno, binds, detail=module.partition(".")[0])


def _global_reads(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for child in scope.get_children():
        yield from _global_reads(child)


def _is_stub(node: _Function | ast.ClassDef) -> bool:
    body = [
        part
        for part in node.body
        if not isinstance(part, ast.Pass)
        and not (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
    ]
    match body:
        case []:
            return not isinstance(node, ast.ClassDef)
        case [ast.Raise(ast.Name(name) | ast.Call(ast.Name(name)))]:
            return name == "NotImplementedError"
    return False


def _same_scope(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        yield (part := pending.pop())
        if not isinstance(part, _Function | ast.ClassDef | ast.Lambda | ast.comprehension):
            pending.extend(ast.iter_child_nodes(part))


def _effects(node: ast.stmt) -> tuple[frozenset[str], frozenset[str]]:
    """The names that `node` binds, and those whose objects it may alter in place."""
    binds, alters = set(), set()
    for part in _same_scope(node):
        match part:
            case ast.AnnAssign(value=None):
                return frozenset(), frozenset()
            case (
                ast.AugAssign(ast.Name(name))
                | ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                alters.add(name)
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                binds.add(name)
    return frozenset(binds), frozenset(alters)


def _conditionally_defined(node: ast.stmt) -> frozenset[str]:
    """The names of an import with a fallback, or of an `if` that holds nothing but definitions."""
    parts = list(_same_scope(node))
    imported = {imported_name(part) for part in parts if isinstance(part, ast.alias)}
    defined = {part.name for part in parts if isinstance(part, _Function)}
    if isinstance(node, ast.Try):
        fallbacks = [part for handler in node.handlers for part in _same_scope(handler)]
        rebound = {imported_name(part) for part in fallbacks if isinstance(part, ast.alias)}
        rebound.update(*(_effects(part)[0] for part in fallbacks if isinstance(part, ast.stmt)))
        return frozenset(imported & rebound)
    steps = (part for part in parts if isinstance(part, ast.stmt))
    if isinstance(node, ast.If) and all(isinstance(s, ast.If | _Function | _Import) for s in steps):
        return frozenset(imported | defined)
    return frozenset()


def _kind_of(node: ast.stmt, binds: frozenset[str]) -> Kind:
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return Kind.ACTION
    match node.value:
        case _ if not binds:
            return Kind.ACTION
        case ast.Lambda():
            return Kind.DEFINITION
        case ast.Name() | ast.Attribute():
            return Kind.ALIAS
        case ast.Call(args=[ast.Name(name), *_]) if name in binds:
            return Kind.WRAPPER
    return Kind.ASSIGNMENT

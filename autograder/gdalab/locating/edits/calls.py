"""Edits of calls: which function, its arguments and options, and what it is applied to."""

import ast
import builtins
from difflib import get_close_matches
from itertools import combinations, permutations

import numpy as np

from gdalab.locating.edits.applied import Applied
from gdalab.locating.edits.operators import SYMBOLS
from gdalab.locating.edits.sites import NUMPY, Rewrite, Rewrites, Site, kind_of

# Functions that are mistaken for one another. Those early in a row are the likelier.
_CONFUSED = [
    "hstack column_stack vstack",
    "tile repeat",
    "triu tril",
    "flip fliplr flipud",
    "sum mean max prod median cumsum trace count_nonzero",
    "mean median sum std var",
    "max min argmax sum mean",
    "min max argmin",
    "argmax argmin max",
    "argmin argmax min",
    "amax amin argmax",
    "average sum median",
    "std var mean",
    "var std",
    "any all",
    "sort argsort",
    "maximum minimum",
    "log exp log1p log10 log2 sqrt",
    "exp expm1 log",
    "sqrt square abs",
    "abs sign square negative",
    "dot outer multiply inner matmul cross",
    "zeros ones eye full",
    "eye ones identity zeros",
    "zeros_like ones_like",
    "vstack column_stack hstack concatenate stack array",
    "diag trace diagonal",
    "inv pinv transpose cholesky",
    "cholesky sqrt inv",
    "det trace norm",
    "norm sum",
    "eigh eig svd",
    "eigvalsh eigvals diag",
    "quantile percentile",
    "cov corrcoef",
    "floor ceil round",
    "int float round",
    "append extend",
    "logical_and logical_or",
    "bincount unique",
    "dstack stack",
    "cumsum cumprod",
]
_ALTERNATIVES: dict[str, dict[str, float]] = {}
for _row in map(str.split, _CONFUSED):
    for _position, _name in enumerate(_row):
        for _rank, _other in enumerate(_row):
            if _other != _name and (_rank < 2 or not _position):
                _ALTERNATIVES.setdefault(_name, {}).setdefault(_other, 1 + 0.3 * _rank)
for _name, _other in (("max", "min"), ("argmax", "argmin"), ("hstack", "column_stack")):
    _ALTERNATIVES[_name][_other] = _ALTERNATIVES[_other][_name] = 0.95
_ALTERNATIVES["sum"]["mean"] = _ALTERNATIVES["sum"].pop("average")
_ALTERNATIVES["concatenate"]["stack"] = 1.3
# No edit may bring in `empty`, whose entries differ from run to run.
_ALTERNATIVES |= {"empty": {"zeros": 0.5}, "empty_like": {"zeros_like": 0.5}}
_MAKING = (
    "zeros",
    "ones",
    "empty",
    "full",
    "eye",
    "zeros_like",
    "ones_like",
    "empty_like",
    "array",
    "asarray",
)
_DIVISOR = "{0} divides by the wrong count."
_OPTIONS = {
    "cov": {"bias=True": _DIVISOR, "rowvar=False": "{0} takes each row for a variable."},
    "std": {"ddof=1": _DIVISOR},
    "var": {"ddof=1": _DIVISOR},
    "searchsorted": {"side='right'": "{0} puts a value that lies on a boundary on the wrong side."},
    "sorted": {"reverse=True": "{0} sorts in the wrong direction."},
    "svd": {"full_matrices=False": "{0} returns more vectors than there are singular values."},
}
_RENAMED = {"mat": "asmatrix", "float": "float64", "int": "int64", "ln": "log", "product": "prod"}


def call_edits(site: Site) -> Rewrites:
    match node := site.node:
        case ast.Call():
            call = Applied.of(site, node)
            yield from _other_functions(site, node, call)
            yield from _other_arguments(site, node, call)
            if call.subject is not None:
                yield from _other_options(site, node, call, call.subject)
                yield from _other_reach(site, call, call.subject)
        case ast.BinOp(left, op, right):
            for inside, outside in ((left, right), (right, left)):
                if isinstance(inside, ast.Call) and (call := Applied.of(site, inside)).subject:
                    parts = [site.code(call.subject), site.code(outside)]
                    code = f" {SYMBOLS[type(op)]} ".join(parts if inside is left else parts[::-1])
                    message = f"{{1}} is applied after `{call.name}`, which is the wrong order."
                    yield Rewrite(call.on(code), 1.8, message, (outside,), f"into {call.name}")
            if isinstance(left, ast.BinOp) and isinstance(right, ast.Call):
                yield from _last_terms_inside(site, left, SYMBOLS[type(op)], right)
            if isinstance(left, ast.BinOp) and isinstance(left.right, ast.Call):
                yield from _next_term_inside(site, left, left.right, SYMBOLS[type(op)], right)
        case ast.Attribute(value, "T"):
            message = "{1} should not be transposed here."
            yield Rewrite(site.code(value), 1, message, (value,), "T", rearranges=True)
            if site.may_have(3, value):
                message = "{0} reverses all the axes, not the last two alone."
                yield Rewrite(f"{site.code(value)}.swapaxes(-1, -2)", 1, message)
        case ast.Compare(ast.Call() as left, [op], [right]):
            if (call := Applied.of(site, left)).subject:
                test = f"{site.code(call.subject)} {SYMBOLS[type(op)]} {site.code(right)}"
                message = f"The comparison comes after `{call.name}`, which is the wrong order."
                yield Rewrite(call.on(test), 1 if call.name in ("any", "all") else 2, message)
        case ast.Attribute(value, "size" | "shape" | "ndim" as name) if (
            site.is_whole or name != "shape"
        ):
            for axis in (0, 1):
                yield Rewrite(f"{site.code(value)}.shape[{axis}]", 1.2, "{0} is the wrong count.")
        case ast.Attribute() if callable(site.value()) and site.value() not in (
            np.float64,
            np.int64,
        ):
            yield Rewrite(f"{site.code()}()", 1, "{0} is named but never called.")


def _last_terms_inside(site: Site, before: ast.BinOp, symbol: str, last: ast.Call) -> Rewrites:
    """As `a + log(1 - p)` for `a + 1 - log(p)`."""
    if (call := Applied.of(site, last)).subject:
        inside = call.on(f"{site.code(before.right)} {symbol} {site.code(call.subject)}")
        message = f"{{1}} is applied after `{call.name}`, which is the wrong order."
        code = f"{site.code(before.left)} {SYMBOLS[type(before.op)]} {inside}"
        yield Rewrite(code, 1.9, message, (before.right,))


def _next_term_inside(
    site: Site, before: ast.BinOp, applied: ast.Call, symbol: str, term: ast.expr
) -> Rewrites:
    """As `d * log(2 * p)` for `d * log(2) * p`."""
    if (call := Applied.of(site, applied)).subject:
        inside = call.on(f"{site.code(call.subject)} {symbol} {site.code(term)}")
        message = f"{{1}} is applied after `{call.name}`, which is the wrong order."
        code = f"{site.code(before.left)} {SYMBOLS[type(before.op)]} {inside}"
        yield Rewrite(code, 1.9, message, (term,))


def _other_functions(site: Site, node: ast.Call, call: Applied) -> Rewrites:
    name = call.name
    message = f"`{name}` is the wrong function in {{0}}."
    is_a_count = name == "sum" and kind_of(site.value(call.subject)) == "b"
    for other, cost in _ALTERNATIVES.get(name, {}).items():
        if is_a_count and other == "max":  # it would only stand for the constant 1
            continue
        yield Rewrite(call.renamed(other), cost, message, habit=f"{name}>{other}")
    arguments = ", ".join(call.arguments)
    is_replaced = name in site.around.seen.replaced or name in site.scope
    if is_replaced and not call.owner and hasattr(builtins, name):
        replaced = (
            f"`{name}` is not Python's own function here. An assignment, or an import such as"
            " `from numpy import *`, has given the name another meaning."
        )
        yield Rewrite(f"builtins.{name}({arguments})", 0.3, replaced, habit="builtins")
    for other, parameters in site.around.helpers.items():
        if name in site.around.helpers and other != name and len(parameters) >= len(node.args):
            yield Rewrite(f"{other}({arguments})", 2, message)
    if site.value() is None:  # it raised, or was never reached
        owner = site.value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        if not hasattr(owner, name) and name not in site.around.helpers:
            known = [*site.around.helpers, *dir(np), *dir(np.linalg)]
            is_unknown = isinstance(site.around.seen.attempt.error, NameError | AttributeError)
            close = get_close_matches(name, known, 3) if is_unknown else []
            for other in filter(None, [_RENAMED.get(name), *close]):
                code = (
                    f"{other}({arguments})" if other in site.around.helpers else call.renamed(other)
                )
                missing = f"There is no function called `{name}`."
                yield Rewrite(code, 1, missing, habit=name + other, renames=True)
        if call.owner.startswith("math.") or not call.owner:
            message = "{0} works on single numbers, not on arrays."
            other = {"max": "maximum", "min": "minimum"}.get(name, name)
            if hasattr(np, other):
                yield Rewrite(f"{NUMPY}.{other}({arguments})", 1, message, habit="numpy")
        if name in ("max", "min") and len(node.args) == 2 and call.owner:
            message = "{0} takes its second argument for an axis."
            yield Rewrite(f"{NUMPY}.{name}imum({arguments})", 1, message)
        if len(node.args) == 1 and not node.keywords:
            message = "{0} has round brackets, which call and do not index."
            yield Rewrite(f"{site.code(node.func)}[{arguments}]", 1.5, message)
        if not call.arguments:
            yield Rewrite(site.code(node.func), 1.5, "{1} is not a function.", (node.func,))
    if not call.owner and name in ("sum", "max", "min") and len(node.args) == 1:
        yield Rewrite(f"{NUMPY}.{name}({arguments})", 1.5, "{0} goes over the first axis only.")
    if name == "len" and node.args:
        subject = site.code(node.args[0])
        is_tests = isinstance(getattr(node.args[0], "elt", None), ast.Compare)
        if kind_of(site.value(node.args[0])) == "b" or is_tests:
            message = "{0} counts every entry of the mask, whether true or false."
            yield Rewrite(f"{NUMPY}.sum({subject})", 0.8, message, habit="mask")
        for other in (".shape[1]", ".size") if site.may_have(2, node.args[0]) else ():
            yield Rewrite(subject + other, 1.2, "{0} counts the rows, which is the wrong count.")
    if name == "size" and node.args:
        yield Rewrite(f"len({call.arguments[0]})", 1.2, "{0} is the wrong count.", habit="size")
    if name in ("ones", "ones_like") and len(site.shape() or ()) == 2:
        message = "{0} has ones everywhere, not on the diagonal alone."
        yield Rewrite(f"{NUMPY}.eye(len({site.code()}))", 1, message)
    if name in ("values", "keys", "items") and call.subject and not call.arguments:
        ordered = f"dict(sorted({site.code(call.subject)}.items()))"
        message = "{0} keeps the order in which the keys first came."
        yield Rewrite(call.on(ordered), 1, message, rearranges=True)
    if name == "einsum" and len(node.args) > 2:
        yield Rewrite(" @ ".join(call.arguments[1:]), 1.8, "{0} pairs the wrong axes.")
    if name in ("solve", "dot", "matmul", "outer") and len(node.args) == 2:
        left, right = call.arguments[:2]
        for code in (f"{left} @ {right}", f"{left}.T @ {right}.T", f"{left} * {right}"):
            yield Rewrite(code, 1.8, "{0} is the wrong product of its two arguments.")
        yield Rewrite(f"{NUMPY}.linalg.solve({left}, {right})", 2, message)


def _other_arguments(site: Site, node: ast.Call, call: Applied) -> Rewrites:
    given, count = call.arguments, len(node.args)
    for first, second in combinations(range(min(count, 5)), 2):
        swapped = list(given)
        swapped[first], swapped[second] = given[second], given[first]
        message = f"{{1}} and {{2}} are passed to `{call.name}` in the wrong order."
        yield Rewrite(
            call.taking(swapped),
            1.7 if call.name == "reshape" and "(-1)" not in given else 1.1,
            message,
            (node.args[first], node.args[second]),
            rearranges=call.name == "reshape",
        )
    for position, argument in enumerate([*node.args, *node.keywords]):
        if position or call.is_method or (call.name in ("range", "arange") and count > 1):
            rest = [*given[:position], *given[position + 1 :]]
            message = f"{{1}} does not belong in the call of `{call.name}`."
            yield Rewrite(call.taking(rest), 1.2, message, (argument,), f"no {given[position]}")
        if position and isinstance(argument, ast.BinOp):
            message = f"{{1}} is inside `{call.name}`, which should not be applied to it."
            for kept, taken in permutations((argument.left, argument.right)):
                inside = call.taking([*given[:position], site.code(kept), *given[position + 1 :]])
                sides = [inside, site.code(taken)][:: 1 if kept is argument.left else -1]
                yield Rewrite(f" {SYMBOLS[type(argument.op)]} ".join(sides), 2, message, (taken,))
    if count > 1 and site.value() is None:
        packed = [f"({', '.join(given[:count])})", *given[count:]]
        message = f"`{call.name}` gets separate arguments where it takes one sequence."
        yield Rewrite(call.taking(packed), 1, message, habit="packed")
    if call.name == "range" and count == 1:
        yield Rewrite(call.taking(["1", *given]), 1.5, "{0} starts at the wrong index.")
    for keyword in node.keywords:
        if keyword.arg in ("tol", "atol"):
            others = [each for each in given if each != site.around.text(keyword)]
            code = call.taking([*others, f"rtol={site.code(keyword.value)}"])
            yield Rewrite(code, 1.2, "{1} is an absolute tolerance.", (keyword,))
    if call.name in ("zeros", "ones", "empty") and count == 1:
        for size in site.sizes():
            for shape in (f"({given[0]}, {size})", f"({size}, {given[0]})"):
                yield Rewrite(call.taking([shape, *given[1:]]), 2.5, "{0} lacks a dimension.")
    for name in site.around.parameters if call.owner else ():
        if name in site.around.unused:
            message = f"`{name}` is not passed on to `{call.name}`."
            yield Rewrite(call.taking([*given[:count], name, *given[count:]]), 1, message)
    for position, parameter in enumerate(site.around.helpers.get(call.name, ())):
        for index, argument in enumerate([*node.args, *(k.value for k in node.keywords)]):
            if position >= count and index >= count - 1:
                moved = [*given[:index], *given[index + 1 :], f"{parameter}={site.code(argument)}"]
                message = f"{{1}} goes to the wrong parameter of `{call.name}`."
                if not any(keyword.arg == parameter for keyword in node.keywords):
                    yield Rewrite(call.taking(moved), 0.85, message, (argument,))
        if position >= count and not any(keyword.arg == parameter for keyword in node.keywords):
            for name in site.scope:
                if name == parameter or name in site.around.unused:
                    message = f"`{name}` is not passed on to `{call.name}`."
                    yield Rewrite(
                        call.setting(f"{parameter}={name}"),
                        0.5 if name == parameter else 0.9,
                        message,
                    )
                    inserted = [*given[:1], name, *given[1:]]
                    yield Rewrite(call.taking(inserted), 1.5, message)


def _other_options(site: Site, node: ast.Call, call: Applied, subject: ast.expr) -> Rewrites:
    name = call.name
    for option, message in _OPTIONS.get(name, {}).items():
        yield Rewrite(call.setting(option), 1, message, habit=option)
    if name in ("stdev", "variance"):
        yield Rewrite(site.code().replace(name, f"p{name}"), 1, _DIVISOR)
    if name == "cov":
        yield Rewrite(call.setting("bias=True", "rowvar=False"), 2, "{0} has the wrong options.")
        message = "{0} is a single number, not a matrix, when there is one variable."
        yield Rewrite(f"{NUMPY}.atleast_2d({site.code()})", 1.3, message)
    if (name in _MAKING and kind_of(site.value()) != "f") or name.endswith("_like"):
        message = "{0} can take an integer type, which drops the fractions that are stored in it."
        yield Rewrite(call.setting("dtype=float"), 1, message, habit="float")
    for size in site.sizes() if name == "zeros_like" else ():
        code = f"{NUMPY}.zeros({size}, {site.code()}.dtype)"
        yield Rewrite(code, 2, "{0} has the wrong length.")
    if name in _MAKING and kind_of(site.value()) == "f":
        yield Rewrite(call.setting("dtype=int"), 1.7, "{0} holds floats, not whole numbers.")
    if name in site.around.helpers and len(site.shape() or ()) == 1 == len(node.args):
        code = f"{site.code()} * {NUMPY}.linalg.norm({site.code(subject)})"
        yield Rewrite(code, 2, f"`{name}` changes the length of {{1}} too.", (subject,))
    if name in ("zeros", "ones", "zeros_like") and site.is_whole:
        for limit in "-+":
            code = f"{site.code()} {limit} {NUMPY}.inf"
            yield Rewrite(code, 1.6, "{0} is the wrong value to start from.")
    if name == "fill_diagonal" and len(node.args) == 2:
        matrix, value = call.arguments[:2]
        code = call.taking([matrix, f"{matrix}.diagonal() + {value}"])
        yield Rewrite(code, 1, "{0} replaces the diagonal, so its old entries are lost.")
    if name == "reshape" and site.may_have(2, subject):
        message = "{0} refills the array row by row, which does not transpose it."
        yield Rewrite(f"{site.code(subject)}.T", 1.2, message, rearranges=True)
    if name in ("isclose", "allclose") and len(node.args) > 1:
        message = "{0} has a fixed tolerance, which takes small values for equal."
        code = f"{call.arguments[0]} == {call.arguments[1]}"
        yield Rewrite(code if name == "isclose" else f"{NUMPY}.all({code})", 1, message)
    if name == "sort" and call.is_method:
        message = "{0} works in place and returns None."
        yield Rewrite(
            f"{NUMPY}.sort({', '.join([site.code(subject), *call.arguments])})", 1, message
        )


def _other_reach(site: Site, call: Applied, subject: ast.expr) -> Rewrites:
    """Without the call, or with the call around more or less than it is."""
    name = call.name
    # A loop over repeated values weights them, and so can make up for a fault further down.
    if name not in ("len", "range", "append", "zip", "enumerate", "unique", "set"):
        message = f"`{name}` should not be applied to {{1}} here."
        rewrite = Rewrite(site.code(subject), 1.5, message, (subject,), f"without {name}")
        yield rewrite._replace(discards=name in site.around.helpers)
    if name in ("max", "min", "maximum", "minimum", "where") and len(call.arguments) > 1:
        yield Rewrite(call.arguments[-1], 1.8, f"`{name}` should not limit the value here.")
        yield Rewrite(" + ".join(call.arguments[:2]), 1.8, f"`{name}` is the wrong operation.")
    if isinstance(subject, ast.BinOp):
        left, right, symbol = (
            site.code(subject.left),
            site.code(subject.right),
            SYMBOLS[type(subject.op)],
        )
        message = f"{{1}} is inside `{name}`, which should not be applied to it."
        habit = f"out of {name}"
        yield Rewrite(f"{call.on(left)} {symbol} {right}", 1.6, message, (subject.right,), habit)
        yield Rewrite(f"{left} {symbol} {call.on(right)}", 1.8, message, (subject.left,))
    if isinstance(subject, ast.UnaryOp) and isinstance(subject.op, ast.USub):
        message = f"The minus sign is inside `{name}`, and so is applied too early."
        yield Rewrite(f"-{call.on(site.code(subject.operand))}", 1.6, message)
    if isinstance(subject, ast.Call) and (inner := Applied.of(site, subject)).subject:
        message = f"`{name}` and `{inner.name}` are applied in the wrong order."
        yield Rewrite(inner.on(call.on(site.code(inner.subject))), 1.5, message)
    if isinstance(subject, ast.Compare) and len(subject.ops) == 1:
        rest = f"{SYMBOLS[type(subject.ops[0])]} {site.code(subject.comparators[0])}"
        message = f"The comparison is inside `{name}`, and so is made too early."
        yield Rewrite(f"{call.on(site.code(subject.left))} {rest}", 1.8, message)

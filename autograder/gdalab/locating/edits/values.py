"""Edits that put another constant, variable or index in a place."""

import ast
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import combinations

import numpy as np

from gdalab.locating.edits.sites import NUMPY, Rewrite, Rewrites, Site, is_count, kind_of, shape_of

_OTHER_WORDS = {
    "left": "right",
    "right": "left",
    "lower": "linear",
    "nearest": "linear",
    "nan": "inf",
}
_SUBSCRIPTS = re.compile(r"(?=.*[,>])[a-z,.>-]{3,23}")  # of einsum
_MEASURING = re.compile(r"len\(|max\(|shape|size")
_JOINERS = (type(np.r_), type(np.c_))
_TYPES = ("int", "float", "bool")
_AXIS_TAKERS = (
    "sum",
    "mean",
    "max",
    "min",
    "std",
    "var",
    "argmax",
    "argmin",
    "median",
    "any",
    "all",
)


def value_edits(site: Site) -> Rewrites:
    match node := site.node:
        case ast.Constant(bool(value)):
            yield Rewrite(
                str(not value), 1.2, "{1} is the wrong choice.", (_setting(site),), "bool"
            )
        case ast.Constant(int(value) | float(value)) if not isinstance(site.parent, ast.UnaryOp):
            yield from _numbers(site, value)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
            yield from _numbers(site, -value)
        case ast.Constant(str(text)):
            for other in _texts(text):
                message = "{0} pairs the wrong axes." if "," in text else "{0} is the wrong choice."
                yield Rewrite(repr(other), 1.4, message)
        case ast.Name(name) if name in _TYPES:
            for other in _TYPES:
                yield Rewrite(other, 1.2, "{0} is the wrong type here.", habit=name + other)
        case ast.Attribute(_, "float32" | "float16" | "float64" | "int64" | "int32"):
            for other in ("float", "int"):
                yield Rewrite(other, 1.2, "{0} is the wrong type here.", habit=other)
        case ast.Attribute(_, "inf" | "nan" | "e" | "pi"):
            for other in ("inf", "pi"):
                yield Rewrite(f"_numpy_.{other}", 1.5, "{0} is the wrong value here.")
        case ast.Name(name):
            yield from _variables(site, name)
            yield from _fuller_values(site, name)
        case ast.Lambda(arguments, body):
            own = [argument.arg for argument in arguments.args]
            read = {part.id for part in ast.walk(body) if isinstance(part, ast.Name)}
            for name in sorted(read & site.around.variables - {*own, *site.around.parameters}):
                code = f"lambda {', '.join([*own, f'{name}={name}'])}: {site.code(body)}"
                yield Rewrite(code, 1, f"{{0}} reads `{name}` when it is called, not when made.")
        case ast.Subscript():
            yield from _indices(site, node)
        case ast.Slice():
            yield from _slices(site, node)
    if isinstance(node, ast.Name) or site.is_whole:
        yield from _entries(site)
    is_length = isinstance(node, ast.Call | ast.Subscript | ast.Name | ast.BinOp) and is_count(
        site.value()
    )
    if is_length and not (site.is_index and isinstance(node, ast.Name)):
        # Whoever counted something meant the variable to hold that count, and not a length.
        is_counted = site.is_whole and not _MEASURING.search(site.code())
        cost = 2 + (is_counted and not isinstance(site.parent, ast.Return))
        for size in site.sizes():
            yield Rewrite(
                size, cost, "{0} is the wrong number here.", habit=f"{site.code()}>{size}"
            )
        for label in "01" if site.is_whole and isinstance(node, ast.Subscript) else "":
            yield Rewrite(label, 2.2, "{0} depends on the input, where a fixed value is needed.")
        for name, held in site.scope.items():
            if kind_of(held) == "i" and shape_of(held) and name in site.code():
                yield Rewrite(f"{name}.max() + 1", 2, "{0} is not the number of different labels.")
                for label in (n for n, value in site.scope.items() if is_count(value)):
                    message = "{0} counts all the rows, not those of one class."
                    yield Rewrite(f"({name} == {label}).sum()", 2.2, message)
    if (
        isinstance(node, ast.Call | ast.Subscript | ast.BinOp)
        and (shape := site.shape()) is not None
    ):
        for name in site.around.unused & site.scope.keys():
            if shape_of(site.scope[name]) == shape:
                message = f"{{0}} is the wrong value here, and `{name}` is never used."
                yield Rewrite(name, 2.6, message)
        yield from _other_sources(site, shape)


def _other_sources(site: Site, shape: tuple[int, ...]) -> Rewrites:
    """In place of a whole calculation, what it starts from or what an earlier exercise gives."""
    if isinstance(site.node, ast.Subscript) and kind_of(site.value(site.node.slice)) == "b":
        message = "{0} holds the entries that the mask selects, and is not the mask."
        yield Rewrite(site.code(site.node.slice), 2 + 0.5 * site.is_whole, message)
    if isinstance(site.parent, ast.Assign) and shape:
        for part in ast.walk(site.node):
            if isinstance(part, ast.Name) and site.shape(part) == shape:
                message = "{0} changes {1}, which should be used as it is."
                yield Rewrite(part.id, 1.9, message, (part,))
    if not isinstance(site.node, ast.Call) or kind_of(site.value()) != "f":
        return
    for name, held in site.scope.items() if shape else ():
        for index, count in site.scope.items() if (shape_of(held) or ())[1:] == shape else ():
            if is_count(count):
                yield Rewrite(
                    f"{name}[{index}]", 2.2, "{0} is not the quantity that is needed here."
                )
    for helper, parameters in site.around.helpers.items():
        given = [name for name in parameters if name in site.scope]
        if given and given == parameters[: len(given)] and given[0] in site.code():
            call = f"{helper}({', '.join(given)})"
            message = "{0} is not the quantity that is needed here."
            yield Rewrite(call, 2.6, message)
            for name in given[1:] if shape and call != site.code() else ():
                if kind_of(site.scope[name]) == "i" and shape_of(site.scope[name]):
                    yield Rewrite(f"{call}[{name}]", 2.2, message)


def _setting(site: Site) -> ast.AST:
    return site.parent if isinstance(site.parent, ast.keyword) else site.node


def _numbers(site: Site, value: float) -> Rewrites:
    parent, message, about = site.parent, "The constant {0} is wrong here.", site.parent
    called = getattr(getattr(parent, "func", None), "attr", "")
    others: Iterable[tuple[float, float]]
    if getattr(parent, "arg", "") == "axis" or called in _AXIS_TAKERS:
        others, message = [(0, 0.9), (1, 0.9), (-1, 1.5), (2, 2)], "{1} works along the wrong axis."
        about = site.around.parents[parent] if isinstance(parent, ast.keyword) else parent
    elif site.is_index:
        others = [(0, 1.1), (1, 1.1), (-1, 1.1), (value + 1, 1.5), (value - 1, 1.5)]
        while not isinstance(about, ast.Subscript):
            about = site.around.parents[about]
        message = "The index {0} picks the wrong part in {1}."
    else:
        others = _constants(site, value)
        if isinstance(parent, ast.Compare | ast.BinOp | ast.keyword):
            message = "The constant {0} is wrong in {1}."
    for other, cost in _cheapest(others).items():
        if other != value:
            is_percent = value and other / value in (100, 0.01)
            habit = "percent" if is_percent else f"{type(parent)}{message}{value}>{other}"
            yield Rewrite(repr(other), cost, message, (about,), habit)
    if site.is_index and value > 0:
        message = "In {1}, positions are counted from 1, where Python counts from 0."
        yield Rewrite(repr(value - 1), 1.55, message, (about,), "counted from 1")
    if site.is_whole and isinstance(value, float) and value.is_integer():
        yield Rewrite(str(int(value)), 1.6, "{0} is a float, and so is all that is added to it.")
    for name in ("pi", "e"):
        if abs(value - getattr(np, name)) < 0.05:
            yield Rewrite(f"{NUMPY}.{name}", 0.5, "{0} has too few digits.", habit=name)
    if (site.is_whole or called == "full") and not 0 < value < 0.01:
        for limit in ("-", ""):
            yield Rewrite(f"{limit}{NUMPY}.inf", 0.95, "{0} is the wrong value to start from.")
    if isinstance(parent, ast.arguments):
        return
    fixed = "{0} is written in where the value depends on the input."
    for name, held in site.scope.items():
        if shape_of(held) == () and (is_count(held) or not site.is_index):
            cost = 1 if name in site.around.unused else 1.7 if held == value else 2.4
            yield Rewrite(name, cost, fixed, habit=f"{value}>{name}")
        elif site.is_index and kind_of(held) in ("i", "b"):
            yield Rewrite(name, 1.8, "{1} picks the same part every time.", (about,))
    for helper, parameters in (
        site.around.helpers.items()
        if site.is_whole or (called == "" and isinstance(parent, ast.Call))
        else ()
    ):
        if set(parameters) <= site.scope.keys():
            yield Rewrite(f"{helper}({', '.join(parameters)})", 1.9, fixed)
    if isinstance(value, int) and (value > 1 or isinstance(parent, ast.Call)) and not site.is_index:
        for size in site.sizes():
            yield Rewrite(size, 1.8 + 0.6 * (value <= 1), fixed, habit=f"{value}>{size}")
        for name, held in site.scope.items():
            if kind_of(held) == "i" and shape_of(held) and value > 1:
                yield Rewrite(f"{name}.max() + 1", 1.8, fixed, habit=f"{value}>{name}.max")
    if not value and isinstance(parent, ast.Compare):
        for name in site.around.unused:
            yield Rewrite(
                f"_numpy_.log({name} / (1 - {name}))",
                2.5,
                f"{{0}} stands where `{name}` should count.",
            )


def _constants(site: Site, value: float) -> Iterator[tuple[float, float]]:
    """What may have been meant, with the cost of supposing so."""
    yield from [(0, 1.5), (1, 1.5), (2, 1.7), (0.5, 1.7), (-value, 1.3)]
    yield from [(value + 1, 1.6), (value - 1, 1.6), (value * 2, 1.7), (value / 2, 1.8)]
    is_particular = bool(value % 1) or abs(value) >= 5
    if is_particular:
        yield from [(value * 10, 2.5), (value / 10, 2.5), (1 / value, 2)]
        yield from [(value * 100, 2), (1 - value, 2)] if value % 1 else []
    if abs(value) >= 5:
        yield from [(value / 100, 2), (100 - value, 2.5)]
    if 0 <= value < 0.01:
        yield from ((10.0**-power, 2.2 if value else 3) for power in (6, 8, 9, 10, 12))
    if value and (factor := site.around.factor):
        for other in (value * factor, value / factor):
            yield float(f"{other:.11g}"), 1.4 if is_particular and value != 0.5 else 2.6


def _cheapest(choices: Iterable[tuple[float, float]]) -> dict[float, float]:
    return dict(sorted(choices, key=lambda choice: -choice[1]))


def _texts(text: str) -> Iterator[str]:
    if text in _OTHER_WORDS:
        yield _OTHER_WORDS[text]
    if _SUBSCRIPTS.fullmatch(text):
        letters = [position for position, letter in enumerate(text) if letter.isalpha()]
        for first, second in combinations(letters, 2):
            if text[first:second].isalpha():
                swapped = list(text)
                swapped[first], swapped[second] = text[second], text[first]
                yield "".join(swapped)
        inputs, arrow, output = text.partition("->")
        yield ",".join(operand[::-1] for operand in inputs.split(",")) + arrow + output
        for position in letters:
            for other in ["", *sorted({text[each] for each in letters})]:
                yield text[:position] + other + text[position + 1 :]
        ending = text if "->" in text else f"{text}->"
        yield from (ending + letter for letter in sorted({text[each] for each in letters}))


def _variables(site: Site, name: str) -> Rewrites:
    value, around = site.value(), site.around
    if isinstance(site.parent, ast.AugAssign) and site.parent.target is site.node:
        value = site.scope.get(name)
    is_own = name in around.variables
    if not is_own and value is not None and shape_of(value) is None:
        return  # a module or a function
    shape = shape_of(value)
    for other, held in site.scope.items():
        # NumPy takes seconds over a list that holds itself.
        if other == name or f"{other}.append(" in around.draft.lines[site.node.lineno - 1]:
            continue
        if value is None:
            cost, message = 1.5, "{0} has no value here."
            if is_own and name in site.scope:
                cost, message = 2.5, "{0} is the wrong variable here."
        else:
            found, message = shape_of(held), "{0} is the wrong variable here."
            is_alike = (kind_of(held) == "f") == (kind_of(value) == "f")
            if found == shape:
                cost = 1.6 if is_alike else 2.4
            elif found is not None and shape is not None and len(found) == len(shape):
                cost = 2 if is_alike else 3
            else:
                cost = 2.4 if isinstance(site.parent, ast.Call | ast.Attribute) and found else 3.4
        cost -= 0.7 * (other in around.unused) + 0.4 * _are_twins(name, other)
        is_meant = value is None and (other in around.unused or _is_spelt_like(name, other))
        yield Rewrite(other, cost, message, habit=f"{name}>{other}", renames=is_meant)
        # As `X, y` for `X_train, y_train`, or `p0, p1` for `q0, q1`.
        if other.startswith(name) or (name[-1] == other[-1] and name[-1].isdigit()):
            habit = other.removeprefix(name) if other.startswith(name) else name[:-1] + other[:-1]
            yield Rewrite(other, cost, message, habit=habit)


def _fuller_values(site: Site, name: str) -> Rewrites:
    """In place of a variable, one number for each part, or what another line makes of it."""
    shape, parent = site.shape(), site.parent
    if shape == () and isinstance(parent, ast.BinOp) and parent.right is site.node:
        spread = ", None" * (len(site.shape(parent) or ()) - 1)
        message = "{0} is one number, where each part needs its own."
        for other, held in site.scope.items():
            if len(shape_of(held) or ()) == 1:
                yield Rewrite(f"{other}[:{spread}]", 2, message)
    for node in site.around.parents if shape else ():
        match node:
            case ast.Call(ast.Name(), [ast.Name(given), *_]) as step if given == name:
                if step is not parent and site.shape(step) == shape:
                    yield Rewrite(site.code(step), 2, "{0} lacks the step that {1} has.", (step,))


def _entries(site: Site) -> Rewrites:
    """In place of a count or a position, an entry of a vector or a list."""
    name = site.code()
    if not is_count(site.value()) or site.is_index or isinstance(site.node, ast.Constant):
        return
    for other, held in site.scope.items():
        if isinstance(held, list) or len(shape_of(held) or ()) == 1:
            yield Rewrite(f"{other}[{name}]", 1.9, "{0} is a position, not the entry there.")
            for index in (n for n, value in site.scope.items() if is_count(value) and n != name):
                yield Rewrite(f"{other}[{index}]", 2.5, "{0} is the wrong number here.")


def _is_spelt_like(name: str, other: str) -> bool:
    return bool(get_close_matches(name.lower(), [other.lower()], cutoff=0.5))


def _are_twins(name: str, other: str) -> bool:
    """As `mu0` and `mu1` are, or `X` and `X_train`."""
    return (
        (len(name) > 1 and name[:-1] == other[:-1])
        or name.startswith(other)
        or other.startswith(name)
    )


def _indices(site: Site, node: ast.Subscript) -> Rewrites:
    whole, index = site.code(node.value), node.slice
    parts = [site.code(part) for part in (index.elts if isinstance(index, ast.Tuple) else [index])]
    axis = "{0} indexes the wrong axis."
    if len(parts) == 1 and site.may_have(2, node.value):
        yield Rewrite(f"{whole}[:, {parts[0]}]", 1, axis, habit="columns")
        message = "{0} is a whole row, where one entry is meant."
        for other in (name for name, held in site.scope.items() if is_count(held)):
            yield Rewrite(
                f"{whole}[{parts[0]}, {other}]", 1.5 if other == parts[0] else 2.2, message
            )
    yield from _by_rank(site, node)
    if len(parts) > 1:
        yield Rewrite(f"{whole}[{', '.join(parts[::-1])}]", 1, axis, habit="rows")
    if len(parts) > 2:
        yield Rewrite(f"{whole}[{', '.join([parts[1], parts[0], *parts[2:]])}]", 1.3, axis)
        yield Rewrite(f"{whole}[{', '.join([*parts[:-2], parts[-1], parts[-2]])}]", 1.3, axis)
    if len(parts) == 2 and parts[0] == ":":
        code = f"{whole}[_numpy_.arange(len({whole})), {parts[1]}]"
        yield Rewrite(code, 1.8, "{0} takes whole columns, not one entry from each row.")
    if isinstance(node.value, ast.Subscript):
        inner, rest = site.code(node.value.slice), parts[parts[0] == ":" :]
        message = "{0} indexes twice, so the second index applies to a copy, or to the wrong axis."
        code = f"{site.code(node.value.value)}[{', '.join([inner, *rest])}]"
        yield Rewrite(code, 1, message, habit="twice")
        yield Rewrite(f"{site.code(node.value.value)}[{inner}, {parts[-1]}]", 1.2, message)
    if len(parts) == 2 and all(site.shape(part) for part in getattr(index, "elts", ())):
        message = "{0} pairs its two indices entry by entry, and does not cross them."
        yield Rewrite(f"{whole}[{parts[0]}][:, {parts[1]}]", 1.5, message)
    # Iterating over `np.r_` itself would never end.
    if isinstance(node.ctx, ast.Load) and not isinstance(site.value(node.value), _JOINERS):
        message = "{0} takes only a part of {1}, or takes it in the wrong arrangement."
        yield Rewrite(whole, 1.6, message, (node.value,), f"whole {parts}")
    if len(parts) == 1 and (kind := kind_of(site.value(index))) and site.shape(index):
        if kind == "b":
            yield Rewrite(
                f"{whole}[~{parts[0]}]",
                1.3 if parts[0].isidentifier() else 1.7,
                "{0} selects the wrong rows.",
            )
        for label in ("0", "1") if kind == "i" else ():
            message = "{1} holds numbers, so {0} picks by position and not by a mask."
            yield Rewrite(f"{whole}[{parts[0]} == {label}]", 1.5, message, (index,))


def _by_rank(site: Site, node: ast.Subscript) -> Rewrites:
    """For an entry that is picked by its position, as if that told its rank."""
    whole = site.code(node.value)
    match node.slice:
        case ast.BinOp(length, ast.FloorDiv(), ast.Constant(2)):
            code = f"({site.code()} + {whole}[({site.code(length)} - 1) // 2]) / 2"
            yield Rewrite(code, 1.5, "{0} is only one of the two middle entries of an even number.")
    if len(site.shape(node.value) or ()) == 1 and site.shape() == ():
        ends = ("max", "min") if ast.unparse(node.slice) == "0" else ("min", "max")
        for end, habit in zip(ends, ("descending", "ascending"), strict=True):
            message = "{0} relies on an order that the entries need not have."
            yield Rewrite(f"{whole}.{end}()", 1.7, message, habit=whole + habit)


def _slices(site: Site, node: ast.Slice) -> Rewrites:
    low, high, step = (site.code(p) if p else "" for p in (node.lower, node.upper, node.step))
    others = [":", f"{high}:{low}", f"{low}:{high}:-1", f"{low}:{high}", "1:", ":-1"]
    if bound := low or high:
        others += [f"-{bound}:", f":-{bound}", f":-{bound} - 1:-1", bound]
    for other in others:
        is_bare = not (low or high or step)
        message = "The slice {0} takes the wrong entries."
        yield Rewrite(other, 2.6 if is_bare else 1.4, message, rearranges=other.endswith(":-1"))

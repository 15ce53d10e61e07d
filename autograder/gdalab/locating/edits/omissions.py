"""Edits that add what was left out: a transpose, a function, a factor, a term or an index."""

import ast
import re

import numpy as np

from gdalab.locating.edits.sites import NUMPY, Rewrite, Rewrites, Site, is_count, kind_of, shape_of

_COMPUTED = (ast.Name, ast.Call, ast.BinOp, ast.Subscript, ast.Attribute, ast.Compare, ast.UnaryOp)
_ALIAS = re.compile(r"\w+(\[[:, ]+\]|\.view\(\))?|\w+\.asarray\(.*|.*copy=False\)")
_LENGTH = re.compile(r"len\(\w+\)|\w+\.(shape\[\d\]|size)")
# Code around a float value, with its cost and what its absence means.
_STEPS = [
    ("-{}", 1.8, "{0} has the wrong sign."),
    ("{} ** 2", 2, "A power of {0} is missing."),
    ("_numpy_.sqrt({})", 2, "A root of {0} is missing."),
    ("_numpy_.log({})", 2, "{0} is not on the logarithmic scale that is needed here."),
    ("_numpy_.exp({})", 2.2, "{0} is still on the logarithmic scale."),
    ("_numpy_.abs({})", 2, "{0} keeps its sign where only its size matters."),
    ("{} / 2", 2, "{0} lacks a constant factor."),
    ("2 * {}", 2.1, "{0} lacks a constant factor."),
    ("1 - {}", 2.4, "{0} is the complement of what is needed."),
    ("1 / {}", 2.8, "{0} is upside down."),
]
COMPLEMENT = "{0} stands where its complement belongs."
NOT_CENTRED = "{0} is not centred."
MISSING = {
    "/": "{0} still has to be divided by something.",
    "*": "{0} lacks a factor.",
    "-": "Something is not subtracted from {0}.",
    "+": "{0} lacks a term.",
    "@": "{0} lacks a matrix product.",
}


def omission_edits(site: Site) -> Rewrites:
    node, value = site.node, site.value()
    if getattr(site.parent, "iter", None) is node and not isinstance(node, ast.Tuple | ast.List):
        yield from _loops_over(site)
    elif getattr(site.parent, "iter", None) is node:
        for size in site.sizes():
            yield Rewrite(f"range({size})", 1.8, "{0} is written in, whatever the input.")
    match node:
        case ast.List([mask]) | (ast.Compare() as mask) if not site.is_index:
            yield from _masked(site, mask)
    if isinstance(node, ast.Constant | ast.List | ast.ListComp) and site.is_whole:
        if not isinstance(node, ast.Constant) and getattr(node, "elts", True):
            yield Rewrite(f"{NUMPY}.array({site.code()})", 1.5, "{0} is a list, not an array.")
        return
    if not isinstance(node, _COMPUTED) or not isinstance(
        getattr(node, "ctx", ast.Load()), ast.Load
    ):
        return
    if isinstance(value, list):
        yield Rewrite(f"{NUMPY}.array({site.code()})", 1.5, "{0} is a list, not an array.")
        if site.is_whole and all(shape_of(entry) == () or type(entry) is tuple for entry in value):
            yield Rewrite(f"sorted({site.code()})", 1.5, "{0} is not sorted.")
    if isinstance(value, tuple | list) and not isinstance(site.parent, ast.Subscript):
        for index in (0, 1):
            yield Rewrite(
                f"{site.code()}[{index}]", 1.6, "{0} has several parts, and one is needed."
            )
    is_measured = getattr(site.parent, "attr", "") in ("shape", "size", "T") or (
        getattr(getattr(site.parent, "func", None), "id", "") == "len"
    )
    if (shape := shape_of(value)) is None or (is_measured and site.parent and not shape):
        return
    if shape and isinstance(node, ast.Name):
        yield from _selections(site, shape)
    if len(shape) == 1 and isinstance(node, ast.Subscript) and not is_measured:
        for name, held in site.scope.items():
            if kind_of(held) == "i" and shape_of(held) == shape and name in site.code():
                message = f"In {{0}}, a negative entry of `{name}` counts from the end."
                yield Rewrite(f"{site.code()}[{name} >= 0]", 1.8, message)
    if is_measured:
        return
    if shape and isinstance(node, ast.Name) and isinstance(site.parent, ast.Call | ast.Compare):
        for part in (":-1", "1:"):
            cost = 2.3 + 0.1 * (node.id in site.around.parameters)
            yield Rewrite(f"{node.id}[{part}]", cost, "{0} has one entry too many for this.")
    yield from _forms(site, shape)
    if is_count(value):
        # `n = len(x)` is never a slip, though changing it may make up for two further down.
        is_a_length = isinstance(site.parent, ast.Assign) and _LENGTH.fullmatch(site.code())
        for step in () if is_a_length else ("+ 1", "- 1"):
            yield Rewrite(f"{site.code()} {step}", 1.8, "{0} is off by one.", habit=step)
        if site.is_index and isinstance(node, ast.Name):
            yield Rewrite(f"-1 - {site.code()}", 1.7, "{0} counts from the wrong end.")
        if isinstance(site.parent, ast.BinOp | ast.AugAssign) and isinstance(
            site.parent.op, ast.Div
        ):
            yield Rewrite(f"{site.code()} ** 2", 1.6, "{0} is the wrong divisor.")
    if kind_of(value) != "b" and not site.is_index:
        if not shape or np.any(value):  # a function of a blank array could only change its shape
            yield from _steps(site, shape)
        yield from _terms(site, shape)


def _loops_over(site: Site) -> Rewrites:
    code = site.code()
    if isinstance(site.value(), range | zip):
        return
    yield Rewrite(f"sorted({code})", 1.5, "The loop takes {0} in the order in which it comes.")
    yield Rewrite(f"range(len({code}))", 1.4, "The loop takes the entries of {0}, not positions.")
    yield Rewrite(f"enumerate({code})", 1.6, "The loop takes the entries of {0} without positions.")
    if kind_of(site.value()) == "i":
        message = "The loop takes every entry of {0}, not each different value once."
        yield Rewrite(f"{NUMPY}.unique({code})", 1.3, message)


def _masked(site: Site, mask: ast.expr) -> Rewrites:
    shape = site.shape(mask)
    for name, held in site.scope.items() if shape and kind_of(site.value(mask)) == "b" else ():
        if kind_of(held) == "f" and (shape_of(held) or ())[:1] == shape:
            message = "{0} is the mask itself, not the entries that it selects."
            yield Rewrite(f"{name}[{site.code(mask)}]", 1.9, message, habit=f"{name}[mask]")


def _prominence(site: Site) -> float:
    """What it costs extra to suppose that something is missing in so small a part."""
    if site.is_whole:
        return 0
    parent = site.parent
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub):
        return 0.3
    if isinstance(parent, ast.Call | ast.Compare) or (
        isinstance(parent, ast.BinOp)
        and isinstance(parent.op, ast.Div)
        and parent.right is site.node
    ):
        return 0.5
    return 1


def _of_a_conversion(site: Site) -> float:
    """The extra cost of a step, such as a root, that gives another kind of quantity.

    A variable that a call defines is usually what its author meant it to be. If it is read only
    once, the step is likelier to be missing there.
    """
    around = site.around
    match site.node, site.parent:
        case ast.Name(name), _ if around.reads[name] == 1 and name not in around.parameters:
            return 0
        case ast.Call(), ast.Assign([ast.Name(name)]) if around.reads[name] == 1:
            return 0.4
    return _prominence(site)


def _forms(site: Site, shape: tuple[int, ...]) -> Rewrites:
    code, kind, extra = site.code(), kind_of(site.value()), _prominence(site)
    if len(shape) >= 2:
        yield Rewrite(
            f"{code}.T",
            1.5 + 0.2 * site.is_whole,
            "{0} has its rows and columns the wrong way round: it lacks a transpose.",
            habit="+T",
        )
        if 1 in shape:
            message = f"{{0}} has an extra axis of length 1: its shape is {shape} in one case."
            yield Rewrite(f"{code}.ravel()", 1.6 + extra, message, habit="ravel")
            yield Rewrite(f"{code}.item()", 1.8 + extra, message)
    if len(shape) == 3:
        yield Rewrite(f"{code}.transpose(0, 2, 1)", 2, "{0} has its axes in the wrong order.")
    if shape and (site.is_whole or isinstance(site.parent, ast.BinOp | ast.Compare)):
        message = "{0} lines up with the wrong axis when it is broadcast."
        yield Rewrite(
            f"{code}[:, None]",
            1.3 + (len(shape) > 1) + 0.6 * site.is_whole,
            message,
            habit="column",
        )
        yield Rewrite(
            f"{code}[:, None, None]" if len(shape) == 1 else f"{code}[..., None]",
            2.1 + 0.6 * site.is_whole,
            message,
        )
    if isinstance(site.value(), np.matrix):
        yield Rewrite(f"{NUMPY}.asarray({code})", 1.5, "{0} is an `np.matrix`, not a plain array.")
    if not site.is_whole and not (kind == "b" or isinstance(site.node, ast.Name)):
        return
    if shape and kind != "b":
        message = "{0} is in the wrong order."
        yield Rewrite(f"{code}[::-1]", 2 + extra, message)
        yield Rewrite(
            f"{code}[:, ::-1]" if len(shape) > 1 else f"{NUMPY}.sort({code})", 2.2 + extra, message
        )
    if site.is_whole:
        if len(shape) == 2:
            yield Rewrite(f"{NUMPY}.sort({code}, axis=0)", 2.3, "{0} is not sorted.")
        message = "{0} has the wrong type of number."
        for wanted in ("int", "float") if kind != "f" else ("int",):
            cast = f"{code}.astype({wanted})" if shape else f"{wanted}({code})"
            # A variable's type is likelier to be wrong where it is made.
            yield Rewrite(cast, 1.5 if kind == "b" else 2 + 0.3 * code.isidentifier(), message)
        if kind == "i" and shape and np.isin(site.value(), (0, 1)).all():
            yield Rewrite(f"{code} == 1", 1.5, "{0} holds numbers, and is not a mask.")
        if kind == "c":
            yield Rewrite(f"{code}.real", 1.5, "{0} is complex.")
        if shape and isinstance(site.node, ast.Name | ast.Subscript | ast.Call):
            message = "{0} is not a copy, so changing it changes the original too."
            is_alias = _ALIAS.fullmatch(code) and not isinstance(site.parent, ast.Return)
            cost = 0.7 if is_alias else 1.7
            yield Rewrite(f"{NUMPY}.array({code}, dtype=float)", cost, message)
    if kind == "b" and shape:
        yield Rewrite(f"~{code}", 1.8, "{0} is true for the wrong entries.")


def _steps(site: Site, shape: tuple[int, ...]) -> Rewrites:
    code, extra = site.code(), _prominence(site)
    for step, cost, message in _STEPS:
        if step == "-{}" and isinstance(site.parent, ast.Call):
            cost -= extra  # as in `exp(-z)`
        cost += _of_a_conversion(site) if "_numpy_" in step or "**" in step else extra
        yield Rewrite(step.format(code), cost, message, habit=step if site.is_whole else "")
    if site.is_whole and not shape and kind_of(site.value()) == "f" and site.value() > 1:
        yield Rewrite(f"min({code}, 1.0)", 1.8, "{0} has no upper limit.")
    complement = f"1 - {code}"
    if isinstance(site.node, ast.Name) and not shape and kind_of(site.value()) == "f":
        # Where both are in use, each is easily put in the other's place.
        is_in_use = any(complement in line for line in site.around.draft.lines)
        cost = 0.7 if is_in_use else 1.7 if 0 < site.value() < 1 else 2.6
        if ast.unparse(site.parent) != complement:
            yield Rewrite(complement, cost, COMPLEMENT, habit=complement, rearranges=is_in_use)
        if 0 < site.value() < 1 and isinstance(site.parent, ast.Call):
            message = "{0} is a probability, not the odds."
            yield Rewrite(f"{code} / (1 - {code})", 2, message, habit="odds")
    if len(shape) >= 2 and shape[-1] == shape[-2]:
        message = "{0} is the matrix itself, where another one made from it is needed."
        yield Rewrite(f"{NUMPY}.linalg.inv({code})", 1.8, "{0} is not inverted.", habit="inv")
        yield Rewrite(f"{NUMPY}.linalg.cholesky({code})", 2.1 + extra / 2, message)
        for name in ("diag", "trace", "linalg.det"):
            message = "{0} is the whole matrix, where less of it is needed."
            yield Rewrite(f"{NUMPY}.{name}({code})", 2.2 + extra, message)
    if len(shape) == 1:
        yield Rewrite(
            f"{NUMPY}.diag({code})", 2.2 + _of_a_conversion(site), "{0} is a vector, not a matrix."
        )
        yield Rewrite(f"{NUMPY}.cumsum({code})", 2.2 + extra / 2, "{0} is not accumulated.")
    for reduction in ("sum", "mean", "max") if shape and extra < 1 else ():
        for axis in ("", "axis=0", "axis=1") if len(shape) > 1 else ("",):
            cost = 2.2 + extra + 0.6 * (reduction != "sum")
            yield Rewrite(f"{code}.{reduction}({axis})", cost, "{0} is not reduced over an axis.")
    if len(shape) == 2:
        message = NOT_CENTRED
        for name, held in site.scope.items():
            if (shape_of(held) or ())[1:] == shape[1:] and name in (code, *site.around.parameters):
                yield Rewrite(
                    f"{code} - {name}.mean(axis=0)", 2.2 + extra / 2, message, habit="centre"
                )
    if len(shape) == 1 and site.is_whole:
        message = "{0} is not normalised."
        yield Rewrite(f"{code} / {NUMPY}.linalg.norm({code})", 2.4, message)
        yield Rewrite(f"{code} / {code}.sum()", 2.4, message)
    if not shape and isinstance(site.parent, ast.BinOp | ast.AugAssign):
        for name, held in site.scope.items():
            if len(size := shape_of(held) or ()) == 2 and size[0] == size[1]:
                message = "{0} reaches every entry of the matrix, not the diagonal alone."
                yield Rewrite(f"{code} * {NUMPY}.eye(len({name}))", 2, message)
                break
    for name, parameters in site.around.helpers.items() if shape and site.is_whole else ():
        message = f"{{0}} still needs the step that `{name}` does."
        if len(parameters) == 1:
            cost = 1.7 if isinstance(site.parent, ast.Return) else 2.2
            # A division by its length is the student's own attempt at such a last step.
            yield Rewrite(f"{name}({code})", 0.9 if "/ np.linalg.norm(" in code else cost, message)
        for other in sorted(site.around.unused & site.scope.keys()) if len(parameters) == 2 else ():
            yield Rewrite(f"{name}({code}, {other})", 1.8, message)


def _terms(site: Site, shape: tuple[int, ...]) -> Rewrites:
    code, extra, unused = site.code(), _prominence(site), site.around.unused
    lines = site.around.draft.lines[: site.node.lineno]
    labels = _labels_at_hand(site) if extra < 1 else {}
    for size in site.sizes() if extra < 1 else ():
        for symbol in "/*":
            cost = 2.2 + extra + 0.4 * (symbol == "*")
            yield Rewrite(f"{code} {symbol} {size}", cost, MISSING[symbol], habit=symbol + size)
    for name, held in site.scope.items():
        found = shape_of(held)
        if found is None or name == code or kind_of(held) == "b":
            continue
        cost = 1.6 + extra / 2 if name in unused else 3 + extra
        if name in site.around.parameters and found in (shape, ()) and site.is_whole:
            cost = min(cost, 2.4)
        also = f" `{name}` is never used." if name in unused else ""
        if "log" in code and extra < 1 and any(_is_a_shift(name, line) for line in lines):
            yield Rewrite(f"{code} + {name}", 1.3, f"The shift by `{name}` is not undone in {{0}}.")
        if all(a == b or 1 in (a, b) for a, b in zip(shape[::-1], found[::-1], strict=False)):
            if len(found) <= len(shape) or name in unused:
                for symbol in "-+*/":
                    message = MISSING[symbol] + also
                    yield Rewrite(f"{code} {symbol} {name}", cost, message, habit=symbol + name)
            if name in unused:
                for term in (f"log({name})", f"log({name} / (1 - {name}))"):
                    yield Rewrite(f"{code} + {NUMPY}.{term}", cost + 0.4, MISSING["+"] + also)
                yield Rewrite(f"{code} * (1 - {name})", cost + 0.4, MISSING["*"] + also)
            elif not found and name in site.around.parameters:
                yield Rewrite(f"{code} * (1 - {name})", cost - 0.4, MISSING["*"])
        if len(shape) > 1 and found == shape[:1]:
            for symbol in "-*/":
                yield Rewrite(f"{code} {symbol} {name}[:, None]", cost, MISSING[symbol] + also)
        if len(found) == 2 and shape:
            for product in (f"{name} @ {code}", f"{name}.T @ {code}", f"{code} @ {name}"):
                yield Rewrite(product, cost + 0.1, MISSING["@"] + also)
            if found[0] == found[1] and extra < 1:
                for matrix in (name, f"{name}.T"):
                    solved = f"{NUMPY}.linalg.solve({matrix}, {code})"
                    yield Rewrite(solved, cost + 0.1, MISSING["@"] + also)
        if not found and not shape and extra < 1:
            yield Rewrite(
                f"{code} * {NUMPY}.sign({name})", cost, "{0} has the wrong sign for some inputs."
            )
        if len(found) == 1 and not shape and extra < 1:
            for index in "01":
                for symbol in "+-":
                    yield Rewrite(
                        f"{code} {symbol} {name}[{index}]", min(cost, 2.5 + extra), MISSING[symbol]
                    )
            yield Rewrite(
                f"{code} * {name}.max()",
                2.2 if code in site.around.parameters else cost + 0.2,
                MISSING["*"],
            )
        if found and name in site.around.parameters:
            for index in (label for label, largest in labels.items() if largest < found[0]):
                for term in (f"{name}[{index}]", f"{NUMPY}.log({name}[{index}])"):
                    yield Rewrite(f"{code} + {term}", min(cost, 2.4), MISSING["+"] + also)
        if len(found) == 1 and extra < 1:
            for index in (other for other, count in site.scope.items() if is_count(count)):
                for symbol in "*/":
                    yield Rewrite(f"{code} {symbol} {name}[{index}]", cost, MISSING[symbol] + also)
                if name in unused:
                    yield Rewrite(
                        f"{code} + {NUMPY}.log({name}[{index}])", cost, MISSING["+"] + also
                    )


def _is_a_shift(name: str, line: str) -> bool:
    return bool(re.search(rf" - {name}\b", line)) and f"+ {name}" not in line


def _labels_at_hand(site: Site) -> dict[str, int]:
    """Code for the site's own labels and for the arrays of them, each with its largest."""
    parts = (part for part in ast.walk(site.node) if isinstance(part, ast.Subscript))
    held = {site.code(part): site.value(part) for part in parts}
    held |= {name: value for name, value in site.scope.items() if shape_of(value)}
    return {c: np.max(value, initial=-1) for c, value in held.items() if kind_of(value) == "i"}


def _selections(site: Site, shape: tuple[int, ...]) -> Rewrites:
    if isinstance(site.parent, ast.Subscript) and site.parent.value is site.node:
        return
    code, message = site.code(), "All of {0} is used here, where only a part of it belongs."
    counts = [n for n, held in site.scope.items() if is_count(held) and 0 <= held < shape[0]]
    for index in counts:
        yield Rewrite(f"{code}[{index}]", 2, message, habit=f"[{index}]")
    for index in ("0", "1", "-1"):
        yield Rewrite(f"{code}[{index}]", 2.8, message)
    for node in site.around.parents:
        is_mask = isinstance(node, ast.Compare) and site.shape(node) == shape[:1]
        if is_mask and isinstance(node, ast.expr) and site.around.parents[node] is not site.parent:
            for sign in ("", "~"):
                yield Rewrite(f"{code}[{sign}{site.code(node)}]", 2.5, message)
    for name, held in site.scope.items():
        if kind_of(held) in ("b", "i") and shape_of(held) and name != code:
            yield Rewrite(f"{code}[{name}]", 2.2, message, habit=f"[{name}]")
            if kind_of(held) == "b":
                yield Rewrite(f"{code}[~{name}]", 2.3, message, habit=f"[~{name}]")
                yield Rewrite(f"{code}[:, {name}]", 2.6, message)
            elif len(shape) == 2 and len(held) == shape[1]:
                yield Rewrite(f"{code}[:, {name}]", 2.2, "{0} is not put in order.")
            if kind_of(held) == "i" and len(held) == shape[0]:
                for label in [*counts, "0", "1"]:
                    cost = 2.2 if label in counts else 2.6
                    yield Rewrite(f"{code}[{name} == {label}]", cost, message)

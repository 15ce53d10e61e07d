"""Edits of calls that reduce an array: their axes, their weights, and how they choose an entry."""

import ast

from gdalab.locating.edits.applied import Applied
from gdalab.locating.edits.sites import NUMPY, Rewrite, Rewrites, Site, kind_of, shape_of

_REDUCING = {
    "sum", "mean", "average", "max", "min", "amax", "amin", "argmax", "argmin", "std", "var",
    "median", "prod", "any", "all", "norm", "count_nonzero", "ptp", "nanmean", "nansum",
}  # fmt: skip
_WITH_AXIS = _REDUCING | {
    "quantile", "percentile", "sort", "argsort", "cumsum", "stack", "concatenate", "flip", "reduce",
    "squeeze",
}  # fmt: skip
_FOR_A_LOG_OF_A_SUM = {
    **dict.fromkeys(("max", "amax"), "{0} keeps the largest term, and leaves out the others."),
    "sum": "{0} adds up logarithms, which multiplies the numbers that they stand for.",
}


def reduction_edits(site: Site) -> Rewrites:
    if isinstance(node := site.node, ast.Call) and (call := Applied.of(site, node)).subject:
        yield from _axes(site, node, call)
        if call.name in ("mean", "average", "sum"):
            yield from _weights(site, call, call.subject)
        elif call.name in ("argmax", "argmin"):
            yield from _choices(site, call, call.subject)
        if call.name in _FOR_A_LOG_OF_A_SUM:
            code = call.as_log_sum_exp(site.code(call.subject))
            yield Rewrite(code, 1.9, _FOR_A_LOG_OF_A_SUM[call.name])


def _axes(site: Site, node: ast.Call, call: Applied) -> Rewrites:
    name, keywords = call.name, {keyword.arg for keyword in node.keywords}
    has_axes = site.may_have(2, call.subject) or isinstance(site.value(call.subject), list)
    if name not in _WITH_AXIS or not (has_axes or name == "stack"):
        return
    for axis in () if "axis" in keywords else (0, 1):
        message = "{0} is given no axis, so it does not work along the right one."
        yield Rewrite(call.setting(f"axis={axis}"), 0.9, message, habit=f"axis={axis}")
        if name in _REDUCING:
            yield Rewrite(call.setting(f"axis={axis}", "keepdims=True"), 1.4, message)
    if name in _REDUCING and "keepdims" not in keywords:
        message = "{0} drops its axis, so the result lines up with the wrong one later."
        yield Rewrite(call.setting("keepdims=True"), 1.2, message, habit="keepdims")


def _weights(site: Site, call: Applied, subject: ast.expr) -> Rewrites:
    values, shape = site.code(subject), site.shape(subject)
    for name, held in site.scope.items():
        if shape and shape_of(held) == shape[:1] and name != values:
            code = f"{NUMPY}.average({values}, axis=0, weights={name})"
            yield Rewrite(code, 2, "{0} gives every entry the same weight.")
        if call.name == "mean" and kind_of(held) == "i" and len(shape_of(held) or ()) == 1:
            code = f"{NUMPY}.average({values}, axis=-1, weights={NUMPY}.bincount({name}))"
            yield Rewrite(code, 1.9, "{0} gives a small group as much weight as a large one.")
    match subject:
        case ast.BinOp(left, ast.Mult(), right) if call.name == "mean":
            message = "{0} divides by the number of entries, not by their total weight."
            for weights in (left, right):
                yield Rewrite(f"{site.code()} / {NUMPY}.mean({site.code(weights)})", 1.7, message)


def _choices(site: Site, call: Applied, subject: ast.expr) -> Rewrites:
    values = site.code(subject)
    if kind_of(site.value(subject)) == "b":
        code = f"{NUMPY}.where({call.renamed('any')}, {site.code()}, {values}.shape[-1] - 1)"
        yield Rewrite(code, 1.7, "{0} gives 0 where no entry is true.")
    if site.may_have(2, subject):
        return
    message = "{0} picks the first of several equal entries."
    yield Rewrite(f"len({values}) - 1 - {call.on(values + '[::-1]')}", 1.7, message)
    keys = f"{'-' * (call.name == 'argmax')}{NUMPY}.array({values})"
    for name in site.around.parameters:
        if len(shape_of(site.scope.get(name)) or ()) == 1:
            for sign in "-+":
                yield Rewrite(f"{NUMPY}.lexsort(({sign}{name}, {keys}))[0]", 1.8, message)

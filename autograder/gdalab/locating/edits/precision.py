"""Edits that keep the mathematics, in a form that does not overflow or lose its digits."""

import ast
import re

import numpy as np

from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edits.applied import Applied
from gdalab.locating.edits.sites import NUMPY, Rewrite, Rewrites, Site, kind_of, shape_of
from gdalab.locating.running import Observation, span_of

CANCELLATION = "{0} subtracts two large numbers that are nearly equal, which loses their digits."


def precision_edits(site: Site) -> Rewrites:
    match node := site.node:
        case ast.Call() if (call := Applied.of(site, node)).subject:
            yield from _steadier(site, call, call.subject)
        case ast.BinOp():
            yield from _steadier_difference(site, node)
            yield from _centred_first(site, node)


def _centred_first(site: Site, node: ast.BinOp) -> Rewrites:
    """In place of the mean of products minus the product of means."""
    if not _has_cancelled(node, site.around.seen):
        return
    product = site.code(node.left)
    for name, held in site.scope.items():
        if shape_of(held):
            centred = re.sub(rf"(?<![\w.]){name}\b", f"({name} - {name}.mean(axis=0))", product)
            if centred != product:
                yield Rewrite(centred, 1, CANCELLATION)


def cancellation_in(draft: Draft, seen: Observation) -> Edit | None:
    """The first subtraction that lost its digits, as an edit that changes nothing."""
    for node in ast.walk(draft.tree):
        if isinstance(node, ast.BinOp) and _has_cancelled(node, seen):
            return Edit(node.lineno - 1, {}, 0, CANCELLATION, [node])
    return None


def _has_cancelled(node: ast.BinOp, seen: Observation) -> bool:
    """Whether it is a subtraction that left less than half of float64's digits."""
    term, difference = (seen.values.get(span_of(part), 0) for part in (node.left, node))
    if not (isinstance(node.op, ast.Sub) and kind_of(term) == kind_of(difference) == "f"):
        return False
    return bool(np.abs(term).max(initial=0) > 1e8 * np.abs(difference).max(initial=0) > 0)


def _steadier_difference(site: Site, node: ast.BinOp) -> Rewrites:
    message = "{0} loses its digits when the exponent is tiny."
    match node:
        case ast.BinOp(ast.Call(ast.Attribute(_, "exp"), [power]), ast.Sub(), ast.Constant(1)):
            yield Rewrite(f"{NUMPY}.expm1({site.code(power)})", 1, message)
        case ast.BinOp(
            ast.BinOp(base, ast.Pow(), power) | ast.Call(ast.Attribute(_, "power"), [base, power]),
            ast.Sub(),
            ast.Constant(1),
        ):
            exponent = f"{site.code(power)} * {NUMPY}.log({site.code(base)})"
            yield Rewrite(f"{NUMPY}.expm1({exponent})", 1, message)


def _steadier(site: Site, call: Applied, subject: ast.expr) -> Rewrites:
    """The same mathematics, in a form that neither overflows nor underflows."""
    if call.name == "exp" and site.shape(subject):
        powers = site.code(subject)
        shifted = call.on(f"{powers} - {powers}.max(axis=-1, keepdims=True)")
        yield Rewrite(shifted, 1.5, "{0} overflows or underflows for extreme values.")
    if call.name == "log" and isinstance(subject, ast.Call):
        inner = Applied.of(site, subject)
        message = "{1} overflows or underflows before its logarithm is taken."
        if inner.name == "det" and inner.arguments:
            yield Rewrite(
                f"{NUMPY}.linalg.slogdet({inner.arguments[0]})[1]", 1, message, (subject,)
            )
        if inner.name == "prod" and inner.subject:
            logs = f"{NUMPY}.log({site.code(inner.subject)})"
            yield Rewrite(inner.on(logs).replace("prod(", "sum("), 1, message, (subject,))
        if inner.name == "sum" and inner.subject:
            logs = f"{NUMPY}.log({site.code(inner.subject)})"
            if isinstance(inner.subject, ast.Call) and inner.subject.args:
                logs = site.code(inner.subject.args[0])
            yield Rewrite(inner.as_log_sum_exp(logs), 1, message, (inner.subject,))

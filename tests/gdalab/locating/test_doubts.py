"""Which line is marked when edits of two lines both mend the answer."""

import ast

import pytest

from gdalab.locating.doubts import likeliest_first
from gdalab.locating.drafts import Draft, Edit


def edit_of(draft, line, old, new):
    (node,) = (
        node
        for node in ast.walk(draft.tree)
        if isinstance(node, ast.expr) and node.lineno == line + 1 and ast.unparse(node) == old
    )
    text = draft.lines[line]
    changed = f"{text[: node.col_offset]}({new}){text[node.end_col_offset :]}"
    return Edit(line, {line: changed}, 2.0, "", [node], new)


# The lines of a function, then the true repair and the one that only makes up for the fault.
RIVALS = {
    "a division that undoes a product": (
        ["g = x * w", "h = g.T @ x", "return h + 1"],
        (1, "w", "np.sqrt(w)"),
        (2, "g.T", "g.T / w"),
    ),
    "an order that is reversed at the end": (
        ["u = x[:, -2:]", "return w @ u"],
        (1, "x[:, -2:]", "x[:, -2:][:, ::-1]"),
        (2, "w @ u", "(w @ u)[:, ::-1]"),
    ),
    "a variable that is named as a logarithm": (
        ["log_p = f(x)", "return w * log_p"],
        (2, "log_p", "np.exp(log_p)"),
        (1, "f(x)", "np.exp(f(x))"),
    ),
    "a variable that is not": (
        ["p = f(x)", "return w * p"],
        (1, "f(x)", "np.exp(f(x))"),
        (2, "p", "np.exp(p)"),
    ),
    "a result that is returned too soon": (
        ["t = f(x)", "return float(t)"],
        (2, "float(t)", "float(t) + w"),
        (1, "f(x)", "f(x) + w"),
    ),
    "a factor of a sum": (
        ["terms = f(x)", "total = np.sum(terms)", "return total - w"],
        (2, "np.sum(terms)", "np.sum(terms) / 2"),
        (1, "f(x)", "f(x) / 2"),
    ),
    "one part of a result": (
        ["a = f(x)", "return (a, w)"],
        (1, "f(x)", "f(x) - 3"),
        (2, "a", "a - 3"),
    ),
    "a count that agrees with its name": (
        ["n0 = np.sum(x == 0)", "return w / n0"],
        (2, "n0", "len(x)"),
        (1, "x == 0", "x >= 0"),
    ),
    "a line that has a twin": (
        ["a0 = f(x, 0)", "a1 = f(x, 1)", "z = a1 - a0", "return z > 0"],
        (3, "a1 - a0", "a1 - a0 + w"),
        (2, "f(x, 1)", "f(x, 1) + w"),
    ),
}


@pytest.mark.parametrize("name", RIVALS)
def test_the_repair_that_makes_up_for_another_line_costs_more(name):
    lines, true, rival = RIVALS[name]
    draft = Draft.of(["\n    ".join(["def answer(x, w):", *lines])])
    first, second = likeliest_first([edit_of(draft, *rival), edit_of(draft, *true)], draft)
    assert (first.line, second.line) == (true[0], rival[0])
    assert first.cost < second.cost

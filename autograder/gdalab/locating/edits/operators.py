"""Edits of operators, of their operands' order, and of brackets."""

import ast
from itertools import combinations

from gdalab.locating.edits.omissions import COMPLEMENT
from gdalab.locating.edits.sites import NUMPY, Rewrite, Rewrites, Site, kind_of

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**",
    ast.FloorDiv: "//", ast.Mod: "%", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|",
    ast.LShift: "<<", ast.RShift: ">>", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Eq: "==", ast.NotEq: "!=", ast.Is: "is", ast.IsNot: "is not", ast.In: "in",
    ast.NotIn: "not in",
}  # fmt: skip
# What may have been meant in place of each operator, with the cost of supposing so.
MEANT: dict[str, dict[str, float]] = {
    "+": {"-": 1, "*": 2},
    "-": {"+": 1, "/": 2, "*": 3},
    "*": {"@": 1, "/": 1.3, "**": 1.5, "+": 2, "-": 3},
    "/": {"*": 1.3, "-": 2, "//": 3},
    "@": {"*": 1.3},
    "**": {"*": 2},
    "//": {"/": 0.5},
    "%": {"/": 2, "//": 2},
    "^": {"**": 0.5},
    "&": {"|": 1},
    "|": {"&": 1},
    "<": {"<=": 1, ">": 1, ">=": 1.5, "==": 2.5},
    "<=": {"<": 1, ">=": 1, ">": 1.5, "==": 1.6},
    ">": {">=": 1, "<": 1, "<=": 1.5, "!=": 2.5},
    ">=": {">": 1, "<=": 1, "<": 1.5, "==": 1.6},
    "==": {"!=": 1.3, "<=": 1.5, ">=": 1.5, "<": 2, ">": 2},
    "!=": {"==": 1, ">": 2, "<": 2, ">=": 2},
    "is": {"==": 0.5, "is not": 1},
    "is not": {"!=": 0.5, "is": 1},
    "in": {"not in": 1},
    "not in": {"in": 1},
}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "@": 2, "//": 2, "%": 2, "**": 3}
_LONGEST_CHAIN = 9
NO_ALLOWANCE = "{0} makes no allowance for rounding."
_ONLY = {
    "/": "Only {1} is divided by {2}.",
    "*": "Only {1} is multiplied by {2}.",
    "@": "Only {1} is multiplied by {2}.",
    "**": "Only {1} is raised to the power {2}.",
}
_WRONG_OPERATOR = {
    ("+", "-"): "{2} is added here, which gives it the wrong sign.",
    ("-", "+"): "{2} is subtracted here, which gives it the wrong sign.",
    ("*", "@"): "{0} multiplies entry by entry, which is not the matrix product.",
    ("@", "*"): "{0} is a matrix product, which sums over an axis that should stay.",
    ("//", "/"): "{0} rounds the quotient down to a whole number.",
    ("^", "**"): "In Python, the `^` in {0} is not a power.",
    ("*", "/"): "Multiplying by {2} is the wrong operation here.",
    ("/", "*"): "Dividing by {2} is the wrong operation here.",
}


def operator_edits(site: Site) -> Rewrites:
    match node := site.node:
        case ast.BinOp():
            yield from _arithmetic(site, node)
            yield from _regrouped(site, node)
            yield from _bracketed(site, node)
        case ast.Compare():
            yield from _comparisons(site, node)
        case ast.UnaryOp(op, operand) if not isinstance(operand, ast.Constant):
            is_sign = isinstance(op, ast.USub)
            message = "{0} has the wrong sign." if is_sign else "{0} tests the opposite."
            yield Rewrite(site.code(operand), 1, message, habit="unary")
            if kind_of(site.value(operand)) in "iu" and not is_sign:
                message = "{0} does not turn whole numbers into the opposite mask."
                yield Rewrite(f"{site.code(operand)} == 0", 1.2, message)
                message = "{0} turns 0 and 1 into −1 and −2."
                yield Rewrite(f"1 - {site.code(operand)}", 0.5, message, habit="tilde")
            if isinstance(op, ast.Not):
                yield Rewrite(f"~{site.code(operand)}", 1.5, "`not` cannot negate a whole array.")
        case ast.BoolOp(op, values):
            word = "and" if isinstance(op, ast.And) else "or"
            parts = [site.code(value) for value in values]
            message = f"`{word}` is the wrong way to join the conditions in {{0}}."
            for other in (" or " if word == "and" else " and ", " & ", " | "):
                yield Rewrite(other.join(parts), 1.2, message)
            for value in values:
                rest = (site.code(other) for other in values if other is not value)
                message = "The condition {1} does not belong here."
                yield Rewrite(f" {word} ".join(rest), 2, message, (value,))
        case ast.IfExp(test, body, orelse):
            swapped = f"{site.code(orelse)} if {site.code(test)} else {site.code(body)}"
            yield Rewrite(swapped, 1, "The two cases of {1} are the wrong way round.", (test,))
            for kept in (body, orelse):
                yield Rewrite(site.code(kept), 2.5, "{1} needs no special case.", (test,))
        case ast.Tuple(parts) | ast.List(parts) if len(parts) <= 4 and not site.is_index:
            form = "[{}]" if isinstance(node, ast.List) else "{}"
            for first, second in combinations(range(len(parts)), 2):
                codes = [site.code(part) for part in parts]
                codes[first], codes[second] = codes[second], codes[first]
                message = "{1} and {2} are in the wrong order."
                about = (parts[first], parts[second])
                is_listing = isinstance(site.parent, ast.For | ast.comprehension)
                is_shape = getattr(getattr(site.parent, "value", None), "attr", "") == "shape"
                are_used = site.around.unused.isdisjoint(codes)
                cost = 1.7 if is_listing else 1.4 if is_shape and are_used else 0.85
                cost += 0.1 * isinstance(node.ctx, ast.Store)
                yield Rewrite(form.format(", ".join(codes)), cost, message, about, rearranges=True)
    if getattr(site.parent, "test", None) is node and not isinstance(node, ast.UnaryOp):
        yield Rewrite(f"not {site.code()}", 1.4, "The test {0} is the wrong way round.")
        if site.shape():
            for call in ("any", "all"):
                message = "{0} is a whole array of truth values, and a test needs one."
                yield Rewrite(f"{NUMPY}.{call}({site.code()})", 1, message)


def _arithmetic(site: Site, node: ast.BinOp) -> Rewrites:
    symbol, about = SYMBOLS[type(node.op)], (node.left, node.right)
    left, right = site.code(node.left), site.code(node.right)
    are_arrays = site.may_have(1, node.left) and site.may_have(1, node.right)
    for other, cost in MEANT.get(symbol, {}).items():
        if (other != "@" or are_arrays) and (other != "**" or site.shape(node.right) == ()):
            wrong = f"`{symbol}` is the wrong operation between {{1}} and {{2}}."
            message = _WRONG_OPERATOR.get((symbol, other), wrong)
            yield Rewrite(f"{left} {other} {right}", cost, message, about, symbol + other)
    if symbol in ("-", "/", "@", "**"):
        message = "{1} and {2} are the wrong way round."
        if symbol == "@" and site.may_have(2, node.left) != site.may_have(2, node.right):
            message = "In {0} the matrix lacks a transpose, or stands on the wrong side."
        yield Rewrite(f"{right} {symbol} {left}", 1.1, message, about, f"swap{symbol}")
    if symbol in "*@" and are_arrays and not site.may_have(2, node.left):
        message = "{0} is not the outer product of the two vectors."
        yield Rewrite(f"{NUMPY}.outer({left}, {right})", 1, message, habit="outer")
    if symbol in "*@" and are_arrays and site.may_have(2, node.left):
        message = "{0} has the transpose on the wrong factor."
        if site.may_have(2, node.right):
            yield Rewrite(f"{left}.T @ {right}.T", 1, message, habit="transposes")
        yield Rewrite(f"{left}.T @ {right}", 2, "{0} is the wrong product of the two matrices.")
        message = "{0} pairs every row with every other, not each with its own."
        yield Rewrite(f"({left} * {right}.T).sum(axis=1)", 2, message)
        yield Rewrite(f"{left} * {right}.T", 1.8, message)
    if symbol == "/" and site.may_have(2, node.right):
        inverse, message = f"{NUMPY}.linalg.inv({right})", "Dividing by {2} does not invert it."
        yield Rewrite(f"{left} @ {inverse}", 1.5, message, about)
        yield Rewrite(inverse, 1.5, message, about)
    if symbol == "**" and site.may_have(2, node.left):
        message = "{0} works entry by entry, not on the matrix as a whole."
        yield Rewrite(f"{NUMPY}.linalg.matrix_power({left}, {right})", 1.5, message)
    for plain, logged in ((left, right), (right, left)) if symbol == "*" and site.is_whole else ():
        message = "{0} multiplies a logarithm as if it were a plain factor."
        yield Rewrite(f"{NUMPY}.log({plain}) + {logged}", 2, message)
    if symbol == "-" and ast.unparse(node.left) == "1" and isinstance(node.right, ast.Name):
        yield Rewrite(right, 0.9, COMPLEMENT, habit=f"1 - {right}", rearranges=True)
    if symbol == "+" and right == f"{left}.T":
        code = f"{site.code()} - {NUMPY}.diag({NUMPY}.diag({left}))"
        yield Rewrite(code, 1.2, "{0} counts the diagonal twice.")
    if symbol == "+" and _is_a_root(node.left):
        message = "{2} is added after the root has been taken."
        yield Rewrite(f"{NUMPY}.sqrt({left} ** 2 + {right})", 1.8, message, about)
    if symbol == "*" and isinstance(node.left, ast.List) and len(node.left.elts) == 1:
        code = f"[{site.code(node.left.elts[0])} for _ in range({right})]"
        yield Rewrite(code, 0.4, "{0} holds the same object again and again, not copies of it.")
    role = {"+": "term", "-": "term", "/": "division by", "**": "power"}.get(symbol, "factor")
    habit = f"drop{symbol}{right}"
    cost = 0.4 if symbol in "+-" and _is_padding(node.right) else 1.4
    yield Rewrite(left, cost, f"The {role} {{2}} does not belong here.", about, habit)
    if symbol in "+-*@/":
        kept = f"-{right}" if symbol == "-" else right
        yield Rewrite(
            kept,
            1.45 if isinstance(node.left, ast.Constant) else 1.7,
            "{1} does not belong here.",
            about,
            f"drop{left}{symbol}",
        )


def _is_a_root(term: ast.expr) -> bool:
    return getattr(getattr(term, "func", None), "attr", "") in ("std", "norm")


def _is_padding(term: ast.expr) -> bool:
    """Whether it is a tiny constant, or a multiple of one."""
    match term:
        case ast.Constant(float(value)):
            return 0 < value < 0.02
        case ast.BinOp(left, ast.Mult(), right):
            return _is_padding(left) or _is_padding(right)
    return False


def _regrouped(site: Site, node: ast.BinOp) -> Rewrites:
    """The same three operands, with the other operation done first."""
    symbol = SYMBOLS[type(node.op)]
    if isinstance(inner := node.left, ast.BinOp):
        a, b, c = map(site.code, (inner.left, inner.right, node.right))
        first = SYMBOLS[type(inner.op)]
        message = "{1} is worked out first here, and the rest is applied to all of it."
        if _BINDING.get(first, 0) > _BINDING.get(symbol, 0):
            message = f"{{2}} is left out of the `{first}` in {{1}}, which is worked out first."
        if (first, symbol) not in (("+", "+"), ("+", "-"), ("*", "*"), ("*", "/"), ("@", "@")):
            about = (inner, node.right)
            yield Rewrite(f"{a} {first} ({b} {symbol} {c})", 1, message, about, f"({first}{symbol}")
        if {first, symbol} == {"+", "-"}:
            message = "{1} and {2} have each other's sign."
            yield Rewrite(f"{a} {symbol} {b} {first} {c}", 1.1, message, (inner.right, node.right))
        if _BINDING.get(first, 0) != _BINDING.get(symbol, 0):
            message = "{1} is combined with the wrong part of {2}."
            yield Rewrite(f"({a} {symbol} {c}) {first} {b}", 2, message, (node.right, inner))
    if isinstance(inner := node.right, ast.BinOp):
        a, b, c = map(site.code, (node.left, inner.left, inner.right))
        second = SYMBOLS[type(inner.op)]
        message = "{3} is worked out first here, which groups the terms wrongly."
        if _BINDING.get(second, 0) > _BINDING.get(symbol, 0):
            message = _ONLY.get(second, message)
        parts = (inner.left, inner.right, inner)
        yield Rewrite(f"({a} {symbol} {b}) {second} {c}", 1, message, parts, f"{symbol}{second})")
        if symbol == "*" and second in "+-":
            message = "{3} is multiplied as a whole, though only one of its terms should be."
            yield Rewrite(f"{b} {second} {a} * {c}", 1.4, message, parts)
        if second == "*" and symbol in "+-":
            yield Rewrite(f"({a} {symbol} {c}) * {b}", 2, _ONLY["*"], (inner.right, inner.left))


def _bracketed(site: Site, node: ast.BinOp) -> Rewrites:
    """Brackets around any run of operands, in a formula that has more than three."""
    if isinstance(site.parent, ast.BinOp) and _is_bare(node, site.parent):
        return
    operands, symbols = _chain(node)
    if not 3 < len(operands) <= _LONGEST_CHAIN:
        return
    for first, last in combinations(range(len(operands)), 2):
        inside = min(_BINDING.get(symbol, 0) for symbol in symbols[first:last])
        before, after = ["", *symbols][first], [*symbols, ""][last]
        is_tighter = max(_BINDING.get(before, 0), _BINDING.get(after, 0)) > inside
        if is_tighter or (before in ("-", "/") and _BINDING[before] == inside):
            codes = [site.code(operand) for operand in operands]
            codes[first], codes[last] = f"({codes[first]}", f"{codes[last]})"
            code = " ".join(f"{c} {s}" for c, s in zip(codes, [*symbols, ""], strict=True))
            message = "The terms from {1} to {2} are not worked out together, as they must be."
            yield Rewrite(code, 1.6, message, (operands[first], operands[last]))


def _is_bare(node: ast.BinOp, parent: ast.BinOp) -> bool:
    inner, outer = (_BINDING.get(SYMBOLS[type(each.op)], 0) for each in (node, parent))
    return inner > outer or (inner == outer and node is parent.left)


def _chain(node: ast.BinOp) -> tuple[list[ast.expr], list[str]]:
    """The operands and operators that stand side by side without brackets."""
    (left, before), (right, after) = (
        _chain(part) if isinstance(part, ast.BinOp) and _is_bare(part, node) else ([part], [])
        for part in (node.left, node.right)
    )
    return [*left, *right], [*before, SYMBOLS[type(node.op)], *after]


def _other_tests(site: Site, node: ast.Compare, codes: list[str], symbols: list[str]) -> Rewrites:
    if symbols in (["is"], ["is not"], ["=="], ["!="]):
        message = "{0} is not the test of whether {1} is true."
        for negation in ("", "not "):
            yield Rewrite(negation + codes[0], 1.6, message, (node.left,))
    if len(symbols) == 2:
        halves = f"{codes[0]} {symbols[0]} {codes[1]}", f"{codes[1]} {symbols[1]} {codes[2]}"
        message = "{0} is true only when both of its comparisons are."
        yield Rewrite("{} or {}".format(*halves), 1.2, message)
        yield Rewrite("({}) & ({})".format(*halves), 1.3, "{0} cannot compare whole arrays.")
    for position, part in enumerate([node.left, *node.comparators]):
        if isinstance(part, ast.BinOp) and isinstance(part.op, ast.BitAnd | ast.BitOr):
            joint, pieces = SYMBOLS[type(part.op)], list(codes)
            pieces[position] = f"{site.code(part.left)}) {joint} ({site.code(part.right)}"
            code = " ".join(f"{c} {s}" for c, s in zip(pieces, [*symbols, ""], strict=True))
            message = f"In {{0}}, `{joint}` is worked out before the comparison."
            yield Rewrite(f"({code})", 0.5, message)


def _comparisons(site: Site, node: ast.Compare) -> Rewrites:
    codes = [site.code(part) for part in (node.left, *node.comparators)]
    symbols = [SYMBOLS[type(op)] for op in node.ops]
    for position, symbol in enumerate(symbols):
        for other, cost in MEANT[symbol].items():
            changed = [*symbols[:position], other, *symbols[position + 1 :], ""]
            code = " ".join(f"{c} {s}" for c, s in zip(codes, changed, strict=True))
            message = f"`{symbol}` is the wrong comparison in {{0}}."
            if symbol[0] == other[0] and symbol[0] in "<>":
                message = "{0} decides wrongly when its two sides are equal."
            yield Rewrite(code, cost, message, habit=symbol + other)
    yield from _other_tests(site, node, codes, symbols)
    if len(symbols) == 1 and symbols[0] in ("<", "<=", ">", ">="):
        message = "{0} tests one end of the range only."
        if getattr(site.parent, "test", None) is node:
            yield Rewrite(f"{site.code()} or {NUMPY}.isnan({codes[0]})", 2, "{0} misses NaN.")
            for other in ("< 0", "> 1"):
                yield Rewrite(f"{site.code()} or {codes[0]} {other}", 2.2, message)
        for name, value in site.scope.items():
            if site.shape(node.comparators[0]) == () and kind_of(value) == "f" and name in codes[0]:
                scale = f"{NUMPY}.max({NUMPY}.abs({name}))"
                message = "{0} uses a fixed cut-off, whatever the scale of the values."
                yield Rewrite(f"{codes[0]} {symbols[0]} {codes[1]} * {scale}", 2.6, message)
    is_a_cut_off = symbols in ([">"], ["<="]) and site.shape(node.comparators[0]) == ()
    if (is_a_cut_off or symbols in (["=="], ["!="])) and kind_of(site.value(node.left)) == "f":
        negation = "" if symbols[0] in ("==", "<=") else "~"
        message = NO_ALLOWANCE
        for margin in ("1e-9", "1e-14"):
            yield Rewrite(
                f"{negation}(_numpy_.abs({codes[0]} - {codes[1]}) <= {margin})", 1.8, message
            )

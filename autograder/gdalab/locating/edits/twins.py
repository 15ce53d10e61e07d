"""Edits that make the line for one class match the line that does the same for the other."""

import ast
import re
from collections.abc import Iterator

from gdalab.locating.drafts import Edit, indent_of
from gdalab.locating.edits.sites import Surroundings

# A digit that ends a name, or is an index, a compared label or a last argument. Not so `axis=0`.
_LABEL = re.compile(r"(?:(?<=[a-zA-Z_[])|(?<=== ))[01](?!\w|\.\d)|(?<=, )[01](?=\))")


def for_the_other_class(code: str) -> str:
    return _LABEL.sub(lambda label: "10"[int(label[0])], code)


def _target(node: ast.Assign | ast.AugAssign) -> ast.expr:
    return node.targets[0] if isinstance(node, ast.Assign) else node.target


def twin_edits(around: Surroundings) -> Iterator[Edit]:
    assigned = [
        (node, around.text(_target(node)))
        for node in around.statements()
        if isinstance(node, ast.Assign | ast.AugAssign)
    ]
    for node, target in assigned:
        line, wanted = node.lineno - 1, for_the_other_class(target)
        twins = [other for other, name in assigned if name == wanted != target]
        twin = min(twins, key=lambda other: abs(other.lineno - node.lineno), default=None)
        if twin and line in around.seen.scopes:
            code = for_the_other_class(around.text(twin))
            if code != around.text(node):
                message = (
                    "{1} is not worked out for its class in the way that {2} is for the other."
                )
                changes = {line: indent_of(around.draft.lines[line]) + code}
                yield Edit(line, changes, 1.45, message, (node, _target(node), _target(twin)))

"""Which statements an answer is built from."""

import pytest

from gdalab.answers.cells import Cell
from gdalab.answers.loading import Functions
from gdalab.answers.program import Layout, extract

LAYOUT = Layout(
    ["first", "second"], ["import math", "data = [1, 2, 3]", "def supplied(): return 9"]
)


def call(*sources, name="first"):
    program = extract([Cell(source) for source in sources], LAYOUT)
    return Functions(program.recipes())[name]()


@pytest.mark.parametrize(
    "cells",
    [
        pytest.param(["def first(): return 0", "def first(): return 1"], id="last definition"),
        pytest.param(
            ["def first(): return 1", "def first():\n    raise NotImplementedError()"], id="stub"
        ),
        pytest.param(
            ["def first(): return 1", "def first(:\n    return 0"], id="later syntax error"
        ),
        pytest.param(["def first(): return 1", "first = 0.1"], id="scratch constant"),
        pytest.param(
            ["n = 1", "def first(): return n", "if ready():\n    def draw(): pass\n    n = 5"],
            id="demonstration block",
        ),
        pytest.param(
            [
                "def first(): return len(string.digits) - 9",
                "if __name__ == '__main__':\n    import string\n    first = 0",
            ],
            id="import in a scratch block",
        ),
        pytest.param(
            [
                "def one(): return 1",
                "def first(): return one()",
                "try:\n    from scipy import one\nexcept ImportError:\n    print('no')",
            ],
            id="optional comparison",
        ),
        pytest.param(["def first(): return 1", "first = float(first())"], id="scratch call"),
        pytest.param(["first = lambda: 1"], id="lambda"),
        pytest.param(["def mine(): return 1", "def first(): return 0", "first = mine"], id="alias"),
        pytest.param(["import functools\nfirst = functools.partial(abs, -1)"], id="partial"),
        pytest.param(
            ["import functools\ndef first(): return 1\nfirst = functools.cache(first)"],
            id="wrapped",
        ),
        pytest.param(["import functools\n@functools.cache\ndef first(): return 1"], id="decorated"),
        pytest.param(
            ["def first(n=ONE): return n", "ONE = helper()", "def helper(): return 1"],
            id="out of order",
        ),
        pytest.param(["def first(): return round(math.cos(0))"], id="deleted import"),
        pytest.param(["from math import *", "def first(): return round(cos(0))"], id="star import"),
        pytest.param(
            ["import xml.dom\nimport xml.sax", "def first(): return xml.dom.Node.ELEMENT_NODE"],
            id="submodules",
        ),
        pytest.param(
            [
                "try:\n    from scipy import one\nexcept ImportError:\n    def one(): return 1",
                "def first(): return one()",
            ],
            id="fallback import",
        ),
        pytest.param(
            ["def one(): return 1", "from scipy import one", "def first(): return one()"],
            id="refused import after helper",
        ),
        pytest.param(["n = 1\ndef first(): return n", "n = 5"], id="own constant"),
        pytest.param(
            ["n = 1", "def first(): return n", "for n in range(9): pass"], id="scratch loop"
        ),
        pytest.param(["n = 3\nn = n - 1\nn -= 1\ndef first(): return n"], id="rebinding"),
        pytest.param(["a, b = 1, 2; c = 3\ndef first(): return a"], id="one line"),
        pytest.param(["é = 'é'; n = 1\ndef first(): return n"], id="non-ASCII line"),
        pytest.param(
            ["table = {}\nfor k in 'a':\n    table[k] = 1", "def first(): return len(table)"],
            id="filled in place",
        ),
        pytest.param(
            [
                "def h(): return 1\ndef first(): return h()",
                "def h(): return 2\ndef second(): return h()",
            ],
            id="helpers of one name",
        ),
        pytest.param(
            ["def h(): return 0\ndef first(): return h()", "def h(): return 1"],
            id="helper fixed later",
        ),
        pytest.param(
            ["def h(): return 1", "h = h()", "def first(): return h()"], id="helper's name reused"
        ),
        pytest.param(["sum = 0", "def first(): return sum([1])"], id="built-in shadowed"),
        pytest.param(
            [
                "def supplied(): return 1",
                "def supplied(): return 9",
                "def first(): return supplied()",
            ],
            id="supplied twin",
        ),
        pytest.param(
            [
                "import dataclasses\n@dataclasses.dataclass\nclass P:\n    n: int = 1",
                "def first(): return P().n",
            ],
            id="dataclass",
        ),
        pytest.param(
            ["import pandas as pd\ndef first(x: pd.Series = 1) -> pd.Series: return x"],
            id="annotations",
        ),
        pytest.param(["def first(n=3): return 1 if n == 0 else first(n - 1)"], id="recursion"),
        pytest.param(
            ["def second(): return 1", "def first(): return second()"], id="another exercise"
        ),
        pytest.param(["def first():\n    n = (1 +", "0)", "    return n"], id="split twice"),
        pytest.param(["  def first():\n      return 1"], id="indented"),
        pytest.param(["def first():\n    !ls\n    return 1"], id="shell line inside"),
        pytest.param(
            ["x = = 1\ndef first():\n    '''Doc\nat the margin\n'''\n    return 1"],
            id="beside a syntax error",
        ),
        pytest.param(["if __name__ == '__main__':\n    def first(): return 1"], id="guarded"),
        pytest.param(
            [
                "n0 = 1\n"
                + "".join(f"n{i + 1} = n{i}\n" for i in range(1500))
                + "def first(): return n1500"
            ],
            id="long chain",
        ),
    ],
)
def test_the_meant_code_is_run(cells):
    assert call(*cells) == 1


@pytest.mark.parametrize(
    "cells",
    [
        pytest.param(["data = [1, 2, 3]", "def first(): return len(data)"], id="supplied variable"),
        pytest.param(
            ["data = [1, 2, 3]", "m = len(data)", "def first(): return m"], id="made from one"
        ),
        pytest.param(
            ["def second(): return 1", "n = second()", "def first(): return n"],
            id="made by an answer",
        ),
    ],
)
def test_demonstrations_are_not_run(cells):
    with pytest.raises(NameError):
        call(*cells)


def test_a_failed_import_is_blamed_where_it_is_used():
    with pytest.raises(ImportError, match="may not use scipy"):
        call("from scipy.linalg import solve", "def first(): return solve()")


@pytest.mark.parametrize(
    "source", ["(" * 5000, "x = " + "-" * 50_000 + "1", "\0", "def first():\n\t\tx\n  y", "%%", "@"]
)
def test_absurd_cells_spare_the_others(source):
    assert call("def first(): return 1", source, "def second(): return 2") == 1

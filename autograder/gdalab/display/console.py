"""Text for a terminal that may lack the kit's symbols, as a redirected Windows console does."""

import sys
import unicodedata

_STAND_INS = {
    "✓": "+", "✗": "x", "◐": "~", "○": "o", "−": "-", "–": "-", "—": "--", "“": '"', "”": '"',
    "‘": "'", "’": "'", "×": "x", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "→": "->",
    "√": "sqrt", "∞": "inf", "‖": "||", "±": "+-", "½": "1/2", "…": "...", "⁻": "^-", "ᵀ": "^T",
    "²": "^2", "³": "^3", "λ": "lambda",
}  # fmt: skip


def echo(text: str) -> None:
    print(fitted(text, sys.stdout.encoding), flush=True)


def fitted(text: str, encoding: str | None) -> str:
    """`text` with each character that `encoding` lacks spelled out: Σ becomes Sigma."""
    return "".join(c if c.encode(encoding or "utf-8", "ignore") else _spelled(c) for c in text)


def _spelled(character: str) -> str:
    if character in _STAND_INS:
        return _STAND_INS[character]
    match unicodedata.name(character, "").split():
        case ["GREEK", case, "LETTER", name]:
            return name.capitalize() if case == "CAPITAL" else name.lower()
    return unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode() or "?"

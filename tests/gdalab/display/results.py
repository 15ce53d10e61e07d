"""Results to show."""

from gdalab.results import Example, ExerciseResult, GroupResult, Picture

MARKUP = "<img src=x onerror=alert(1)>"


def near_miss(text="too large"):
    return ExerciseResult(
        "pooled_covariance",
        9,
        15,
        "partial",
        message=f"Your Σ is {text}: see `{text}`.",
        problem="wrong-value",
        groups=[GroupResult(text, 6, 12, False, text), GroupResult("one row", 3, 3, True)],
        example=Example(
            text, {"X": text}, f"[[2.0, 0.0],\n {text}]", "[[1.0, 0.0],\n [0, 1]]", text
        ),
        picture=Picture("ellipses", [2, 0, 0, 2], [1, 0, 0, 1]),
        assisted_by=["class_means"],
    )

"""An exercise's hints as Markdown."""

from gdalab.cases import Exercise

STEPS = ("the idea", "the formula", "the NumPy calls")


def hints_markdown(exercise: Exercise, steps: range) -> str:
    """The hints with these numbers, counted from 1, and what asking again would bring."""
    name, available = exercise.name, min(len(exercise.hints), len(STEPS))
    parts = [
        f"**Hint {step} of {available} for `{name}`: {title}.** {text}"
        for step, (title, text) in enumerate(zip(STEPS, exercise.hints, strict=False), 1)
        if step in steps
    ]
    if steps[-1] < available:
        parts.append(f'*Still stuck? `hint("{name}")` again gives {STEPS[steps[-1]]}.*')
    elif available < len(STEPS):
        parts.append(f"*This is a graded release, so the hints stop at {STEPS[available - 1]}.*")
    return "\n\n".join(parts)

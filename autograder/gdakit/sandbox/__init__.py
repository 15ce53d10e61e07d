"""Running untrusted code so that only data crosses the line.

`host`, `process` and `budget` are the grader's side. The other modules run in a separate, clean
interpreter, which must never import a suite, a master or a seed.
"""

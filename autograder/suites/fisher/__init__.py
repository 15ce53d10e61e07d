"""Hidden tests, known mistakes and hints for Fisher's linear discriminant."""

"""Statistical methods on plain arrays. They know nothing of dots or models."""

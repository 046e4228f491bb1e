"""Seeded generators of dot patterns."""

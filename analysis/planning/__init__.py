"""Putting the cohesion model to work: fitting it to a study, and planning the next one."""

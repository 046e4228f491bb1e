"""Stored studies: their versions, states and logs."""

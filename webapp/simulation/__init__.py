"""Simulated participants, who take a study through its HTTP interface."""

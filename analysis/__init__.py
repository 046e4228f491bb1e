"""Judgments and predictions in; scores, statistics and figures out."""

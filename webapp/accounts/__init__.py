"""Experimenters' accounts."""

"""Withdrawal and deletion, which reach into every layer below."""

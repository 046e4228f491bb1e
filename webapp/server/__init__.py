"""The processes of a running dotlab."""

"""What happens to a participant, from entry to the closing page."""

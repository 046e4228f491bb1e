"""What a worker does besides jobs."""

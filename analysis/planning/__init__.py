"""Planning a study by simulation: which patterns to show, and to how many people."""

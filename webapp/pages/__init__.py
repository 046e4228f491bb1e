"""One module per user task. Each defines a `blueprint`, which the app factory finds."""

"""Reading the tables that users bring, and writing tables that are safe to open."""

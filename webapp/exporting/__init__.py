"""A study as files: the data package, the payment list and the booklet."""

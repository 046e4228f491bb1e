"""A study as files: the data package, the payment list and the booklet."""

FORMATS = ("csv", "excel", "parquet", "psych-ds")

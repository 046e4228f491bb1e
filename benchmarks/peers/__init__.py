"""Other ways to store trials, which `benchmarks.throughput` runs beside dotlab."""

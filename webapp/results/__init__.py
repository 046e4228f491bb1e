"""From stored trials to what `analysis` takes and gives."""

"""What every page shares: access rules, protections, errors, filters and template helpers."""

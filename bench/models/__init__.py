"""The benchmark of published models. docs/results.md has the method."""

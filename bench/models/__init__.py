"""The benchmark of published models. docs/benchmarks.md has the method."""

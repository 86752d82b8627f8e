"""What scripts/findings is made of."""

"""What the Digits page computes. See docs/digits.md."""

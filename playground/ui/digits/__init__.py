"""The parts of the Digits page."""

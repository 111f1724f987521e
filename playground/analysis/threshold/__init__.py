"""Judging a trained model at any threshold: its scores, and one visitor's exploring of them."""

"""Learning curves, sweeps, diagnosis and arithmetic traces."""

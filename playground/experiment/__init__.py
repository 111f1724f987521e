"""An experiment: its starting settings and its log of edits."""

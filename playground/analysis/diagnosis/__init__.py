"""Why a model fails and what fixes it: baseline, verdict, remedies and model selection."""

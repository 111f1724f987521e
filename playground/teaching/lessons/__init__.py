"""The lessons without their widgets: what each sets up, its goals, and a learner's progress."""

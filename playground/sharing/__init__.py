"""Links, saved files, code export and reports."""

"""The half of the Data page that takes in a table."""

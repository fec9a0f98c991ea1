"""The result tables, reshaped for people to read."""

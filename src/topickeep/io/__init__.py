"""The files that users bring, and the tables that we write."""

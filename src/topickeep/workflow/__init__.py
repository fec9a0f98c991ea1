"""What the rules in the top-level workflow/ need: answers about the study, and the link between them and the store."""

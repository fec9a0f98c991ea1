"""What may be concluded from the scores: rankings with ties, robustness, and the answers to the paper's questions."""

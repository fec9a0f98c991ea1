"""`topics_kept`: how well a summary's topics agree with its sources', whatever its length, order and junk."""

"""The default way to write the lines: a source sentence stays whole, and others only say more of its nouns."""

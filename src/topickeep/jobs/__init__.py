"""The process that each rule starts: it finds its result in the store, or calls its stage and stores that."""

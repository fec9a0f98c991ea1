"""Ways to fit LDA. Each file here is one value of `topics.engine`, and defines:

- `fit(counts, topics, alpha, eta, seed, sweeps)`, which returns P(word | topic) as words x topics;
- `NAME`, for the methods paragraph;
- `SWEEPS`, its default number of passes, and `COST`, how many times as long as cvb0's those take.
"""

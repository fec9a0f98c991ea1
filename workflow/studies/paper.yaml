# The set-up of Sim et al. (2022): both datasets, one topic model over sources and summaries, and their K for each.
# The datasets are downloaded on first use. To use your own copies, add `test: <path>`.

results: results/paper

datasets:
  multi_news: {format: multi_news, words: 250, topics: 25}
  multi_xscience: {format: multi_xscience, words: 120, topics: 5}

systems:
  mmr:
  textrank:
  lexrank:
  summpip: {fusion: unchecked} # the paper's word graph, which may join sentences into a false one
  pointer_generator: # these four are trained on each dataset, as GPU jobs
  transformer:
  copy_transformer:
  hi_map:

rank_by: kl

topics:
  counts: [5, 10, 15, 20, 25, 30]
  fit_on: all

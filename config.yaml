# The demo study. Run your own with `snakemake --configfile study.yaml`: its `datasets` and `systems` replace these.
# docs/configuration.md lists every key.

datasets:
  # 300 news articles that come with gensim, grouped into stories. There are no human summaries: where a story can
  # spare an article, that article's opening stands in as the reference.
  demo: {format: demo, words: 100}

# The label names the method unless `method` does. Gold and the controls (lead, random, other_cluster) are always there.
systems:
  keeper: # without a train split, its salience is unsupervised
  lexrank:
  textrank:
  mmr: {diversity: 0.5}
  lsa: {method: sumy, algorithm: lsa}

topics:
  counts: [5, 10, 15, 20, 25, 30] # the K with the best mean C_v is used
  fit_on: sources # or all, as in the paper

# Your SLURM site, for `--profile slurm`. What you set here holds for every study run from this folder.
cluster:
  account: # the account to charge
  partition: # for CPU jobs; empty means the cluster's default
  gpu_partition: # for GPU jobs
  gpu: v100 # the type in --gres=gpu:v100:1; docs/cluster.md has the other keys

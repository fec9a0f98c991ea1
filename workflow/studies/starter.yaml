# A topickeep study. `topickeep run study.yaml -n` shows what would run, and `topickeep list` every option.
# Paths start from the folder where you run.

results: results
store: store # cached work; studies may share it

datasets:
  # This one runs as it is. Replace it with your own:
  demo: {format: demo}
  # news:
  #   test: data/test.jsonl # records of id, documents and references, or a folder with a sub-folder for each cluster
  #   train: data/train.jsonl # only for the networks
  #   words: 250 # the summary budget
  #   limit: 100 # try the first clusters only

# The label names the method unless `method` does. Gold, lead, random and other_cluster are always there.
systems:
  lexrank:
  mmr: {diversity: 0.5}
  # mine: {method: imported, files: {news: outputs.txt}} # one summary a line, or records of id and summary
  # bart: {method: pretrained, model: facebook/bart-large-cnn}

# Every study has topics_kept, kl and content_kept. The first line adds ROUGE. The second, in its place, also judges meaning:
# it needs the extra `neural`, downloads its models, and wants a GPU for more than a few hundred clusters.
metrics: [rouge1, rouge2, rougeLsum, rougeSU4]
# metrics: [rouge1, rouge2, rougeLsum, rougeSU4, faithfulness, facts_kept, bertscore, judge]
# judge: {url: "http://localhost:8000/v1", model: my-model, rubric: coverage}
rank_by: topics_kept

topics:
  counts: [5, 10, 15, 20, 25, 30] # the K with the best coherence is used

# For `topickeep run study.yaml --profile slurm`:
# cluster: {account: my_lab, partition: batch, gpu_partition: gpu, gpu: v100}

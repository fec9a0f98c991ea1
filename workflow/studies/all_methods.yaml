# Every method that writes summaries, on the demo corpus, small enough for a laptop. It shows that each one runs. With
# about 130 articles to learn from, the networks' scores mean nothing.

results: results/all_methods

datasets:
  demo: {format: demo, words: 100}

systems:
  keeper:
  mmr:
  textrank:
  lexrank:
  lsa: {method: sumy, algorithm: lsa}
  summpip:
  guided:
  pointer_generator: &brief {preset: small, training: {steps: 60, copy_steps: 20, short_steps: 20, warmup: 10, validate_every: 20}}
  transformer: *brief
  copy_transformer: *brief
  hi_map: *brief
  t5: {method: pretrained, model: google-t5/t5-small}

# The two runs of Chali et al. (2011) on TAC 2011's guided task. results/tac2011/published.csv sets our figures beside
# their tables 1 to 3. The data is licensed: put your copy's topics, documents and model summaries in data/tac2011.
# For table 1, give each dataset `ratings: <file>` with the columns system, id, pyramid, scus, readability, responsiveness.

results: results/tac2011

datasets:
  A:
    format: tac
    test: data/tac2011
    set: A
    published:
      run1: {rouge2_recall: 0.07120, rougeSU4_recall: 0.11580, be_recall: 0.03414,
             rating_pyramid: 0.322, rating_scus: 4.273, rating_readability: 2.273, rating_responsiveness: 2.273}
      run2: {rouge2_recall: 0.07274, rougeSU4_recall: 0.11478, be_recall: 0.03511,
             rating_pyramid: 0.305, rating_scus: 4.114, rating_readability: 2.500, rating_responsiveness: 2.341}
  B:
    format: tac
    test: data/tac2011
    set: B
    published:
      run1: {rouge2_recall: 0.03857, rougeSU4_recall: 0.08137, be_recall: 0.01278,
             rating_pyramid: 0.115, rating_scus: 1.477, rating_readability: 1.932, rating_responsiveness: 1.614}
      run2: {rouge2_recall: 0.04411, rougeSU4_recall: 0.08755, be_recall: 0.01711,
             rating_pyramid: 0.158, rating_scus: 1.886, rating_readability: 2.205, rating_responsiveness: 1.727}

systems:
  run1: {method: guided, run: 1, compare_with: all, as_published: true}
  run2: {method: guided, run: 2, compare_with: all, as_published: true}

metrics: [rouge2_recall, rougeSU4_recall, be_recall]
rouge: {preset: tac}

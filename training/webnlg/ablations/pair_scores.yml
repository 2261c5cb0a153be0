# As crf.yml, with a score for each pair of triples.
version: 1
model: planner
base: sentence-transformers/all-MiniLM-L6-v2
webnlg: $NLG_PLUGIN_DATA/webnlg2017
plans: $NLG_PLUGIN_DATA/webnlg_enriched
pair_scores: true
lora_rank: 0
batch_size: 16
learning_rate: 0.0003
steps: 320
save_every: 100

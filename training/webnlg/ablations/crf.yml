# The paper's planner, for one epoch.
version: 1
model: planner
base: sentence-transformers/all-MiniLM-L6-v2
webnlg: $NLG_PLUGIN_DATA/webnlg2017
plans: $NLG_PLUGIN_DATA/webnlg_enriched
lora_rank: 0
batch_size: 16
learning_rate: 0.0003
steps: 320
save_every: 100

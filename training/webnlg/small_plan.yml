# The paper's input.
version: 1
model: generator
base: google-t5/t5-small
webnlg: $NLG_PLUGIN_DATA/webnlg2017
plans: $NLG_PLUGIN_DATA/webnlg_enriched
dropout: true
input: data_then_plan
lora_rank: 0
batch_size: 64
learning_rate: 0.001
steps: 1500
save_every: 500

# A second stage. Pass --start with the folder that small_plan.yml gave.
version: 1
model: generator
base: google-t5/t5-small
webnlg: $NLG_PLUGIN_DATA/webnlg2017
plans: $NLG_PLUGIN_DATA/webnlg_enriched
dropout: true
input: data_then_plan
lora_rank: 0
batch_size: 48
learning_rate: 0.0002
steps: 200
reinforce: {after: 0, samples: 4}
save_every: 500

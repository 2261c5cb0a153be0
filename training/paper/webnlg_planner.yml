# The settings of Su et al. 2021, sections 4.1 and 5.2. They give no number of steps for the planner.
version: 1
model: planner
base: google-bert/bert-base-uncased
webnlg: $NLG_PLUGIN_DATA/webnlg2017
lora_rank: 0
batch_size: 64
learning_rate: 0.00002
constant_rate: true
dropout: true
steps: 10000
save_every: 500

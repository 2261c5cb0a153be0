# The settings of Su et al. 2021, sections 4.4 and 5.2. The reward's baseline is ours.
version: 1
model: generator
base: facebook/bart-base
webnlg: $NLG_PLUGIN_DATA/webnlg2017
input: data_then_plan
lora_rank: 0
batch_size: 64
learning_rate: 0.00002
constant_rate: true
dropout: true
steps: 15000
reinforce: {after: 10000}
save_every: 500

# A second stage. Pass --start with the folder that plan.yml gave.
version: 1
model: generator
base: google-t5/t5-small
webnlg: $NLG_PLUGIN_DATA/webnlg2017
plans: $NLG_PLUGIN_DATA/webnlg_enriched
input: data_then_plan
batch_size: 4
learning_rate: 0.001
steps: 120
reinforce: {after: 0, samples: 4}
save_every: 10

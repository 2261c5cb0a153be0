# As plan.yml, without the plan.
version: 1
model: generator
base: google-t5/t5-small
webnlg: $NLG_PLUGIN_DATA/webnlg2017
plans: $NLG_PLUGIN_DATA/webnlg_enriched
input: data
batch_size: 8
learning_rate: 0.003
steps: 400

# The paper's input, in a short run.
version: 1
model: generator
base: google-t5/t5-small
webnlg: $NLG_PLUGIN_DATA/webnlg2017
plans: $NLG_PLUGIN_DATA/webnlg_enriched
input: data_then_plan
batch_size: 8
learning_rate: 0.003
steps: 400

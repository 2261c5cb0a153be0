version: 1
model: keywords
text:
  - $NLG_PLUGIN_DATA/sentences/tatoeba_en.txt.gz
  - $NLG_PLUGIN_DATA/sentences/commonvoice_en.txt.gz
sentences: 300000
batch_size: 128
learning_rate: 0.002
steps: 6000
save_every: 250

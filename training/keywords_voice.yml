version: 1
model: keywords
text:
  - $NLG_PLUGIN_DATA/sentences/tatoeba_en.txt.gz
  - $NLG_PLUGIN_DATA/sentences/commonvoice_en.txt.gz
sentences: 40000
voice: voice
seed: 1
batch_size: 64
learning_rate: 0.0007
steps: 500
save_every: 100

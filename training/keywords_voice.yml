version: 1
model: keywords
text:
  - $NLG_PLUGIN_DATA/sentences/tatoeba_en.txt.gz
  - $NLG_PLUGIN_DATA/sentences/commonvoice_en.txt.gz
sentences: 60000
voice: voice
seed: 1
batch_size: 128
learning_rate: 0.0005
steps: 800
save_every: 100

# The second stage. Pass --start with the folder that phrases.yml gave.
version: 1
model: phrases
base: google/flan-t5-base
tables: phrases
lora_rank: 16
batch_size: 4
learning_rate: 0.001
steps: 1100
seed: 1
save_every: 50
labelled: drafts
threshold: 0.05

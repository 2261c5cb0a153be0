# The second stage. Pass --start with the folder that judge.yml gave.
version: 1
model: judge
base: sentence-transformers/all-MiniLM-L6-v2
frames: frames
answers: answers
labelled: mistakes/labelled.jsonl
lora_rank: 32
batch_size: 32
learning_rate: 0.001
steps: 900
save_every: 100
threshold: 0.5

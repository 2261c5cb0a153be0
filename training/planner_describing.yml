# The second stage. Pass --start with the folder that planner.yml gave.
version: 1
model: planner
base: sentence-transformers/all-MiniLM-L6-v2
frames: frames
answers: answers
tables: phrases
lora_rank: 16
batch_size: 16
learning_rate: 0.0015
steps: 1300
save_every: 100

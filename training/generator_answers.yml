# The second stage. Pass --start with the folder that generator.yml gave.
version: 1
model: generator
base: google/flan-t5-base
frames: frames
answers: answers
lora_rank: 16
batch_size: 12
learning_rate: 0.001
steps: 620
save_every: 20

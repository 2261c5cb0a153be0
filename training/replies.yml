version: 1
model: replies
base: google/flan-t5-base
text: [replies, voice]
lora_rank: 8
batch_size: 16
learning_rate: 0.002
steps: 730
save_every: 25

# The second stage. Pass --start with the folder that replies.yml gave.
version: 1
model: replies
base: google/flan-t5-base
text: [replies/more, replies/more, replies/facts.txt, replies/questions.txt]
lora_rank: 8
batch_size: 16
learning_rate: 0.0012
steps: 520
seed: 1
save_every: 25

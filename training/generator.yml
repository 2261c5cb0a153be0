version: 1
model: generator
base: google/flan-t5-base
frames: frames
public: {rel2text: 1200, fetaqa: 100, e2e_cleaned: 60, viggo: 60}
lora_rank: 16
batch_size: 16
learning_rate: 0.0015
steps: 1200
finish: {after: 700, frames: frames/cautious}
save_every: 50

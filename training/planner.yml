version: 1
model: planner
base: sentence-transformers/all-MiniLM-L6-v2
frames: frames
public: {rel2text: 600, fetaqa: 100, e2e_cleaned: 60, viggo: 60}
lora_rank: 16
batch_size: 32
learning_rate: 0.002
steps: 900
save_every: 100

# Run it with `--start` at the folder that reader_first.yml wrote.
version: 1
model: reader
base: sentence-transformers/all-MiniLM-L12-v2
marked: marked
questions: questions
phrases: phrases
public: {spider: 2000, wikisql: 1500, wikitablequestions: 500}
lora_rank: 32
batch_size: 32
learning_rate: 0.001
seed: 1
steps: 5000
save_every: 250
threshold: 0.6

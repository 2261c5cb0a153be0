version: 1
model: reader
base: sentence-transformers/all-mpnet-base-v2
marked: marked
questions: questions
phrases: phrases
public: {spider: 2000, wikisql: 1500, wikitablequestions: 500}
lora_rank: 16
batch_size: 20
learning_rate: 0.0007
steps: 2800
save_every: 100
threshold: 0.7

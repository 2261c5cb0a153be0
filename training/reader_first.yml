# The first stage. reader.yml goes on from it.
version: 1
model: reader
base: sentence-transformers/all-MiniLM-L12-v2
marked:
  - marked/civic_1.txt
  - marked/civic_2.txt
  - marked/culture_1.txt
  - marked/culture_2.txt
  - marked/science_1.txt
  - marked/shops_1.txt
  - marked/travel_1.txt
  - marked/work_1.txt
questions: questions
phrases: phrases
public: {spider: 3000, wikisql: 2000, wikitablequestions: 500}
lora_rank: 32
batch_size: 32
learning_rate: 0.001
steps: 1200
save_every: 200
threshold: 0.6

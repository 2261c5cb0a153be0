version: 1
model: focus
base: sentence-transformers/all-MiniLM-L6-v2
# commerce, culture, services and world are held out for `evaluate questions`.
questions:
  - questions
  - frames/business.jsonl
  - frames/civic.jsonl
  - frames/media.jsonl
  - frames/people.jsonl
  - frames/places.jsonl
  - frames/science.jsonl
  - frames/systems.jsonl
wikisql: 3000
batch_size: 64
learning_rate: 0.003
steps: 3000
save_every: 250
threshold: 0.63

recipe: default.v1
assistant_id: film_bot
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
    min_ngram: 1
    max_ngram: 2
  - name: LogisticRegressionClassifier
    random_state: 1
  # Entities come from the lookup tables in data/nlu.yml, which list the table's values.
  - name: RegexEntityExtractor
    use_lookup_tables: true
policies:
  - name: RulePolicy

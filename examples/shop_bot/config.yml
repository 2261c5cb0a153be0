recipe: default.v1
assistant_id: shop_bot
language: en
# No entity extractor: nlg-plugin finds order numbers, products and dates in the text.
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
    min_ngram: 1
    max_ngram: 2
  - name: LogisticRegressionClassifier
    random_state: 1
policies:
  - name: RulePolicy

version: "3.1"
nlu:
  - intent: greet
    examples: |
      - hello
      - hi
      - hey there
      - good morning
  - intent: ask_who_played
    examples: |
      - who played [Neo](character) in [The Matrix](movie)
      - Who played [Ripley](character)?
      - who plays [Jack](character) in [Kids in Love](movie)
      - who was [Blake](character) in [1917](movie)
      - which actor played [Trinity](character)
      - who played the part of [Viola](character)
      - who played that character
      - who played [Vincent Hanna](character) in [Heat](movie)
  - intent: ask_role
    examples: |
      - what role did [Al Pacino](person) play in [Heat](movie)
      - which character did [Keanu Reeves](person) play
      - who did [Will Poulter](person) play in [Kids in Love](movie)
      - what part did [Audrey Tautou](person) play
      - what was the role of [Sigourney Weaver](person) in [Alien](movie)
      - what role did they play
  - intent: ask_director
    examples: |
      - who directed [Heat](movie)
      - who is the director of [Alien](movie)
      - who directed it
      - name the director of [Ikiru](movie)
      - who directed [Kids in Love](movie)
  - intent: ask_table
    examples: |
      - how long is [Heat](movie)
      - when did [Alien](movie) come out
      - what year was [Ikiru](movie) released
      - what is the runtime of [Aliens](movie)
      - which films was [Al Pacino](person) in
      - how long is [The Batman](movie)
      - when was [Dune](movie) released
  - intent: find_actor
    examples: |
      - help me find an actor
      - find an actor
      - I forgot an actor's name
      - help me
  - intent: inform
    examples: |
      - [Heat](movie)
      - [Neo](character)
      - [The Matrix](movie)
      - [Ripley](character)
  - intent: ask_tip
    examples: |
      - give me a tip
      - what should I watch
      - recommend something
      - any tip for tonight
  - intent: book
    examples: |
      - book a seat for [Friday](day)
      - reserve a seat on [Sunday](day)
      - I want to book for [Monday](day)
      - book me a ticket for [Saturday](day)
  - lookup: day
    examples: |
      - Monday
      - Tuesday
      - Wednesday
      - Thursday
      - Friday
      - Saturday
      - Sunday
  - lookup: movie
    examples: |
      - Kids in Love
      - The Matrix
      - Heat
      - Alien
      - Aliens
      - Amélie
      - The Batman
      - Ikiru
      - 1917
      - Dune
  - lookup: character
    examples: |
      - Evelyn
      - Jack
      - Viola
      - Neo
      - Trinity
      - Morpheus
      - Vincent Hanna
      - Neil McCauley
      - Ripley
      - Amélie Poulain
      - Selina Kyle
      - Bruce Wayne
      - Kanji Watanabe
      - Schofield
      - Blake
      - Paul Atreides
  - lookup: person
    examples: |
      - Alma Jodorowsky
      - Will Poulter
      - Cara Delevingne
      - Keanu Reeves
      - Carrie-Anne Moss
      - Laurence Fishburne
      - Al Pacino
      - Robert De Niro
      - Sigourney Weaver
      - Audrey Tautou
      - Zoë Kravitz
      - Robert Pattinson
      - 志村喬
      - George MacKay
      - Dean-Charles Chapman
      - Kyle MacLachlan
      - Timothée Chalamet

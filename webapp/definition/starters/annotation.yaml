title: Annotation project
description: A pool of 200 patterns, each given to three annotators who can leave and return.
stimuli:
  - name: random
    generator: random
    dots: [60, 120]
    count: 100
    min_distance: 1.5
    clustering: 0.7
annotation: {annotators_per_pattern: 3}

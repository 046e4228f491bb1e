title: Lasso the groups
description: 24 random patterns and two attention checks, in about five minutes.
stimuli:
  - {name: random, generator: random, dots: [10, 15, 20], count: 8}
attention: {checks: 2}

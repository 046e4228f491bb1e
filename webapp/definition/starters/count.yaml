title: How many groups?
description: 60 clustered patterns, each flashed for 200 ms.
task: count
stimuli:
  - {name: random, generator: random, dots: [12, 18, 24], count: 20, clustering: 0.6}

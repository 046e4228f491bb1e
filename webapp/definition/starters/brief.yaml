title: Groups at a glance
description: Each person counts the groups at several brief exposures, each followed by a mask.
task: count
exposure_ms: [50, 100, 200, 400]
mask_ms: 300
correct: clusters
stimuli:
  - &groups
    name: groups
    generator: clusters
    dots: [20]
    count: 16
    spread: 3.5
    min_distance: 3
    cross: {clusters: [3, 4, 5]}
  - {<<: *groups, name: practice, practice: true, count: 1}
practice_trials: 3
feedback: true

title: How clear are the clusters?
description: People lasso a scatterplot, and then rate how clear its clusters were.
stimuli:
  - name: plot
    generator: clusters
    dots: [75]
    count: 3
    min_distance: 1.2
    cross: {clusters: [3, 5], spread: [3, 6, 9]}
trial_questions:
  - name: clarity
    text: How clear were the clusters?
    kind: rating
    labels: [Not at all, Completely]

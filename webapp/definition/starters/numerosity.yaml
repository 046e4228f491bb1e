title: How many dots?
description: People estimate the dots in grouped and ungrouped patterns, then lasso the same ones.
stimuli:
  - name: grouped
    generator: clusters
    dots: [12, 16, 20]
    count: 4
    clusters: 4
    spread: 3.5
    min_distance: 3
    factors: {grouping: grouped}
  - name: ungrouped
    generator: random
    dots: [12, 16, 20]
    count: 4
    clustering: -0.3
    factors: {grouping: ungrouped}
blocks:
  - name: estimate
    task: none
    exposure_ms: 300
    feedback: true
    instructions: |
      Look at the cross. A pattern of dots will appear for a moment, too briefly to count them.

      **Type your best estimate of how many dots there were.**
    trial_questions:
      - {name: estimate, text: "How many dots were there?", kind: number, correct: dots}
  - name: lasso

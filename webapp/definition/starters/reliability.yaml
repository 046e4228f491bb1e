title: Do people agree with themselves?
description: Clustered and dispersed patterns, each shown again turned or scaled.
min_groups: 2
instructions: |
  You will see patterns of dots, one at a time. Some dots may seem to belong together.

  **Draw a loop around each group that you see.** The loop closes itself when you let go.

  - Find at least two groups. A group has at least two dots.
  - A dot can be in only one group, and dots may be left out.
  - There are no right answers. Go by your first impression.
stimuli:
  - name: clustered
    generator: random
    dots: [12, 20]
    count: 4
    clustering: 0.7
    factors: {kind: clustered}
  - name: dispersed
    generator: random
    dots: [12, 20]
    count: 4
    clustering: -0.5
    factors: {kind: dispersed}
repeats: {presentations: 2, rotate: true, scale: 0.7, one_change: true}

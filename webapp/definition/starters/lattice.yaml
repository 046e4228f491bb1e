title: Which way do the dots run?
description: People see a dot lattice briefly, and choose which of its four directions they saw.
task: none
exposure_ms: 300
dot_size: 1.6
instructions: |
  Look at the cross. A round patch of dots will appear for a moment. The dots may seem to form
  parallel lines.

  **Choose the line that shows the direction in which they ran.** There are no right answers.
stimuli:
  - name: lattice
    generator: dot-lattice
    dots: [200]
    count: 6
    cross: {ratio: [1, 1.1, 1.2, 1.3], angle: [75, 90]}
  - {name: practice, practice: true, generator: dot-lattice, dots: [200], count: 2, ratio: 1.5}
trial_questions:
  - name: direction
    text: In which direction did the dots run?
    kind: choice
    choices: [side_a, side_b, diagonal_c, diagonal_d]
    lines: true

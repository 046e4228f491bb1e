title: The 1993 experiment
description: The design of Compton and Logan (1993), on 64 fresh random patterns of 6 to 20 dots.
stimuli:
  - name: random
    generator: random
    dots: [6, 8, 10, 12, 14, 16, 18, 20]
    count: 8
    integer: true
    seed: 1993
order: blocked
grid: [80, 80]

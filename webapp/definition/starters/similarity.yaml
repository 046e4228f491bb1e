title: Near or alike?
description: Rows of dots in which proximity agrees or competes with colour, at several spacings.
stimuli:
  - name: row
    generator: rows
    dots: [12]
    count: 2
    field: [80, 24]
    cross: {ratio: [1, 1.25, 1.5, 2, 3], similarity: [agree, compete]}
    look: {colour: ["#111111", "#d55e00"]}

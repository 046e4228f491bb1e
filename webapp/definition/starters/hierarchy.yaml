title: Groups of groups
description: Nested groups on the kinds of pattern that Tuceryan and Ahuja (1987) discuss.
task: nested
stimuli:
  - {name: blobs, generator: blobs, dots: [45], count: 2}
  - {name: densities, generator: densities, dots: [70], count: 2}
  - {name: ring, generator: ring, dots: [70], count: 2}
  - {name: neck, generator: neck, dots: [60], count: 2}
  - {name: curves, generator: curves, dots: [40], count: 2}
  - {name: bars-spacing, generator: bars-spacing, dots: [64], count: 2}
  - {name: bars-orientation, generator: bars-orientation, dots: [64], count: 2}

"""SVG pictures of dots, groupings and what the models see."""

"""The texts of a printed booklet. A study replaces them by key, like those of the screen."""

LASSO = """\
The following pages show patterns of dots. Some dots may seem to belong together.

**With a pen, draw a closed loop around each group that you see.**

- Draw as many groups as you see, or none. A group has at least two dots.
- A dot can be in only one group, and dots may be left out.
- Take the patterns in order. To correct a loop, cross it out.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

LASSO_EVERY_DOT = """\
The following pages show patterns of dots. Some dots may seem to belong together.

**With a pen, draw a closed loop around each group that you see.**

- Every dot must be in exactly one loop. Circle a dot by itself if it stands alone.
- Take the patterns in order. To correct a loop, cross it out.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

COUNT = """\
The following pages show patterns of dots. Some dots may seem to belong together.

**In the box under each pattern, write how many groups of dots you see.**

- A group has at least two dots, so a lone dot does not count. Write 0 if you see no group.
- Take the patterns in order, and do not draw on them.
- There are no right answers. Go by your first impression.
"""

ROLES = """\
The following pages show patterns of dots. Each dot plays one of the four parts below.

**Write the part's number beside the dot.** You can also draw a loop around several dots, and write
one number on the loop.

1. **Interior:** inside a cluster, with others all around it.
2. **Border:** on the rim of a cluster.
3. **Curve:** one of a line of dots.
4. **Isolated:** part of nothing.

Take the patterns in order, and leave no dot out.
"""

PAPER_TEXTS = {
    "paper_instructions_lasso": LASSO,
    "paper_instructions_lasso_every_dot": LASSO_EVERY_DOT,
    "paper_instructions_count": COUNT,
    "paper_instructions_roles": ROLES,
    "paper_prompt_count": "How many groups do you see?",
    "paper_prompt_roles": "Write a number beside each dot:",
    "paper_version": "Version {number}",
    "paper_draft": "Draft {number}",
    "paper_condition": "Condition {name}",
    "paper_copy": "Copy {number}",
}

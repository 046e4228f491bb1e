"""Every text that participants see, by the key with which a study can replace it.

Words in braces are filled in. The keys in `MARKDOWN` are rendered as Markdown.
"""

CONSENT = """\
This study is about how people see patterns of dots. You will look at a series of patterns, and
report what you see in each.

- Taking part is voluntary. You can stop at any time, and you can withdraw to have your answers
  deleted.
- We store your answers, your drawing movements with their timing, and basic facts about your screen
  and input device. We do not store your IP address.
- Your answers may be published under a number, without anything that names you.
"""

LASSO = """\
You will see patterns of dots, one at a time. Some dots may seem to belong together.

**Draw a loop around each group that you see.** The loop closes itself when you let go.

- Draw as many groups as you see, or none. A group has at least two dots.
- A dot can be in only one group, and dots may be left out.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

LASSO_EVERY_DOT = """\
You will see patterns of dots, one at a time. Some dots may seem to belong together.

**Draw a loop around each group that you see.** The loop closes itself when you let go.

- Every dot must be in exactly one loop. Circle a dot by itself if it stands alone.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

COUNT = """\
Look at the cross. A pattern of dots will appear for a moment.

**Report how many groups of dots you saw.** A group has at least two dots, so a lone dot does not
count. There are no right answers: go by your first impression.
"""

ROLES = """\
You will see patterns of dots, one at a time. **Mark the part that each dot plays.** Choose a role,
then draw a loop around dots, or tap them.

- **Interior:** inside a cluster, with others all around it.
- **Border:** on the rim of a cluster.
- **Curve:** one of a line of dots.
- **Isolated:** part of nothing.
"""

MARKDOWN = {
    "consent": CONSENT,
    "instructions_lasso": LASSO,
    "instructions_lasso_every_dot": LASSO_EVERY_DOT,
    "instructions_count": COUNT,
    "instructions_roles": ROLES,
    "debriefing": "",
}

TEXTS: dict[str, str] = MARKDOWN | {
    "loading": "Loading…",
    "needs_script": "This study needs JavaScript. Please turn it on, and reload the page.",
    "preview": "Preview: these answers stay out of the results.",
    "agree": "I agree to take part",
    "decline": "I do not agree",
    "continue": "Continue",
    "questions_title": "A few questions",
    "optional": "optional",
    "calibration_title": "Set the size",
    "calibration": "Hold a bank card to the screen, and move the slider until the picture is as wide as the card's short side. Then keep your browser's zoom as it is.",
    "calibration_slider": "Width of the card",
    "instructions_title": "What to do",
    "demonstration": "A demonstration of the task",
    "start_practice": "Start the practice",
    "practice_progress": "Practice {number} of {total}",
    "ready_title": "Ready to begin",
    "ready": "That was the practice. The study has {total} patterns.",
    "start": "Start the study",
    "progress": "Pattern {number} of {total}",
    "break_title": "Time for a break",
    "break": "You have done {number} of {total} patterns. Go on when you are ready.",
    "prompt_lasso": "Draw a loop around each group that you see.",
    "prompt_count": "How many groups did you see?",
    "prompt_roles": "Choose a role, then circle or tap its dots.",
    "pattern": "A pattern of {total} dots",
    "next": "Next",
    "undo": "Undo",
    "redo": "Redo",
    "remove": "Remove group",
    "clear": "Clear",
    "zoom_in": "Zoom in",
    "zoom_out": "Zoom out",
    "move": "Move",
    "help": "Help",
    "close": "Close",
    "help_controls": "Instead of drawing, you can tap dots one by one; tap an empty spot to end the group. Tap inside a group to select it for removal.",
    "help_keys": "With a keyboard: the arrow keys, or Page Up and Page Down, move between dots. Space takes a dot, Escape ends the group, Delete removes it, Ctrl+Z undoes, and Enter goes on. Keys 1 to 4 choose a role.",
    "cue_kept": "Dots that were already in a group stayed there. Circle a whole group to merge it.",
    "cue_tapping": "Tap more dots to add them. Tap an empty spot to end this group.",
    "cue_selected": "This group is selected.",
    "cue_left": "Dots still to do: {number}",
    "cue_dot": "Dot {number} of {total}",
    "role_interior": "Interior",
    "role_border": "Border",
    "role_curve": "Curve",
    "role_isolated": "Isolated",
    "mark_rest": "Mark the rest",
    "offline": "No connection. Your answers are kept here, and will be sent when it returns.",
    "saving_title": "Saving your answers",
    "saving": "Please keep this page open until they are all stored.",
    "completed_title": "Thank you",
    "completed": "All your answers are stored.",
    "failed_attention_title": "Thank you",
    "failed_attention": "All your answers are stored.",
    "screened_out_title": "Thank you for your interest",
    "screened_out": "This study is looking for other participants, so it ends here.",
    "no_consent_title": "Thank you for considering it",
    "no_consent": "You have not taken part, and nothing about you is stored.",
    "incompatible_device_title": "This device does not suit the study",
    "device_pointer": "It needs one of these: {devices}.",
    "device_size": "It needs a window of at least {width} × {height} pixels. Try making yours larger.",
    "device_mouse": "a mouse or touchpad",
    "device_touch": "a touch screen",
    "device_pen": "a pen",
    "check_again": "Check again",
    "leave": "Leave the study",
    "code": "Your completion code",
    "return": "Return to the recruiting site",
    "personal_link": "Keep this personal link, in case you want to come back or withdraw later",
    "withdraw": "Withdraw and delete my data",
    "withdraw_question": "Delete all your answers? This cannot be undone, and you cannot take part again.",
    "withdraw_confirm": "Delete my data",
    "cancel": "Cancel",
    "error_title": "The study cannot go on",
    "error": "Something went wrong. Please reload the page: your finished patterns are kept.",
    "withdrawn_title": "You have withdrawn",
    "withdrawn": "Your answers are deleted. You can close this page.",
    "unknown_study": "There is no study at this link. Please check that you have all of it.",
    "broken_link": "This link lacks your participant ID. Please open the study from the site that invited you.",
    "study_not_open": "This study is not taking participants just now.",
    "study_closed": "This study is closed.",
    "study_full": "This study already has all the participants that it needs.",
    "preview_expired": "This preview link has expired. Make a new one on the dashboard.",
    "invalid_token": "Your session has ended. Please reload the page.",
}  # fmt: skip

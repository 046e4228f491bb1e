"""Every text that participants see, by the key with which a study can replace it.

Words in braces are filled in. The keys in `MARKDOWN` are rendered as Markdown.
"""

from webapp.definition.paper_texts import PAPER_TEXTS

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

PAGE_TEXTS = {
    "loading": "Loading… If nothing happens, please reload the page.",
    "waiting": "One moment…",
    "needs_script": "This study needs JavaScript. Please turn it on, and reload the page.",
    "preview": "Preview: these answers stay out of the results.",
    "agree": "I agree to take part",
    "decline": "I do not agree",
    "consent_changed": "This text has just been changed. Please read it again.",
    "already_entered_title": "You have already started",
    "already_entered": "You agreed to take part earlier, and what you have done since is stored.",
    "continue": "Continue",
    "questions_title": "A few questions",
    "optional": "optional",
    "no_answer": "No answer",
    "number_unreadable": "Please type a number, such as 7 or 7.5, and nothing else.",
    "number_ambiguous": "This can be read in two ways. For thousands, type {whole}. For a fraction, type {fraction}.",
    "number_too_long": "Please use at most {digits} digits.",
    "text_too_long": "This has {length} characters. Please shorten it to {most}.",
    "already_answered": "Some of these questions were already answered in another window. Those first answers stand.",
    "calibration_title": "Set the size",
    "calibration": "Hold a bank card to the screen, and move the slider until the picture is as wide as the card's short side. Then keep your browser's zoom as it is.",
    "calibration_slider": "Width of the card",
    "calibration_changed": "Your zoom or screen has changed, so please set the size again.",
    "instructions_title": "What to do",
    "demonstration": "A demonstration of the task",
    "start_practice": "Start the practice",
    "practice_progress": "Practice {number} of {total}",
    "ready_title": "Ready to begin",
    "ready": "That was the practice. The study has {total} patterns.",
    "start": "Start the study",
    "resume_title": "Ready to go on?",
    "resume": "The next pattern is shown only briefly. Go on when you are ready.",
    "spoilt": "The last pattern was interrupted. It cannot be shown again, so it is left out.",
    "answered_elsewhere": "Pattern {number} was already answered in another window. That first answer stands.",
    "not_stored": "Your answer to pattern {number} could not be stored. You will be asked again.",
    "notice_title": "Before you go on",
    "other_tab_title": "The study is open in another tab",
    "other_tab": "Your work has moved there. You can close this tab.",
    "continue_here": "Continue here instead",
    "progress": "Pattern {number} of {total}",
    "break_title": "Time for a break",
    "break": "You have done {number} of {total} patterns. Go on when you are ready.",
    "prompt_lasso": "Draw a loop around each group that you see.",
    "prompt_count": "How many groups did you see?",
    "count_more": "10 or more",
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
    "help_keys": "With a keyboard: the arrow keys, or Page Up and Page Down, move between dots. Space takes a dot, Escape ends the group, Delete removes it, Ctrl+Z undoes, and Enter goes on.",
    "help_centre": "A loop takes the dots whose centres are inside it.",
    "help_keys_roles": "With a keyboard: 1 to 4 choose a role. The arrow keys, or Page Up and Page Down, move between dots. Space marks a dot, Ctrl+Z undoes, and Enter goes on.",
    "help_keys_count": "With a keyboard: type the number, and Enter goes on.",
    "help_zoom": "To look closer, use + and −, the mouse wheel or two fingers. While Move is on, dragging shifts the pattern instead of drawing.",
    "help_exposure": "The dots appear after a cross, and vanish after {seconds} s. Each showing happens only once.",
    "cue_kept": "Dots that were already in a group stayed there. Circle a whole group to merge it.",
    "cue_tapping": "Tap more dots to add them. Tap an empty spot to end this group.",
    "cue_selected": "This group is selected.",
    "cue_cancelled": "The pattern moved, so that loop was not taken. Please draw it again.",
    "cue_count": "Please choose or type a whole number.",
    "cue_left": "Dots still to do: {number}",
    "cue_dot": "Dot {number} of {total}",
    "role_interior": "Interior",
    "role_border": "Border",
    "role_curve": "Curve",
    "role_isolated": "Isolated",
    "mark_rest": "Mark the rest",
    "offline": "No connection. This page keeps trying, so please leave it open.",
    "offline_short": "Offline: you can go on",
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
    "device_room": "The pattern does not fit. Try a larger window, turn your device, or use a larger screen.",
    "device_pinched": "The page is zoomed in. Please zoom out again.",
    "device_colours": "This browser is replacing the page's colours. Please turn that off, or use a newer browser.",
    "device_browser": "This browser is too old for the study. Please open the same link in a current version of Chrome, Edge, Firefox or Safari.",
    "device_mouse": "a mouse or touchpad",
    "device_touch": "a touch screen",
    "device_pen": "a pen",
    "check_again": "Check again",
    "leave": "Leave the study",
    "code": "Your completion code",
    "return": "Return to the recruiting site",
    "return_needed": "To be credited, go back with this button.",
    "way_back_prolific": "Please go back to Prolific and return your submission, so that it is not held against you.",
    "way_back_connect": "Please go back to Connect and return this project.",
    "way_back_sona": "Please go back to SONA, and cancel your sign-up or write to the researcher.",
    "personal_link": "Keep this personal link, in case you want to come back or withdraw later",
    "link_damaged": "The personal link that you opened is incomplete. Please check that you have all of it.",
    "withdraw_elsewhere": "To withdraw, open your personal link, use the browser in which you started, or ask the researcher.",
    "withdraw": "Withdraw and delete my data",
    "withdraw_question": "Delete all your answers? This cannot be undone, and you cannot take part again.",
    "withdraw_confirm": "Delete my data",
    "cancel": "Cancel",
    "withdrawing_title": "Your answers are not deleted yet",
    "withdrawing": "Please keep this page open until it says that they are. If you have to close it, open the study again in this browser.",
    "error_title": "The study cannot go on",
    "error": "Something went wrong. Please reload the page: your finished patterns are kept.",
    "withdrawn_title": "You have withdrawn",
    "withdrawn": "Your answers are deleted. You can close this page.",
    "unknown_study": "There is no study at this link. Please check that you have all of it.",
    "broken_link": "This link lacks your participant ID. Please open the study from the site that invited you.",
    "study_not_open": "This study is not taking participants just now.",
    "study_closed": "This study is closed.",
    "study_full": "This study already has all the participants that it needs.",
    "closed_midway": "The study was closed before you finished, and takes no more answers. Those that arrived before then are stored.",
    "already_taken_part": "You have already taken part in this study, and it can be done only once.",
    "preview_expired": "This preview link has expired. Make a new one on the dashboard.",
    "invalid_token": "Your session has ended. Please reload the page.",
}  # fmt: skip

TEXTS: dict[str, str] = MARKDOWN | PAGE_TEXTS | PAPER_TEXTS

// No task: a trial has only its questions.
export const demonstrate = (dots) => dots;

export const help = [];

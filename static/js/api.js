// Requests from experimenters' pages, and the token that shows where they come from.
const meta = document.querySelector("meta[name=csrf-token]");
const tabs = new BroadcastChannel(import.meta.url);
const NO_ANSWER = "The server cannot be reached. Check your connection, and try again.";
const UNUSABLE = "Something that was entered cannot be used. Check the values, and try again.";
// In place of the refusals that are worded for programs.
const REWORDED = {
  unauthorized: "You are signed out. Sign in again in another tab, then carry on here.",
  invalid_field: UNUSABLE,
  malformed_json: UNUSABLE,
};

function useToken(token) {
  meta.content = token;
  for (const field of document.getElementsByName("csrf_token")) field.value = token;
}

// Signing in replaces the token, so each page that loads hands its own to the other tabs.
export function shareToken() {
  tabs.addEventListener("message", ({ data }) => {
    if (data !== meta.content) window.dispatchEvent(new Event("newtoken"));
    useToken(data);
  });
  tabs.postMessage(meta.content);
}

// For an answer that is not dotlab's, such as a proxy's or a network's sign-in page.
function foreign(status) {
  if (status === 413) return "That is too large for the server to take.";
  return "The server is not answering properly just now. Try again shortly.";
}

// Posts JSON or FormData. Any failure throws a message for people, with the refusal as `cause`.
export async function post(url, body, signal) {
  const isForm = body instanceof FormData;
  const response = await fetch(url, {
    method: "POST",
    signal,
    headers: {
      Accept: "application/json",
      "X-CSRFToken": meta.content,
      ...(isForm ? {} : { "Content-Type": "application/json" }),
    },
    body: isForm ? body : JSON.stringify(body),
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (response?.ok && reply) return reply;
  if (typeof reply?.error !== "string") {
    throw new Error(response ? foreign(response.status) : NO_ANSWER);
  }
  throw new Error(REWORDED[reply.code] ?? reply.error, { cause: reply });
}

// Posts JSON or FormData from an experimenter page. A refusal throws, with the reply as `cause`.
export async function post(url, body, signal) {
  const isForm = body instanceof FormData;
  const response = await fetch(url, {
    method: "POST",
    signal,
    headers: {
      Accept: "application/json",
      "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content,
      ...(isForm ? {} : { "Content-Type": "application/json" }),
    },
    body: isForm ? body : JSON.stringify(body),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error, { cause: reply });
  return reply;
}

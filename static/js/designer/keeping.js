// Keeps unsaved edits in this browser. IndexedDB, as uploaded patterns outgrow localStorage.
import { pause } from "../dom.js";
import { draft, saved, setup } from "./draft.js";

const ANSWER_WITHIN_MS = 300;
// Each tab has a record of its own, so that none overwrites another's.
const ownKey = `${setup.key} ${Date.now()} ${Math.random()}`;
const tabs = new BroadcastChannel(setup.key);
const openTabs = new Set();
let [writing, isDue] = [Promise.resolve(), false];

tabs.onmessage = ({ data }) => (data === "who?" ? tabs.postMessage(ownKey) : openTabs.add(data));

const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("dotlab-designer");
  request.onupgradeneeded = () => request.result.createObjectStore("edits");
  request.onsuccess = () => resolve(request.result);
  request.onerror = reject;
});

async function transact(act) {
  const transaction = (await database).transaction("edits", "readwrite");
  const request = act(transaction.objectStore("edits"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = reject;
  });
}

// Changes are written in order. Each resolves to whether the browser allowed it.
function queue(act) {
  writing = writing
    .then(() => transact(act))
    .then(
      () => true,
      () => false,
    );
  return writing;
}

export function keep() {
  if (isDue) return writing;
  isDue = true;
  writing = writing.then(() => {
    isDue = false;
  });
  return queue((store) => store.put({ saved, draft }, ownKey));
}

export const forget = () => queue((store) => store.delete(ownKey));

// Takes over the latest edits that no open tab is working on, if there are any.
export async function recover() {
  try {
    const range = IDBKeyRange.bound(`${setup.key} `, `${setup.key}!`);
    const keys = await transact((store) => store.getAllKeys(range));
    if (keys.length === 0) return null;
    tabs.postMessage("who?");
    await pause(ANSWER_WITHIN_MS);
    const key = keys.findLast((each) => !openTabs.has(each));
    const record = key && (await transact((store) => store.get(key)));
    if (record) await transact((store) => store.put(record, ownKey) && store.delete(key));
    return record;
  } catch {
    return null; // storage is blocked, so nothing was kept
  }
}

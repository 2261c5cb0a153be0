// Talks to the server. An edit carries the revision of the files that the screen was drawn from.

export const events = new EventTarget();
const UNREACHABLE = "the workbench has stopped; start it again in the terminal";
const NOT_UNDONE = ["undo", "write_bot"];

/** The overview that the screen was drawn from. */
export const project = { revision: "" };

export async function call(job, parameters = {}) {
  const response = await fetch(`api/${job}`, {
    method: "POST",
    headers: { "X-Revision": project.revision },
    body: JSON.stringify(parameters),
  }).catch(() => Promise.reject(new Error(UNREACHABLE)));
  const body = await response.json().catch(() => ({ error: response.statusText }));
  if (response.status === 409) events.dispatchEvent(new Event("outdated"));
  if (!response.ok) throw new Error(body.error);
  return body;
}

export async function readProject() {
  return Object.assign(project, { problem: null }, await call("overview"));
}

let lastSave = Promise.resolve();

/** One at a time, since each needs the revision that the one before it made. */
export function save(job, parameters) {
  const saving = lastSave.then(async () => {
    const { revision, undo } = await call(job, parameters);
    const isChange = revision !== project.revision;
    Object.assign(project, { revision, undo });
    if (isChange && !NOT_UNDONE.includes(job)) events.dispatchEvent(new Event("saved"));
  });
  lastSave = saving.catch(() => {});
  return saving;
}

/** Whether the files differ from what is shown, by no save of this page. */
export async function isOutdated() {
  const before = lastSave;
  await before;
  const { revision } = await call("status");
  return before === lastSave && revision !== project.revision;
}

/** `onSent` is told the share that has been sent. */
export function upload(file, options, onSent) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `api/load?${new URLSearchParams({ ...options, file: file.name })}`);
    request.setRequestHeader("X-Revision", project.revision);
    request.responseType = "json";
    request.upload.onprogress = (event) => onSent(event.loaded / event.total);
    request.onerror = () => reject(new Error("the file could not be sent; choose it again"));
    request.onload = () =>
      request.status === 200 ? resolve(request.response) : reject(new Error(request.response?.error ?? request.statusText));
    request.send(file);
  });
}

export type Query = Record<string, string | number>;

// The gallery is not as an edit expected it.
export class Conflict extends Error {
  constructor(
    message: string,
    readonly reason: "changed" | "named_twice",
    readonly faces: number[],
  ) {
    super(message);
  }
}

// The token comes after the "#" of the printed address, a part that browsers send to no server. It
// is kept for this tab alone, and taken out of the address bar.
export function takeToken(): boolean {
  const given = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!given) return false;
  // What the tab kept may be of another gallery.
  if (given !== sessionStorage.getItem("token")) sessionStorage.clear();
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", "/");
  return true;
}

export function address(path: string, query: Query = {}): string {
  const fields = Object.entries(query).map(([name, value]) => [name, String(value)]);
  return fields.length ? `${path}?${new URLSearchParams(fields).toString()}` : path;
}

async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers({ Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` });
  if (typeof init.body === "string") headers.set("Content-Type", "application/json");
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new Error("facespan does not answer. Is “facespan serve” still running?");
  });
  if (response.status === 401) {
    throw new Error("Open the whole address that “facespan serve” printed. Each run has its own.");
  }
  if (response.ok) return response;
  const body = (await response.json()) as { error: string } & Pick<Conflict, "reason" | "faces">;
  if (response.status === 409) throw new Conflict(body.error, body.reason, body.faces);
  throw new Error(body.error);
}

async function call<T>(path: string, init?: RequestInit): Promise<T> {
  return (await (await send(path, init)).json()) as T;
}

// For what the key in a link may not fetch.
export async function saveAs(path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await send(path)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function get<T>(path: string): Promise<T> {
  return call(path);
}

export function post<T>(path: string, body: object = {}): Promise<T> {
  return call(path, {
    method: "POST",
    body: body instanceof FormData ? body : JSON.stringify(body),
  });
}

// What all pages share: the gallery's status, and a version that rises whenever it may have changed.

import { useEffect, useReducer } from "preact/hooks";
import { address, get, post, type Query } from "./api";
import { editText } from "./text";
import type { Edit, Status } from "./types";

export interface State {
  status?: Status;
  failure?: string;
  version: number;
  toast?: { text: string; failed?: boolean };
  // What the last forgetting could not erase.
  remains?: string;
  // The photo or video that is open over the page.
  viewing?: { media: number; face?: number };
}

let state: State = { version: 0 };
const listeners = new Set<() => void>();

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

export function useStore(): State {
  const [, render] = useReducer<number, undefined>((count) => count + 1, 0);
  const shown = state;
  useEffect(() => {
    const listener = (): void => render(undefined);
    listeners.add(listener);
    if (state !== shown) listener();
    return () => listeners.delete(listener);
  }, []);
  return state;
}

let nextPoll: number | undefined;

// Asks again and again while a job runs, and has the pages reload when it ends.
export async function refresh(changed = true): Promise<void> {
  try {
    const status = await get<Status>("status");
    const running = status.job?.state === "running";
    const ended = state.status?.job?.state === "running" && !running;
    update({ status, failure: undefined, version: state.version + Number(changed || ended) });
    clearTimeout(nextPoll);
    if (running) nextPoll = setTimeout(() => void refresh(false), 400);
  } catch (error) {
    update({ failure: (error as Error).message });
  }
}

let queue: Promise<unknown> = Promise.resolve();

// Sends changes in the order they were made, so that an undo cannot overtake what it undoes. Gives
// nothing if the change was refused, and shows why.
export function change<T>(
  path: string,
  body?: object,
  say?: (result: T) => string,
): Promise<T | undefined> {
  const done = queue.then(async () => {
    try {
      const result = await post<T>(path, body);
      update({ toast: say && { text: say(result) } });
      return result;
    } catch (error) {
      update({ toast: { text: (error as Error).message, failed: true } });
      return undefined;
    }
  });
  queue = done;
  void done.then(() => refresh());
  return done;
}

export function edit(kind: Edit["edit"], body: object): Promise<Edit | undefined> {
  return change<Edit>(`edits/${kind}`, body, editText);
}

export async function undo(): Promise<void> {
  if (await change<Edit>("undo", {}, (undone) => `Undone: ${editText(undone)}`)) {
    dispatchEvent(new Event("undone"));
  }
}

// For an <img> or a link, which cannot send the token.
export function keyed(path: string, query: Query = {}): string {
  return address(`/api/${path}`, { ...query, key: state.status?.key ?? "" });
}

export function link(page: string, query: Query = {}): string {
  return address(`#/${page}`, query);
}

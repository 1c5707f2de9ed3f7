// What all pages share: the gallery's status, and a version that rises whenever it may have changed.

import { useEffect, useReducer } from "preact/hooks";
import { address, get, post, type Query } from "./api";
import { editText } from "./text";
import type { Edit, Status } from "./types";

// A photo or video, perhaps for the sake of one of its faces.
export interface Shown {
  media: number;
  face?: number;
}

// The list that a photo was opened from.
export interface Neighbours {
  index: number;
  count: number;
  at: (index: number) => Promise<Shown | undefined> | Shown | undefined;
}

export interface State {
  status?: Status;
  failure?: string;
  version: number;
  toast?: { text: string; failed?: boolean };
  // What the last forgetting could not erase.
  remains?: string;
  // The photo or video that is open over the page.
  viewing?: Shown & { among?: Neighbours };
  dialogs: number;
}

let state: State = { version: 0, dialogs: 0 };
const listeners = new Set<() => void>();

export function current(): State {
  return state;
}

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
let lastAsked = 0;
let lastAnswered = 0;

// Asks again and again while a job runs, and has the pages reload when it ends.
export async function refresh(changed = true): Promise<void> {
  try {
    const asked = ++lastAsked;
    const answer = await get<Status>("status");
    const status = asked > lastAnswered ? answer : (state.status ?? answer); // Answers may cross.
    lastAnswered = Math.max(lastAnswered, asked);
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

// Runs actions in the order they were taken, so that an undo cannot overtake what it undoes.
export function inTurn<T>(action: () => Promise<T> | T): Promise<T> {
  const done = queue.then(action);
  queue = done;
  return done;
}

// Gives nothing if the change was refused, and shows why.
export async function send<T>(
  path: string,
  body?: object,
  say?: (result: T) => string,
): Promise<T | undefined> {
  try {
    const result = await post<T>(path, body);
    update({ toast: say && { text: say(result) } });
    return result;
  } catch (error) {
    update({ toast: { text: (error as Error).message, failed: true } });
    return undefined;
  } finally {
    await refresh();
  }
}

export function change<T>(
  path: string,
  body?: object,
  say?: (result: T) => string,
): Promise<T | undefined> {
  return inTurn(() => send(path, body, say));
}

export function edit(kind: Edit["edit"], body: object): Promise<Edit | undefined> {
  return change<Edit>(`edits/${kind}`, body, editText);
}

// For an <img> or a link, which cannot send the token.
export function keyed(path: string, query: Query = {}): string {
  return address(`/api/${path}`, { ...query, key: state.status?.key ?? "" });
}

export function link(page: string, query: Query = {}): string {
  return address(`#/${page}`, query);
}

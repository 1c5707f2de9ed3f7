// What all pages share: the gallery's status, and the queue of changes to it.

import { useEffect, useReducer } from "preact/hooks";
import { address, get, post, type Query } from "./api";
import type { Status } from "./types";

// A photo or video, perhaps for the sake of one of its faces, or of a person in it.
export interface Shown {
  media: number;
  face?: number;
  person?: string;
}

// The list that a photo was opened from, as it was then.
export interface Neighbours {
  list: Shown[];
  index: number;
}

export interface State {
  status?: Status;
  failure?: string;
  // The actions that are under way, or whose outcome the page does not show yet.
  saving: number;
  toast?: { text: string; failed?: boolean };
  // An edit waits for the reply.
  question?: { text: string; reply: (agreed: boolean) => void };
  // What the last forgetting could not erase.
  remains?: string;
  // The photo or video that is open over the page.
  viewing?: Shown & { among?: Neighbours };
  dialogs: number;
}

let state: State = { saving: 0, dialogs: 0 };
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

const reloaders = new Set<() => Promise<void>>();
let reloading: Promise<unknown> = Promise.resolve();

// Calls `reload` whenever the gallery may have changed. Returns what ends that.
export function watchGallery(reload: () => Promise<void>): () => void {
  reloaders.add(reload);
  return () => reloaders.delete(reload);
}

// Resolves when the page shows the changes that have been made so far.
export function reloaded(): Promise<unknown> {
  return reloading;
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
    update({ status, failure: undefined });
    if (changed || ended) reloading = Promise.all([...reloaders].map((reload) => reload()));
    clearTimeout(nextPoll);
    if (running) nextPoll = setTimeout(() => void refresh(false), 400);
  } catch (error) {
    update({ failure: (error as Error).message });
  }
}

let queue: Promise<unknown> = Promise.resolve();

// Runs actions in the order they were taken, so that an undo cannot overtake what it undoes.
export function inTurn<T>(action: () => Promise<T> | T): Promise<T> {
  update({ saving: state.saving + 1 });
  const done = queue.then(action);
  queue = done;
  void done.then(reloaded).then(() => update({ saving: state.saving - 1 }));
  return done;
}

export function complain(error: Error): void {
  update({ toast: { text: error.message, failed: true } });
}

let failures = 0;

// How many changes have not been made.
export function failureCount(): number {
  return failures;
}

// Gives nothing if the change was not made, and shows why.
export async function attempt<T>(
  request: () => Promise<T | undefined>,
  say?: (result: T) => string,
): Promise<T | undefined> {
  const result = await request().catch((error: Error) => void complain(error));
  if (result === undefined) failures += 1;
  else update({ toast: say && { text: say(result) } });
  await refresh();
  return result;
}

export function change<T>(
  path: string,
  body?: object,
  say?: (result: T) => string,
): Promise<T | undefined> {
  return inTurn(() => attempt(() => post<T>(path, body), say));
}

// For an <img> or a link, which cannot send the token.
export function keyed(path: string, query: Query = {}): string {
  return address(`/api/${path}`, { ...query, key: state.status?.key ?? "" });
}

export function link(page: string, query: Query = {}): string {
  return address(`#/${page}`, query);
}

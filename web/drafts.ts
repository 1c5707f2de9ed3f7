// What a user has typed or marked but not saved. It is kept under the face, group or person that it
// is about, and outlives navigation and reloading in this tab.

import { useStore, update } from "./store";

const PREFIX = "draft ";

export function draftOf<T>(key: string): T | undefined {
  const kept = sessionStorage.getItem(PREFIX + key);
  return kept === null ? undefined : (JSON.parse(kept) as T);
}

export function setDraft(key: string, value: unknown): void {
  if (value === undefined) sessionStorage.removeItem(PREFIX + key);
  else sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  update({});
}

export function useDraft<T>(key: string): T | undefined {
  useStore();
  return draftOf<T>(key);
}

export function dropDrafts(): void {
  for (const key of Object.keys(sessionStorage))
    if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
}

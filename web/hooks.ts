import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "./api";
import { link, watchGallery } from "./store";
import { sameName } from "./text";
import type { Person } from "./types";

export interface Loading<T> {
  data?: T;
  error?: string;
  // The address that `data` came from. It lags behind while another one loads.
  from?: string;
}

// Loads what `key` stands for, if there is one, and again after every change to the gallery. What it
// had stays until then. It makes one request at a time, so that answers cannot cross or pile up.
export function useLoaded<T>(
  key: string | undefined,
  load: (key: string) => Promise<T>,
): Loading<T> {
  const [loading, setLoading] = useState<Loading<T>>({});
  useLayoutEffect(() => {
    if (key === undefined) return;
    let wanted = true;
    let isQueued = false;
    let last = Promise.resolve();
    const run = async (): Promise<void> => {
      isQueued = false;
      if (!wanted) return;
      const outcome = await load(key).then(
        (data) => ({ data, from: key }),
        (error: Error) => ({ error: error.message }),
      );
      if (wanted) setLoading(outcome);
    };
    const reload = (): Promise<void> => {
      if (!isQueued) last = last.then(run);
      isQueued = true;
      return last;
    };
    void reload();
    const stop = watchGallery(reload);
    return () => {
      wanted = false;
      stop();
    };
  }, [key]);
  return loading;
}

export function useData<T>(path: string | undefined): Loading<T> {
  return useLoaded(path, get<T>);
}

// In milliseconds: less than anyone takes to judge one face or a grid, and more than a key takes to
// be pressed twice.
const LOOKS = { glance: 200, survey: 700 };

// Whether the page's faces, which `key` stands for, have been on screen long enough to be answered
// about. A key that comes sooner was meant for what was there before.
export function useSeen(
  key: string | undefined,
  look: keyof typeof LOOKS,
): { isSeen: boolean; markSeen: () => void } {
  const [seen, setSeen] = useState<string>();
  useLayoutEffect(() => {
    if (key === undefined) return;
    let wanted = true;
    const pictures = [...document.querySelectorAll<HTMLImageElement>("main img.face")];
    void Promise.allSettled(pictures.map((picture) => picture.decode())).then(() =>
      setTimeout(() => wanted && setSeen(key), LOOKS[look]),
    );
    return () => (wanted = false);
  }, [key]);
  return { isSeen: key !== undefined && seen === key, markSeen: () => setSeen(key) };
}

// The person that a page is about. If they are renamed, the page goes to their new name, and if they
// are no more, to the list of people.
export function usePerson(
  name: string,
  page: string,
  query: object = {},
): Loading<{ people: Person[] }> & { person?: Person } {
  const loading = useData<{ people: Person[] }>("people");
  const people = loading.data?.people;
  const person = people?.find((one) => sameName(one.name, name));
  const seen = useRef<Person>(undefined);
  useEffect(() => {
    if (person) seen.current = person;
    if (!people || person || !seen.current) return;
    const renamed = people.find((one) => one.clearest_face === seen.current?.clearest_face);
    location.replace(
      renamed ? link(page, { ...query, name: renamed.name }) : link("people", { show: "named" }),
    );
  }, [people]);
  return { ...loading, person };
}

export function useWindowEvent(type: string, listener: (event: Event) => void): void {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

// Single keys, by their lower-case names, unless one is typed into a field or under a dialog.
export function useKeys(actions: Record<string, () => unknown>): void {
  useWindowEvent("keydown", (any) => {
    const event = any as KeyboardEvent;
    const target = event.target as Element;
    const action = actions[event.key.toLowerCase()];
    const presses = event.key === "Enter" && target.closest("a, button:not(.tile)");
    if (!action || presses || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (target.closest("input, select") ?? document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  });
}

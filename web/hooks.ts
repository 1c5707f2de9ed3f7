import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "./api";
import { link, useStore } from "./store";
import { sameName } from "./text";
import type { Person } from "./types";

export interface Loading<T> {
  data?: T;
  error?: string;
  // The address that `data` came from. It lags behind while another one loads.
  from?: string;
}

// Loads `path`, and again after every change to the gallery. What it had stays until then.
export function useData<T>(path: string): Loading<T> {
  const { version } = useStore();
  const [loading, setLoading] = useState<Loading<T>>({});
  useEffect(() => {
    let wanted = true;
    get<T>(path).then(
      (data) => wanted && setLoading({ data, from: path }),
      (error: Error) => wanted && setLoading({ error: error.message }),
    );
    return () => (wanted = false);
  }, [path, version]);
  return loading;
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

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { get } from "./api";
import { useStore } from "./store";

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
    if (!action || presses || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("input, select") ?? document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  });
}

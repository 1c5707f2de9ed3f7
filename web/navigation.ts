// Makes Back do what people expect: it closes the viewer, and returns to where a page was left.

import { address, type Query } from "./api";
import { current, type Neighbours, type Shown, update } from "./store";

interface Entry {
  visit: number;
  viewer?: boolean;
}

const entry = (): Entry | null => history.state as Entry | null;
const scrolled = new Map<number, number>();
let visit = 0;

// A list grows to its height only when its items have come.
function scrollWhenTallEnough(top: number, until = Date.now() + 3000): void {
  scrollTo(0, top);
  const own = visit;
  if (Math.abs(scrollY - top) < 2 || Date.now() > until) return;
  requestAnimationFrame(() => own === visit && scrollWhenTallEnough(top, until));
}

export function arrive(): void {
  visit = entry()?.visit ?? Math.random();
  history.replaceState({ visit }, "");
  const top = scrolled.get(visit) ?? 0;
  requestAnimationFrame(() => scrollWhenTallEnough(top));
}

export function followHistory(): void {
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => entry()?.visit === visit && scrolled.set(visit, scrollY));
  addEventListener("popstate", () => update({ viewing: undefined }));
  arrive();
}

// Keeps a page's filters in its address, without loading it anew.
export function remember(page: string, query: Query): void {
  if (entry()?.visit !== visit) return; // The user has just left it.
  const given = Object.entries(query).filter(([, value]) => value !== "");
  history.replaceState(history.state, "", address(`#/${page}`, Object.fromEntries(given)));
}

// Goes on to the page that an edit leads to, unless the user has left this one meanwhile.
export async function leaveAfter<T>(
  done: Promise<T | undefined>,
  to: (result: T) => string,
): Promise<T | undefined> {
  const own = visit;
  const result = await done;
  if (result && own === visit) location.replace(to(result));
  return result;
}

export function openViewer(shown: Shown, among?: Neighbours): void {
  if (!current().viewing) history.pushState({ visit, viewer: true }, "");
  update({ viewing: { ...shown, among } });
}

export function closeViewer(): void {
  if (entry()?.viewer) history.back();
  else update({ viewing: undefined });
}

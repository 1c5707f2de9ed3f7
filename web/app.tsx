import { type ComponentChild, render } from "preact";
import { useState } from "preact/hooks";
import { takeToken } from "./api";
import "./app.css";
import { useData, useWindowEvent } from "./hooks";
import { arrive, followHistory } from "./navigation";
import { CheckLabels } from "./pages/checks";
import { ClusterPage, PersonPage } from "./pages/faces";
import { Library } from "./pages/library";
import { People } from "./pages/people";
import { Photos } from "./pages/photos";
import { PracticePage } from "./pages/practice";
import { Publish } from "./pages/publish";
import { Review } from "./pages/review";
import { SearchPage } from "./pages/search";
import { Visits } from "./pages/visits";
import { Question } from "./parts/dialog";
import { Remains } from "./parts/forget";
import { JobBar } from "./parts/job";
import { Toast, UndoButtons } from "./parts/messages";
import { Failure, Spinner } from "./parts/states";
import { Viewer } from "./parts/viewer";
import { current, link, refresh, update, useStore } from "./store";
import type { Person, Status } from "./types";
import { redo, undo } from "./undo";

const TABS = ["visits", "people", "review", "photos", "search", "publish", "practice", "library"];

function pageFor(page: string, query: URLSearchParams, status: Status): ComponentChild {
  const name = query.get("name") ?? undefined;
  if (page === "visits") return <Visits status={status} />;
  if (page === "practice") return <PracticePage query={query} status={status} />;
  if (page === "library" || status.media + status.named === 0) return <Library status={status} />;
  if (page === "person" && name) return <PersonPage name={name} />;
  if (page === "cluster")
    return <ClusterPage id={Number(query.get("id"))} hidden={query.has("hidden")} />;
  if (page === "review") return <Review name={name} checking={query.has("check")} />;
  if (page === "photos") return <Photos query={query} />;
  if (page === "publish") return <Publish query={query} />;
  if (page === "checks") return <CheckLabels />;
  if (page === "search") return <SearchPage query={query} />;
  return <People query={query} status={status} />;
}

// What every field for a name completes from.
function Names(): ComponentChild {
  const { data } = useData<{ people: Person[] }>("people");
  return (
    <datalist id="names">
      {data?.people
        .filter(({ hidden }) => !hidden)
        .map(({ name }) => (
          <option key={name} value={name} />
        ))}
    </datalist>
  );
}

// What a second click or a held key would act on has only just appeared, and was not seen.
function ignoreRepeats(event: Event): void {
  const isRepeat =
    event instanceof KeyboardEvent
      ? event.repeat && event.key === "Enter"
      : (event as MouseEvent).detail > 1 &&
        (event.target as Element).closest("button:not(.tile, .step, .undo *)");
  if (!isRepeat) return;
  event.preventDefault();
  event.stopPropagation();
}

function undoByKey(event: KeyboardEvent): void {
  const field = event.target instanceof HTMLInputElement ? event.target : undefined;
  const typing = field?.value && field.dataset.typed !== "false";
  const key = event.key.toLowerCase();
  if ((key !== "z" && key !== "y") || !(event.ctrlKey || event.metaKey) || typing) return;
  event.preventDefault();
  void (key === "y" || event.shiftKey ? redo() : undo());
}

function App(): ComponentChild {
  const { status, failure, viewing, dialogs, saving } = useStore();
  const [{ hash, key }, setPlace] = useState({ hash: location.hash, key: 0 });
  useWindowEvent("hashchange", () => {
    void refresh(takeToken());
    arrive();
    if (current().toast?.failed) update({ toast: undefined });
    setPlace({ hash: location.hash, key: key + 1 });
  });
  useWindowEvent("focus", () => void refresh()); // The command line may have changed the gallery.

  const route = new URL(hash.replace(/^#\/*/, "/") || "/", location.origin);
  const page = route.pathname.slice(1) || (status?.cameras ? "visits" : "");
  const hasVisits = page === "visits" || Boolean(status && status.cameras + status.visits > 0);
  const tab = TABS.includes(page) ? page : page === "checks" ? "library" : "people";
  return (
    <>
      <header>
        <a class="brand" href="#/">
          <img src="/icon.svg" alt="" /> facespan
        </a>
        <nav>
          {TABS.filter((one) => one !== "visits" || hasVisits).map((one) => (
            <a key={one} href={link(one)} aria-current={one === tab ? "page" : undefined}>
              {one.replace(/./, (first) => first.toUpperCase())}
            </a>
          ))}
        </nav>
        <UndoButtons />
      </header>
      <main key={key} aria-busy={saving > 0}>
        {failure ? (
          <Failure text={failure} />
        ) : status ? (
          <>
            <JobBar status={status} />
            <Remains />
            {pageFor(page, route.searchParams, status)}
            <Names />
          </>
        ) : (
          <Spinner />
        )}
      </main>
      {viewing && <Viewer {...viewing} />}
      <Question />
      {dialogs === 0 && <Toast />}
    </>
  );
}

takeToken();
followHistory();
addEventListener("click", ignoreRepeats, true);
addEventListener("keydown", ignoreRepeats, true);
addEventListener("keydown", undoByKey);
void refresh(false);
render(<App />, document.body);

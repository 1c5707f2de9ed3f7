import { type ComponentChild, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { takeToken } from "./api";
import "./app.css";
import { useData, useKeys, useWindowEvent } from "./hooks";
import { ClusterPage, PersonPage } from "./pages/faces";
import { Library } from "./pages/library";
import { People } from "./pages/people";
import { Photos } from "./pages/photos";
import { Review } from "./pages/review";
import { SearchPage } from "./pages/search";
import { Remains } from "./parts/forget";
import { JobBar } from "./parts/job";
import { Failure, Spinner } from "./parts/states";
import { Viewer } from "./parts/viewer";
import { link, refresh, undo, update, useStore } from "./store";
import { editText } from "./text";
import type { Person, Status } from "./types";

const TABS = ["people", "review", "photos", "search", "library"];

function pageFor(page: string, query: URLSearchParams, status: Status): ComponentChild {
  const name = query.get("name") ?? undefined;
  if (page === "library" || status.media + status.named === 0) return <Library status={status} />;
  if (page === "person" && name) return <PersonPage name={name} />;
  if (page === "cluster")
    return <ClusterPage id={Number(query.get("id"))} hidden={query.has("hidden")} />;
  if (page === "review") return <Review name={name} checking={query.has("check")} />;
  if (page === "photos") return <Photos />;
  if (page === "search") return <SearchPage name={name} />;
  return <People show={query.get("show") ?? undefined} status={status} />;
}

// What every field for a name completes from.
function Names(): ComponentChild {
  const { data } = useData<{ people: Person[] }>("people");
  return (
    <datalist id="names">
      {data?.people.map(({ name }) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}

function Toast(): ComponentChild {
  const { toast } = useStore();
  useEffect(() => {
    const timer = setTimeout(() => toast && !toast.failed && update({ toast: undefined }), 4000);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div role="status" class="toasts">
      {toast && (
        <div class={toast.failed ? "toast failed" : "toast"}>
          {toast.text}
          {toast.failed && <button onClick={() => update({ toast: undefined })}>Close</button>}
        </div>
      )}
    </div>
  );
}

function App(): ComponentChild {
  const { status, failure, viewing } = useStore();
  const [hash, setHash] = useState(location.hash);
  useWindowEvent("hashchange", () => {
    if (takeToken()) void refresh();
    setHash(location.hash);
    scrollTo(0, 0);
  });
  useWindowEvent("focus", () => void refresh()); // The command line may have changed the gallery.
  useWindowEvent("keydown", (any) => {
    const event = any as KeyboardEvent;
    const typing =
      event.target instanceof HTMLInputElement &&
      event.target.value !== event.target.dataset.offered;
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || typing) return;
    event.preventDefault();
    void undo();
  });
  useKeys({ u: undo });

  const route = new URL(hash.replace(/^#\/*/, "/") || "/", location.origin);
  const page = route.pathname.slice(1);
  const tab = TABS.includes(page) ? page : "people";
  return (
    <>
      <header>
        <a class="brand" href="#/">
          <img src="/icon.svg" alt="" /> facespan
        </a>
        <nav>
          {TABS.map((one) => (
            <a key={one} href={link(one)} aria-current={one === tab ? "page" : undefined}>
              {one.replace(/./, (first) => first.toUpperCase())}
            </a>
          ))}
        </nav>
        <button
          disabled={!status?.undo}
          title={status?.undo ? editText(status.undo) : undefined}
          onClick={() => void undo()}
        >
          Undo
        </button>
      </header>
      <main key={hash}>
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
      {viewing && <Viewer key={viewing.media} {...viewing} />}
      <Toast />
    </>
  );
}

takeToken();
void refresh(false);
render(<App />, document.body);

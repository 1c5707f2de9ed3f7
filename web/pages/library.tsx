import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address } from "../api";
import { useData } from "../hooks";
import { change } from "../store";
import { counted } from "../text";
import type { Status } from "../types";

// A browser tells no page where a folder is, so the server lists the ones below the typed path.
function AddFolder({ busy }: { busy: boolean }): ComponentChild {
  const [path, setPath] = useState("~/");
  const { data, error } = useData<{ path: string; folders: string[] }>(
    address("folders", { path }),
  );
  const enter = (name: string): void =>
    setPath(
      name === ".."
        ? (data?.path ?? "").replace(/[^/]+\/?$/, "")
        : `${data?.path.replace(/\/$/, "")}/${name}/`,
    );
  return (
    <>
      <form
        class="bar"
        onSubmit={(event) => {
          event.preventDefault();
          void change("jobs/scan", { path });
        }}
      >
        <input
          class="grow"
          aria-label="Folder to scan"
          value={path}
          spellcheck={false}
          onInput={(event) => setPath(event.currentTarget.value)}
        />
        <button class="primary" disabled={busy}>
          Scan this folder
        </button>
      </form>
      <div class="folders">
        {error && <span class="hint">{error}</span>}
        {data &&
          ["..", ...data.folders.slice(0, 300)].map((name) => (
            <button key={name} onClick={() => enter(name)}>
              {name === ".." ? "↑ Up" : name}
            </button>
          ))}
      </div>
    </>
  );
}

function Export({ status, busy }: { status: Status; busy: boolean }): ComponentChild {
  const [path, setPath] = useState(`${status.gallery.replace(/\.db$/, "")}-faces`);
  return (
    <section class="panel">
      <h2>Export and evaluate</h2>
      <p>
        Exporting writes a folder of face crops for each person, ready for{" "}
        <code>facespan train</code>. Evaluating that folder shows how well the names can be learnt,
        and which faces look wrongly named.
      </p>
      <div class="bar">
        <input
          class="grow"
          aria-label="Folder for the export"
          value={path}
          spellcheck={false}
          onInput={(event) => setPath(event.currentTarget.value)}
        />
        <button disabled={busy} onClick={() => void change("jobs/export", { path })}>
          Export
        </button>
        <button disabled={busy} onClick={() => void change("jobs/evaluate", { path })}>
          Evaluate
        </button>
      </div>
    </section>
  );
}

export function Library({ status }: { status: Status }): ComponentChild {
  const busy = status.job?.state === "running";
  const empty = status.media + status.named === 0;
  return (
    <div class="narrow">
      <h1>{empty ? "Start with a folder of photos" : "Library"}</h1>
      <p class="hint path">
        {empty
          ? `Their faces will be kept in ${status.gallery}.`
          : `${status.gallery} holds ${counted(status.media, "photo or video", "photos and videos")}, with ${counted(status.named, "named face")} and ${counted(status.unnamed, "unnamed one")}.`}
      </p>
      <section class="panel">
        <h2>Add photos and videos</h2>
        <p>
          Subfolders are scanned too. Your files are not changed, and nothing leaves this machine.
        </p>
        <AddFolder busy={busy} />
      </section>
      {status.named > 0 && <Export status={status} busy={busy} />}
    </div>
  );
}

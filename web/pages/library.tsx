import type { ComponentChild, ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { address, saveAs } from "../api";
import { useData } from "../hooks";
import { Confirm, Dialog } from "../parts/dialog";
import { change, complain, link } from "../store";
import { counted } from "../text";
import type { Folder, Status } from "../types";

// A browser tells no page where a folder is, so the server lists the ones below the typed path.
function FolderChooser(props: {
  label: string;
  action: string;
  start?: string;
  busy: boolean;
  onChoose: (path: string) => void;
}): ComponentChild {
  const { start = "" } = props;
  const [path, setPath] = useState(start);
  const { data, error } = useData<{ path: string; folders: string[] }>(
    address("folders", { path: path || "~" }),
  );
  const enter = (name: string): void =>
    setPath(
      name === ".."
        ? (data?.path ?? "").replace(/[^/]+\/?$/, "")
        : `${data?.path.replace(/\/$/, "")}/${name}/`,
    );
  const isBelowStart = path.startsWith(start) && path.trim() !== start;
  return (
    <>
      <form
        class="bar"
        onSubmit={(event) => {
          event.preventDefault();
          props.onChoose(path);
        }}
      >
        <input
          class="grow"
          aria-label={props.label}
          placeholder="Type a folder, or choose one below"
          value={path}
          spellcheck={false}
          onInput={(event) => setPath(event.currentTarget.value)}
        />
        <button class="primary" disabled={props.busy || !isBelowStart}>
          {props.action}
        </button>
      </form>
      <div class="folders">
        {error && <span class="hint">{error}</span>}
        {data &&
          [...(start && !isBelowStart ? [] : [".."]), ...data.folders.slice(0, 300)].map((name) => (
            <button key={name} onClick={() => enter(name)}>
              {name === ".." ? "↑ Up" : name}
            </button>
          ))}
      </div>
    </>
  );
}

function scan(path: string): void {
  void change("jobs/scan", { path });
}

function LeaveOut({ folder, onClose }: { folder: Folder; onClose: () => void }): ComponentChild {
  return (
    <Dialog title="Leave out a subfolder" onClose={onClose}>
      <p>
        The library drops its files and their unnamed faces, and later scans pass over it. The names
        that you gave are kept, and the files are not touched.
      </p>
      <FolderChooser
        label="Subfolder to leave out"
        action="Leave it out"
        start={folder.path.replace(/\/?$/, "/")}
        busy={false}
        onChoose={(path) => {
          onClose();
          void change("library/remove", { path }, () => "Left the subfolder out");
        }}
      />
    </Dialog>
  );
}

// A job that writes a folder.
function Output(props: {
  title: string;
  job: string;
  action: string;
  path: string;
  busy: boolean;
  children: ComponentChildren;
}): ComponentChild {
  const [path, setPath] = useState(props.path);
  return (
    <section class="panel">
      <h2>{props.title}</h2>
      <p>{props.children}</p>
      <div class="bar">
        <input
          class="grow"
          aria-label={`Folder for the ${props.job}`}
          value={path}
          spellcheck={false}
          onInput={(event) => setPath(event.currentTarget.value)}
        />
        <button disabled={props.busy} onClick={() => void change(`jobs/${props.job}`, { path })}>
          {props.action}
        </button>
      </div>
    </section>
  );
}

function Export({ status, busy }: { status: Status; busy: boolean }): ComponentChild {
  const stem = status.gallery.replace(/\.db$/, "");
  return (
    <>
      <Output title="Album" job="album" action="Make the album" path={`${stem}-album`} busy={busy}>
        Pages to give to relatives, with everyone who is not hidden, and their photos by year. They
        open in a browser, from a disk or a web host.
      </Output>
      <Output title="Export" job="export" action="Export" path={`${stem}-faces`} busy={busy}>
        This writes a folder of face crops for each person, ready for <code>facespan train</code>.
        It replaces an earlier export.
      </Output>
    </>
  );
}

function Folders({ busy }: { busy: boolean }): ComponentChild {
  const { data } = useData<{ folders: Folder[] }>("library");
  const [removing, setRemoving] = useState<Folder>();
  const [narrowing, setNarrowing] = useState<Folder>();
  if (!data?.folders.length) return null;
  return (
    <section class="panel">
      <div class="bar">
        <h2>Folders</h2>
        <button class="primary" disabled={busy} onClick={() => void change("jobs/scan")}>
          Update all
        </button>
      </div>
      {data.folders.map((folder) => (
        <div key={folder.path} class="row">
          <div class="bar">
            <span class="grow path">
              <a href={link("photos", { folder: folder.path })}>{folder.path}</a>{" "}
              <span class="hint">
                {counted(folder.files, "file")}
                {!folder.in_reach && ", out of reach"}
              </span>
            </span>
            <button disabled={busy || !folder.in_reach} onClick={() => setNarrowing(folder)}>
              Leave out a subfolder…
            </button>
            <button disabled={busy} onClick={() => setRemoving(folder)}>
              Remove…
            </button>
          </div>
          {folder.excluded.map((path) => (
            <div key={path} class="bar">
              <span class="grow path hint">Left out: {path}</span>
              <button disabled={busy} onClick={() => scan(path)}>
                Take it back
              </button>
            </div>
          ))}
        </div>
      ))}
      {narrowing && <LeaveOut folder={narrowing} onClose={() => setNarrowing(undefined)} />}
      {removing && (
        <Confirm
          title="Remove this folder?"
          action="Remove from the library"
          onClose={() => setRemoving(undefined)}
          onConfirm={() =>
            change("library/remove", { path: removing.path }, () => "Removed the folder")
          }
        >
          The library drops the files of {removing.path} and their unnamed faces, but keeps any
          folder within it that is listed by itself. The names that you gave are kept, and the files
          are not touched.
        </Confirm>
      )}
    </section>
  );
}

function Backup(): ComponentChild {
  const [isBusy, setBusy] = useState(false);
  const download = async (): Promise<void> => {
    setBusy(true);
    await saveAs("backup", `facespan-${new Date().toISOString().slice(0, 10)}.db`).catch(complain);
    setBusy(false);
  };
  return (
    <section class="panel">
      <h2>Backup</h2>
      <p>A copy of the gallery has every name and face, but not your photos. Keep it private.</p>
      <button disabled={isBusy} onClick={() => void download()}>
        Download a backup
      </button>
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
      <Folders busy={busy} />
      <section class="panel">
        <h2>Add photos and videos</h2>
        <p>
          Subfolders are scanned too. Your files are not changed, and nothing leaves this machine.
        </p>
        <FolderChooser
          label="Folder to scan"
          action="Scan this folder"
          busy={busy}
          onChoose={scan}
        />
      </section>
      {status.named > 0 && (
        <>
          <section class="panel">
            <h2>Labels</h2>
            <p>See the faces that look wrongly named, and the people who may be one.</p>
            <a class="button" href={link("checks")}>
              Check my labels
            </a>
          </section>
          <Export status={status} busy={busy} />
        </>
      )}
      {!empty && <Backup />}
    </div>
  );
}
